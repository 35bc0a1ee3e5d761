/* Up/down routing, with switches ranked by their distance from the roots. Unless they are given,
 * the roots are the top switches of a tree, or any one switch of a fabric that is no tree. */
#include "models/routing/engines.h"
#include "models/routing/heights.h"
#include "models/routing/up_down.h"

static Rank *rank_from_own_roots(const SwitchGraph *graph)
{
    g_autofree bool *upward = find_upward_trunks(graph, NULL);
    g_autofree bool *is_root = g_new(bool, graph->switch_count);
    for (uint32_t at = 0; at < graph->switch_count; at++)
        is_root[at] = upward ? is_top_switch(graph, upward, at) : graph->switches[at].island == at;
    return rank_by_distance(graph, is_root);
}

bool route_updn(const SwitchGraph *graph, const RoutingRequest *request, Routes *routes,
                GError **error)
{
    g_autofree Rank *ranks = request->root_count ? rank_from_roots(graph, request, "updn", error)
                                                 : rank_from_own_roots(graph);
    if (!ranks)
        return false;
    route_up_then_down(graph, ranks, routes);
    return true;
}
