#include "models/routing/paths.h"

#include <string.h>

Paths *paths_new(const SwitchGraph *graph)
{
    Paths *paths = g_new(Paths, 1);
    *paths = (Paths){
        .graph = graph,
        .reached = g_new(TargetSet, graph->switch_count),
        .leads_to = g_new(TargetSet, graph->trunk_count + 1),
        .steps = g_array_new(FALSE, FALSE, sizeof(PathStep)),
        .arriving = g_new0(TargetSet, graph->switch_count),
    };
    return paths;
}

void paths_free(Paths *paths)
{
    if (!paths)
        return;
    g_free(paths->reached);
    g_free(paths->leads_to);
    g_array_unref(paths->steps);
    g_free(paths->arriving);
    g_free(paths);
}

void paths_start(Paths *paths, const uint32_t *targets, unsigned count)
{
    paths->targets = targets;
    paths->target_count = count;
    memset(paths->reached, 0, paths->graph->switch_count * sizeof(TargetSet));
    memset(paths->leads_to, 0, paths->graph->trunk_count * sizeof(TargetSet));
    g_array_set_size(paths->steps, 0);
    for (unsigned target = 0; target < count; target++) {
        PathStep step = {.at = targets[target], .targets = target_bit(target)};
        paths->reached[step.at] = step.targets;
        g_array_append_val(paths->steps, step);
    }
}

static void offer_to_neighbours(Paths *paths, uint32_t from, TargetSet targets,
                                const uint8_t *kinds, const TargetSet *open)
{
    for (EACH_TRUNK(out, paths->graph, from)) {
        const Trunk *trunk = &paths->graph->trunks[out];
        TargetSet fresh = targets & ~paths->reached[trunk->peer];
        if (fresh && kinds)
            fresh &= open[kinds[trunk->back]];
        if (!fresh)
            continue;
        if (!paths->arriving[trunk->peer])
            g_array_append_vals(paths->steps, &(PathStep){.at = trunk->peer}, 1);
        paths->arriving[trunk->peer] |= fresh;
        paths->leads_to[trunk->back] |= fresh;
    }
}

/* Switches count as reached only when a round ends, so that they collect all equal next hops. */
static void end_round(Paths *paths, guint first_step, uint32_t hops)
{
    for (guint i = first_step; i < paths->steps->len; i++) {
        PathStep *step = &g_array_index(paths->steps, PathStep, i);
        step->hops = hops;
        step->targets = paths->arriving[step->at];
        paths->reached[step->at] |= step->targets;
        paths->arriving[step->at] = 0;
    }
}

void paths_extend_over(Paths *paths, const uint8_t *kinds, const TargetSet *open)
{
    guint next = paths->steps->len;
    for (uint32_t from = 0; from < paths->graph->switch_count; from++)
        if (paths->reached[from])
            offer_to_neighbours(paths, from, paths->reached[from], kinds, open);
    for (uint32_t hops = 1; next < paths->steps->len; hops++) {
        end_round(paths, next, hops);
        for (guint end = paths->steps->len; next < end; next++) {
            PathStep step = g_array_index(paths->steps, PathStep, next);
            offer_to_neighbours(paths, step.at, step.targets, kinds, open);
        }
    }
}

void paths_extend(Paths *paths)
{
    paths_extend_over(paths, NULL, NULL);
}
