/* Shortest paths, balanced by load. Serves any fabric, and may leave credit loops. */
#include "models/routing/balancer.h"
#include "models/routing/engines.h"

bool route_minhop(const SwitchGraph *graph, const RoutingRequest *request G_GNUC_UNUSED,
                  Routes *routes, GError **error G_GNUC_UNUSED)
{
    g_autofree uint32_t *order = switches_with_hosts_first(graph);
    g_autoptr(Balancer) balancer = balancer_new(graph, order, routes);
    while (balancer_next_batch(balancer)) {
        paths_extend(balancer->paths);
        balancer_write_batch(balancer);
    }
    return true;
}
