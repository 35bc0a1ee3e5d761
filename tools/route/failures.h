/* `--fail N`: judges the routing with N cables or switches gone, over and over. */
#pragma once

#include "tools/route/results.h"
#include "tools/route/router.h"

typedef struct {
    unsigned size;    /* parts that fail together */
    unsigned samples; /* the most cases to try; 0 chooses by the fabric's size */
    bool show_progress;
} FailurePlan;

/* The `failures` of the results, with the worst case first. `intact` are the router's tables for
 * the whole fabric, which has `pairs`; those of a file stay as they are. */
json_t *study_failures(const RouteStudy *study, const Router *router, const Routes *intact,
                       FailurePlan plan, json_int_t pairs);
/* A case's count under `key`, or 1 for a flag or a refusal. */
json_int_t damage_at(const json_t *row, const char *key);
/* Whether two cases did the same damage. */
bool same_damage(const json_t *a, const json_t *b);
