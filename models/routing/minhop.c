/* Shortest paths, balanced by load. Serves any fabric, and may leave credit loops. */
#include "models/routing/balancer.h"
#include "models/routing/engines.h"

/* Routes to aggregation nodes on spines are uneven, and would skew those to hosts that came later.
 */
static uint32_t *order_hosts_first(const SwitchGraph *graph)
{
    uint32_t *order = g_new(uint32_t, graph->switch_count), count = 0;
    for (uint32_t at = 0; at < graph->switch_count; at++)
        if (graph->switches[at].host_count)
            order[count++] = at;
    for (uint32_t at = 0; at < graph->switch_count; at++)
        if (!graph->switches[at].host_count)
            order[count++] = at;
    return order;
}

bool route_minhop(const SwitchGraph *graph, const RoutingRequest *request G_GNUC_UNUSED,
                  Routes *routes, GError **error G_GNUC_UNUSED)
{
    g_autofree uint32_t *order = order_hosts_first(graph);
    g_autoptr(Balancer) balancer = balancer_new(graph, order, routes);
    while (balancer_next_batch(balancer)) {
        paths_extend(balancer->paths);
        balancer_write_batch(balancer);
    }
    return true;
}
