/* Shortest paths, balanced over their whole length. Serves any fabric; may leave credit loops. */
#include "models/routing/engines.h"
#include "models/routing/leveller.h"

static void allow_shortest_paths(Paths *paths, const void *context G_GNUC_UNUSED)
{
    paths_extend(paths);
}

bool route_sssp(const SwitchGraph *graph, const RoutingRequest *request G_GNUC_UNUSED,
                Routes *routes, GError **error G_GNUC_UNUSED)
{
    level_routes(graph, allow_shortest_paths, NULL, routes);
    return true;
}
