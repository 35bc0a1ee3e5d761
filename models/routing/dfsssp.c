/* Deadlock-free sssp: the same tables, with paths dealt out over VLs so that none has a loop. */
#include "models/routing/engines.h"
#include "models/routing/layers.h"

bool route_dfsssp(const SwitchGraph *graph, const RoutingRequest *request, Routes *routes,
                  GError **error)
{
    return route_sssp(graph, request, routes, error) &&
           routes_split_into_layers(routes, graph, request, error);
}
