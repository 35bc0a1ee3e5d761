/* With an LMC, a port has several LIDs, and each should have a path of its own. This tells an
 * engine how the port's earlier LIDs leave a switch. */
#pragma once

#include "models/routing/routing.h"
#include "models/routing/switch_graph.h"

typedef struct {
    /* By port; lower is better: how many go to the same neighbour, then how many on that cable. */
    uint16_t sharing[UINT8_MAX + 1];
} Siblings;

/* Counts the `earlier` LIDs just below `lid`, at a switch that has a route for them to another. */
void siblings_count(Siblings *siblings, const SwitchGraph *graph, const Routes *routes, uint32_t at,
                    uint16_t lid, unsigned earlier);
