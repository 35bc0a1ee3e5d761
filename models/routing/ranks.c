#include "models/routing/ranks.h"

#include "sim/error.h"

Rank *rank_by_distance(const SwitchGraph *graph, const bool *marked)
{
    Rank *ranks = g_new(Rank, graph->switch_count);
    g_autofree uint32_t *queue = g_new(uint32_t, graph->switch_count);
    uint32_t count = 0;
    for (uint32_t at = 0; at < graph->switch_count; at++) {
        ranks[at] = marked[at] ? 0 : graph->switch_count;
        if (marked[at])
            queue[count++] = at;
    }
    for (uint32_t next = 0; next < count; next++)
        for (EACH_TRUNK(trunk, graph, queue[next])) {
            uint32_t peer = graph->trunks[trunk].peer;
            if (ranks[peer] == graph->switch_count) {
                ranks[peer] = ranks[queue[next]] + 1;
                queue[count++] = peer;
            }
        }
    return ranks;
}

Rank *rank_from_roots(const SwitchGraph *graph, const RoutingRequest *request, const char *engine,
                      GError **error)
{
    g_autoptr(GHashTable) roots = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (size_t i = 0; i < request->root_count; i++)
        g_hash_table_add(roots, (void *)&request->roots[i]);
    g_autofree bool *is_root = g_new(bool, graph->switch_count);
    bool any = false;
    for (uint32_t at = 0; at < graph->switch_count; at++) {
        const TopoNode *node = &graph->topology->nodes[graph->switches[at].node];
        is_root[at] = g_hash_table_contains(roots, &node->guid) ||
                      g_hash_table_contains(roots, &node->ports[0].guid);
        any |= is_root[at];
    }
    if (any)
        return rank_by_distance(graph, is_root);
    fail(error,
         "%s finds none of its roots, such as 0x%016" G_GINT64_MODIFIER "x, among the switches",
         engine, request->roots[0]);
    return NULL;
}

bool *upward_by_rank(const SwitchGraph *graph, const Rank *ranks)
{
    bool *upward = g_new(bool, graph->trunk_count + 1);
    for (uint32_t at = 0; at < graph->switch_count; at++)
        for (EACH_TRUNK(trunk, graph, at)) {
            uint32_t peer = graph->trunks[trunk].peer;
            upward[trunk] = ranks[peer] != ranks[at] ? ranks[peer] < ranks[at] : peer < at;
        }
    return upward;
}

bool is_top_switch(const SwitchGraph *graph, const bool *upward, uint32_t at)
{
    for (EACH_TRUNK(trunk, graph, at))
        if (upward[trunk])
            return false;
    return true;
}
