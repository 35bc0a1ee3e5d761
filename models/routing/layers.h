/* Layers break credit loops without changing a route: each path keeps to one VL, and no VL's paths
 * form a loop. The endpoints of a switch share the layer of their path to a LID. Paths to switches'
 * own LIDs carry only management packets, and stay on the first. */
#pragma once

#include "models/routing/routing.h"
#include "models/routing/switch_graph.h"

static inline unsigned layers_allowed(const RoutingRequest *request)
{
    return request->data_vls ? MIN(request->data_vls, MAX_LAYERS) : DEFAULT_LAYERS;
}

/* Fills one layer after another with every path that still fits. Where the request allows too few,
 * names the switch at which a path that is left over starts. */
bool routes_split_into_layers(Routes *routes, const SwitchGraph *graph,
                              const RoutingRequest *request, GError **error);
