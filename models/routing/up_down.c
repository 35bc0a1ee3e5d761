#include "models/routing/up_down.h"

#include "models/routing/leveller.h"

/* By whether a trunk leads up. */
static const TargetSet only_down[2] = {[false] = ALL_TARGETS}, only_up[2] = {[true] = ALL_TARGETS};

/* What a switch would be as the summit. The fields are in the order in which they decide. A top
 * switch that it does not lie under loses its transit, and all new paths cross its own cables. */
typedef struct {
    uint32_t tops, cables, endpoints;
    bool is_cut_off; /* from some endpoint of its island, by the present ranks */
} Prospect;

static void survey_batch(Prospect *prospects, Paths *paths, const bool *upward)
{
    const SwitchGraph *graph = paths->graph;
    TargetSet batch = ALL_TARGETS >> (MAX_TARGETS - paths->target_count);
    paths_extend_over(paths, (const uint8_t *)upward, only_down);
    for (uint32_t at = 0; at < graph->switch_count; at++)
        if (paths->reached[at] && is_top_switch(graph, upward, at))
            for (TargetSet under = paths->reached[at]; under;)
                prospects[paths->targets[take_target(&under)]].tops++;
    paths_extend_over(paths, (const uint8_t *)upward, only_up);
    for (uint32_t at = 0; at < graph->switch_count; at++) {
        const GraphSwitch *sw = &graph->switches[at];
        for (TargetSet missed = sw->endpoint_count ? batch & ~paths->reached[at] : 0; missed;) {
            const GraphSwitch *target = &graph->switches[paths->targets[take_target(&missed)]];
            prospects[at].is_cut_off |= target->endpoint_count && target->island == sw->island;
        }
    }
}

static Prospect *survey(const SwitchGraph *graph, const Rank *ranks)
{
    g_autofree bool *upward = upward_by_rank(graph, ranks);
    Prospect *prospects = g_new0(Prospect, graph->switch_count);
    for (uint32_t at = 0; at < graph->switch_count; at++) {
        prospects[at].endpoints = graph->switches[at].endpoint_count;
        for (EACH_TRUNK(trunk, graph, at))
            prospects[at].cables += upward[trunk] * graph->trunks[trunk].exit_count;
    }
    g_autofree uint32_t *order = switches_with_hosts_first(graph);
    g_autoptr(Paths) paths = paths_new(graph);
    for (uint32_t first = 0; first < graph->switch_count; first += MAX_TARGETS) {
        paths_start(paths, &order[first], MIN(MAX_TARGETS, graph->switch_count - first));
        survey_batch(prospects, paths, upward);
    }
    return prospects;
}

static bool is_better(Prospect a, Prospect b)
{
    if (a.tops != b.tops)
        return a.tops > b.tops;
    return a.cables != b.cables ? a.cables > b.cables : a.endpoints < b.endpoints;
}

/* Grows from the summit. The next rank goes to the highest switch that has a ranked neighbour, and
 * among equals to the one that was met first. */
static void lift_summit(const SwitchGraph *graph, Rank *ranks, uint32_t summit)
{
    g_autofree bool *met = g_new0(bool, graph->switch_count);
    g_autofree uint32_t *list = g_new(uint32_t, graph->switch_count);
    uint32_t count = 0;
    list[count++] = summit;
    met[summit] = true;
    for (uint32_t next = 0; next < count; next++) {
        ranks[list[next]] = next;
        for (EACH_TRUNK(trunk, graph, list[next])) {
            uint32_t peer = graph->trunks[trunk].peer;
            if (met[peer])
                continue;
            met[peer] = true;
            uint32_t place = count++;
            for (; place > next + 1 && ranks[list[place - 1]] > ranks[peer]; place--)
                list[place] = list[place - 1];
            list[place] = peer;
        }
    }
}

static void join_all_pairs(const SwitchGraph *graph, Rank *ranks)
{
    g_autofree Prospect *prospects = survey(graph, ranks);
    for (uint32_t first = 0, end = 0; first < graph->switch_count; first = end) {
        uint32_t summit = first;
        bool needed = false;
        for (; end < graph->switch_count && graph->switches[end].island == first; end++) {
            needed |= prospects[end].is_cut_off;
            if (is_better(prospects[end], prospects[summit]))
                summit = end;
        }
        if (needed)
            lift_summit(graph, ranks, summit);
    }
}

/* The search runs backwards. What it then lacks starts or ends at a switch with no endpoint, and
 * carries only management packets. */
static void allow_up_then_down(Paths *paths, const void *upward)
{
    paths_extend_over(paths, upward, only_down);
    paths_extend_over(paths, upward, only_up);
    paths_extend(paths);
}

void route_up_then_down(const SwitchGraph *graph, Rank *ranks, Routes *routes)
{
    join_all_pairs(graph, ranks);
    g_autofree bool *upward = upward_by_rank(graph, ranks);
    level_routes(graph, allow_up_then_down, upward, routes);
}
