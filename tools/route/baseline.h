/* A baseline file: a verdict and its tables, as JSON. Switches and destinations are known by GUID
 * and stand in its order, so neither LIDs nor the order of discovery change the tables' text. */
#pragma once

#include <jansson.h>

#include "models/routing/routing.h"

enum { BASELINE_MAX_MIB = 500, BASELINE_MAX_VALUES = 5000000, BASELINE_MAX_LISTS = 200000 };

typedef struct {
    char *path;
    json_t *document;
    const json_t *verdict; /* within the document */
    Routes *routes;        /* in the LIDs of the topology in hand */
} Baseline;

json_t *baseline_json(json_t *results, const Routes *routes, const Topology *topology);

/* The topology must have its LIDs. It may differ from the baseline's, but not in every switch. */
Baseline *baseline_load(const char *path, const Topology *topology, GError **error);
void baseline_free(Baseline *baseline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baseline, baseline_free)
