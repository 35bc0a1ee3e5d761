/* One point of a sweep: its check before anything runs, and its runs. Both answer in JSON, since
 * they happen in processes of their own. */
#pragma once

#include <jansson.h>

#include "tools/sweep/options.h"

/* From best to worst. The last two say nothing of the scenario, and are tried again. */
typedef enum { RUN_OK, RUN_FAILED, RUN_INVALID, RUN_CRASHED, RUN_MISSING } RunStatus;

typedef struct {
    const SweepOptions *options;
    GPtrArray *figures;
    uint32_t program; /* a checksum of ibfab itself */
} SweepPlan;

bool is_pipe_or_device(const char *path);
/* Refuses those, which give their text only once. */
bool check_rereadable(const char *path, GError **error);
/* {"error"}, or {"digest", "seed", "warnings"}. The digest stands for all that the point's runs
 * depend on but their seeds: the program, the settings, the figures and the bytes of each file. */
json_t *point_check(const SweepPlan *plan, unsigned point);
/* {"status", "faults", "values", "warnings"}. It is a crash if the digest no longer holds. */
json_t *point_run(const SweepPlan *plan, unsigned point, int64_t seed, const char *digest);
/* A run that gave no values. */
json_t *run_without_values(RunStatus status, const char *cause);
/* RUN_MISSING for anything that is no run. */
RunStatus run_status(const json_t *run);
