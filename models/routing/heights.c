#include "models/routing/heights.h"

#include "models/routing/paths.h"
#include "sim/error.h"

/* The fields are in the order in which they decide. */
typedef struct {
    bool joins_leaves;     /* a spine, however few cables it has left */
    uint64_t total_hops;   /* to all hosts; fewer is higher */
    uint32_t nearest_host; /* farther is higher */
    uint32_t host_count;   /* fewer is higher */
} Height;

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_heights(const Height *a, const Height *b)
{
    if (a->joins_leaves != b->joins_leaves)
        return COMPARE(a->joins_leaves, b->joins_leaves);
    if (a->total_hops != b->total_hops)
        return COMPARE(b->total_hops, a->total_hops);
    if (a->nearest_host != b->nearest_host)
        return COMPARE(a->nearest_host, b->nearest_host);
    return COMPARE(b->host_count, a->host_count);
}

static bool joins_leaves(const SwitchGraph *graph, uint32_t at)
{
    for (EACH_TRUNK(trunk, graph, at))
        if (!graph->switches[graph->trunks[trunk].peer].host_count)
            return false;
    return !graph->switches[at].host_count;
}

static void add_distances(Height *heights, const Paths *paths)
{
    for (guint i = 0; i < paths->steps->len; i++) {
        const PathStep *step = &g_array_index(paths->steps, PathStep, i);
        uint64_t hosts = 0;
        for (TargetSet left = step->targets; left;)
            hosts += heights[paths->targets[take_target(&left)]].host_count;
        Height *height = &heights[step->at];
        height->total_hops += hosts * step->hops;
        height->nearest_host = MIN(height->nearest_host, step->hops);
    }
}

static Height *measure_heights(const SwitchGraph *graph)
{
    Height *heights = g_new(Height, graph->switch_count);
    g_autofree uint32_t *with_hosts = g_new(uint32_t, graph->switch_count);
    uint32_t count = 0;
    for (uint32_t at = 0; at < graph->switch_count; at++) {
        heights[at] = (Height){
            .joins_leaves = joins_leaves(graph, at),
            .nearest_host = UINT32_MAX,
            .host_count = graph->switches[at].host_count,
        };
        if (heights[at].host_count)
            with_hosts[count++] = at;
    }
    g_autoptr(Paths) paths = paths_new(graph);
    for (uint32_t first = 0; first < count; first += MAX_TARGETS) {
        paths_start(paths, &with_hosts[first], MIN(MAX_TARGETS, count - first));
        paths_extend(paths);
        add_distances(heights, paths);
    }
    return heights;
}

bool fail_not_a_tree(GError **error, const SwitchGraph *graph, uint32_t at, const char *cause)
{
    g_autofree char *name = describe_switch(graph, at);
    return fail(error, "ftree needs a fat tree, but %s %s; updn serves any fabric", name, cause);
}

/* A worn tree has a few level trunks by chance, and any order of their ends serves. */
static bool check_island(const SwitchGraph *graph, const Height *heights, uint32_t first,
                         GError **error)
{
    uint32_t trunks = 0, level_trunks = 0, example = TOPO_NONE;
    for (uint32_t at = first; at < graph->switch_count && graph->switches[at].island == first;
         at++) {
        unsigned level = 0;
        for (EACH_TRUNK(trunk, graph, at)) {
            level += !compare_heights(&heights[graph->trunks[trunk].peer], &heights[at]);
            trunks++;
        }
        level_trunks += level;
        if (level > 1 && heights[at].host_count && example == TOPO_NONE)
            example = at;
    }
    return example == TOPO_NONE || 2 * level_trunks <= trunks ||
           fail_not_a_tree(error, graph, example,
                           "has neighbours that are neither above nor below it");
}

bool *find_upward_trunks(const SwitchGraph *graph, GError **error)
{
    g_autofree Height *heights = measure_heights(graph);
    for (uint32_t at = 0; at < graph->switch_count; at++)
        if (graph->switches[at].island == at && !check_island(graph, heights, at, error))
            return NULL;
    bool *upward = g_new(bool, graph->trunk_count + 1);
    for (uint32_t at = 0; at < graph->switch_count; at++)
        for (EACH_TRUNK(trunk, graph, at)) {
            uint32_t peer = graph->trunks[trunk].peer;
            int rise = compare_heights(&heights[peer], &heights[at]);
            upward[trunk] = rise ? rise > 0 : peer < at;
        }
    return upward;
}
