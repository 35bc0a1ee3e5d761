/* Shortest paths, balanced by load. Serves any fabric, and may leave credit loops. */
#include "models/routing/balancer.h"
#include "models/routing/engines.h"

bool route_minhop(const SwitchGraph *graph, Routes *routes, GError **error G_GNUC_UNUSED)
{
    g_autofree uint32_t *order = g_new(uint32_t, graph->switch_count);
    for (uint32_t i = 0; i < graph->switch_count; i++)
        order[i] = i;
    g_autoptr(Balancer) balancer = balancer_new(graph, order, routes);
    while (balancer_next_batch(balancer)) {
        paths_extend(balancer->paths);
        balancer_write_batch(balancer);
    }
    return true;
}
