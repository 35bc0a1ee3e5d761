#include "models/routing/tree.h"

#include "models/routing/crown.h"
#include "models/routing/heights.h"
#include "models/routing/ranks.h"

static const TargetSet downward[SLOPE_COUNT] = {
    [SLOPE_DOWN] = ALL_TARGETS,
    [SLOPE_DOWN_IN_CROWN] = ALL_TARGETS,
};
static const TargetSet upward[SLOPE_COUNT] = {
    [SLOPE_UP] = ALL_TARGETS,
    [SLOPE_UP_BESIDE_CROWN] = ALL_TARGETS,
};
static const TargetSet towards_pivot[SLOPE_COUNT] = {[SLOPE_DOWN_IN_CROWN] = ALL_TARGETS};

/* The search runs backwards, so it finds the downward part first. */
static void extend_up_then_down(const Tree *tree, Paths *paths)
{
    paths_extend_over(paths, tree->slopes, downward);
    paths_extend_over(paths, tree->slopes, upward);
}

static void count_turns_in_batch(Tree *tree, const Paths *paths)
{
    const GraphSwitch *switches = tree->graph->switches;
    TargetSet batch = ALL_TARGETS >> (MAX_TARGETS - paths->target_count);
    for (uint32_t at = 0; at < tree->graph->switch_count; at++) {
        TargetSet missed = switches[at].endpoint_count ? batch & ~paths->reached[at] : 0;
        while (missed) {
            const GraphSwitch *target = &switches[paths->targets[take_target(&missed)]];
            if (target->island == switches[at].island)
                tree->turning[at] += target->endpoint_count;
        }
    }
}

/* Returns whether any switch needs a turn. */
static bool count_turns(Tree *tree, Paths *paths)
{
    const SwitchGraph *graph = tree->graph;
    g_autofree uint32_t *targets = g_new(uint32_t, graph->switch_count);
    uint32_t count = 0;
    for (uint32_t at = 0; at < graph->switch_count; at++) {
        tree->turning[at] = 0;
        if (graph->switches[at].endpoint_count)
            targets[count++] = at;
    }
    for (uint32_t first = 0; first < count; first += MAX_TARGETS) {
        paths_start(paths, &targets[first], MIN(MAX_TARGETS, count - first));
        extend_up_then_down(tree, paths);
        count_turns_in_batch(tree, paths);
    }
    for (uint32_t i = 0; i < count; i++)
        if (tree->turning[targets[i]])
            return true;
    return false;
}

static void weigh_limbs(Tree *tree, Paths *paths, uint32_t pivot)
{
    const SwitchGraph *graph = tree->graph;
    for (EACH_TRUNK(trunk, graph, pivot)) {
        uint32_t above = graph->trunks[trunk].peer;
        if (tree->slopes[trunk] != SLOPE_UP)
            continue;
        paths_start(paths, &above, 1);
        extend_up_then_down(tree, paths);
        for (uint32_t at = 0; at < graph->switch_count; at++)
            if (paths->reached[at])
                tree->turn_load[above] += graph->switches[at].endpoint_count * tree->turning[at];
    }
}

static bool plan_turns(Tree *tree, GError **error)
{
    g_autoptr(Paths) paths = paths_new(tree->graph);
    if (!count_turns(tree, paths))
        return true;
    if (!tree_add_crowns(tree, error))
        return false;
    count_turns(tree, paths); /* a switch that was moved down may have been some pair's only top */
    for (uint32_t at = 0; at < tree->graph->switch_count; at++)
        if (tree->is_pivot[at])
            weigh_limbs(tree, paths, at);
    return true;
}

static bool *find_trunks_towards_roots(const SwitchGraph *graph, const RoutingRequest *request,
                                       GError **error)
{
    g_autofree Rank *ranks = rank_from_roots(graph, request, "ftree", error);
    return ranks ? upward_by_rank(graph, ranks) : NULL;
}

Tree *tree_new(const SwitchGraph *graph, const RoutingRequest *request, GError **error)
{
    g_autofree bool *goes_up = request->root_count
                                   ? find_trunks_towards_roots(graph, request, error)
                                   : find_upward_trunks(graph, error);
    if (!goes_up)
        return NULL;
    g_autoptr(Tree) tree = g_new(Tree, 1);
    *tree = (Tree){
        .graph = graph,
        .slopes = g_new(uint8_t, graph->trunk_count),
        .turning = g_new(uint32_t, graph->switch_count),
        .turn_load = g_new0(uint32_t, graph->switch_count),
        .is_pivot = g_new0(bool, graph->switch_count),
    };
    for (uint32_t trunk = 0; trunk < graph->trunk_count; trunk++)
        tree->slopes[trunk] = goes_up[trunk] ? SLOPE_UP : SLOPE_DOWN;
    return plan_turns(tree, error) ? g_steal_pointer(&tree) : NULL;
}

void tree_free(Tree *tree)
{
    if (!tree)
        return;
    g_free(tree->slopes);
    g_free(tree->turning);
    g_free(tree->is_pivot);
    g_free(tree->turn_load);
    g_free(tree);
}

void tree_extend_paths(const Tree *tree, Paths *paths)
{
    TargetSet turning = 0;
    for (unsigned target = 0; target < paths->target_count; target++)
        if (tree->turning[paths->targets[target]])
            turning |= target_bit(target);
    const TargetSet up[SLOPE_COUNT] = {
        [SLOPE_UP] = ALL_TARGETS, [SLOPE_UP_BESIDE_CROWN] = ~turning};

    paths_extend_over(paths, tree->slopes, downward);
    paths_extend_over(paths, tree->slopes, up);
    if (turning) {
        paths_extend_over(paths, tree->slopes, towards_pivot);
        paths_extend_over(paths, tree->slopes, up);
    }
    /* What is still missing starts or ends at a switch with no endpoint, and carries only
     * management packets. */
    paths_extend(paths);
}

bool tree_is_top(const Tree *tree, uint32_t at)
{
    for (EACH_TRUNK(trunk, tree->graph, at))
        if (tree_goes_up(tree, trunk))
            return false;
    return true;
}
