/* Routing engines: pure functions from a graph with LIDs to forwarding tables. */
#pragma once

#include "models/topology/graph.h"

enum { NO_ROUTE = 255 };

typedef struct {
    uint32_t node_count;
    uint16_t top_lid;
    uint8_t **tables; /* by node, then by LID up to top_lid: the output port. NULL if no switch */
} Routes;

void routes_free(Routes *routes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Routes, routes_free)

extern const char *const routing_engine_names[]; /* NULL-terminated; the first is the default */

/* `engine` indexes routing_engine_names. One that cannot serve the fabric names the node that
 * stops it. The tables do not depend on the order of the nodes. */
Routes *routes_compute(int engine, const Topology *topology, GError **error);
