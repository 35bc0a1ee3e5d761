/* Up/down routing, with switches ranked from below: the farther from any host, the higher, and
 * among those with hosts, the fewer the higher. It needs no roots. */
#include "models/routing/engines.h"
#include "models/routing/up_down.h"

bool route_dnup(const SwitchGraph *graph, const RoutingRequest *request G_GNUC_UNUSED,
                Routes *routes, GError **error G_GNUC_UNUSED)
{
    g_autofree bool *has_hosts = g_new(bool, graph->switch_count);
    for (uint32_t at = 0; at < graph->switch_count; at++)
        has_hosts[at] = graph->switches[at].host_count;
    g_autofree Rank *ranks = rank_by_distance(graph, has_hosts);
    for (uint32_t at = 0; at < graph->switch_count; at++)
        ranks[at] = graph->switch_count - ranks[at] + graph->switches[at].host_count;
    route_up_then_down(graph, ranks, routes);
    return true;
}
