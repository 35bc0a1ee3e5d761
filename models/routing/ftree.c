/* Fat-tree routing. Each host in turn, from left to right, gets a stem: a way down from a top
 * switch over the cables that the fewest stems use. Every switch under the stem is pinned to climb
 * to it, so a downward cable serves as few hosts as it can. On a full tree this is
 * destination-mod-k routing, under which no two flows of a shift share a cable. The balancer fills
 * in the rest. */
#include <string.h>

#include "models/routing/balancer.h"
#include "models/routing/engines.h"
#include "models/routing/tree.h"

/* A trunk, from its upper end, with the pin that makes the lower end take it. */
typedef struct {
    uint32_t below, up_trunk;
    uint8_t pin;
    bool has_children;
} Child;

typedef struct {
    const Tree *tree;
    Balancer *balancer;
    Child *children;
    uint32_t *first_child; /* by switch, and one more */
    uint32_t *trunk_stems, *switch_stems;
    uint32_t *queue;
    bool rotates;
} Stems;

static uint8_t pin_for_way_back(const SwitchGraph *graph, uint32_t trunk)
{
    return balancer_pin(graph, graph->trunks[trunk].peer, graph->trunks[trunk].back);
}

static void list_children(Stems *stems)
{
    const SwitchGraph *graph = stems->tree->graph;
    uint32_t count = 0;
    for (uint32_t at = 0; at < graph->switch_count; at++) {
        for (EACH_TRUNK(out, graph, at)) {
            const Trunk *trunk = &graph->trunks[out];
            if (!tree_goes_up(stems->tree, out))
                stems->children[count++] =
                    (Child){trunk->peer, trunk->back, pin_for_way_back(graph, out), false};
        }
        stems->first_child[at + 1] = count;
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *first = &stems->first_child[stems->children[i].below];
        stems->children[i].has_children = first[1] > first[0];
    }
}

/* Level by level from each top switch, port by port. */
static uint32_t *order_left_to_right(const Stems *stems)
{
    uint32_t switch_count = stems->tree->graph->switch_count, count = 0;
    uint32_t *order = g_new(uint32_t, switch_count);
    g_autofree bool *listed = g_new0(bool, switch_count);
    for (uint32_t top = 0; top < switch_count; top++) {
        if (!tree_is_top(stems->tree, top))
            continue;
        order[count++] = top;
        for (uint32_t next = count - 1; next < count; next++) {
            uint32_t at = order[next];
            for (uint32_t i = stems->first_child[at]; i < stems->first_child[at + 1]; i++) {
                uint32_t below = stems->children[i].below;
                if (!listed[below])
                    order[count++] = below;
                listed[below] = true;
            }
        }
    }
    return order;
}

/* The most routes that one of a switch's LIDs puts on a cable of a pivot. */
static uint32_t pivot_share(const Tree *tree, uint32_t at)
{
    return tree->is_pivot[at] ? UINT32_MAX : tree->turning[at];
}

/* A pivot's cables are the busiest. Big shares go first, so that small ones even them out. */
static int compare_pivot_shares(const void *left, const void *right, void *tree)
{
    uint32_t a = pivot_share(tree, *(const uint32_t *)left);
    uint32_t b = pivot_share(tree, *(const uint32_t *)right);
    return (a < b) - (a > b);
}

/* Stems rotate over the switches above, so that half-filled leaves use them all. The exception is a
 * tree of equal leaves whose hosts do not come out even over a leaf's upward cables: the last host
 * and the first, which a shift puts side by side, would meet on one of them. */
static bool should_rotate(const Tree *tree)
{
    const SwitchGraph *graph = tree->graph;
    uint32_t total = 0, hosts = 0, cables = 0;
    for (uint32_t at = 0; at < graph->switch_count; at++) {
        if (!graph->switches[at].host_count)
            continue;
        if (hosts && hosts != graph->switches[at].host_count)
            return true;
        hosts = graph->switches[at].host_count;
        total += hosts;
        cables = 0;
        for (EACH_TRUNK(trunk, graph, at))
            cables += tree_goes_up(tree, trunk) * graph->trunks[trunk].exit_count;
    }
    return hosts >= cables || total % cables == 0;
}

/* Lower is better: the stems that each cable already has, then those of the switch above, then its
 * turning routes. */
static uint64_t crowding(const Stems *stems, uint32_t up_trunk)
{
    const Trunk *trunk = &stems->tree->graph->trunks[up_trunk];
    uint64_t per_cable = stems->trunk_stems[up_trunk] / trunk->exit_count;
    uint64_t above = stems->rotates ? stems->switch_stems[trunk->peer] : 0;
    return per_cable << 48 | above << 32 | stems->tree->turn_load[trunk->peer];
}

/* Takes a stem one switch higher, or returns TOPO_NONE at the top. The stems of a port's later LIDs
 * are shifted sideways, by one digit of `shift` at each level, which keeps their balance. */
static uint32_t climb(Stems *stems, uint32_t at, unsigned target, unsigned column, unsigned *shift)
{
    const SwitchGraph *graph = stems->tree->graph;
    const TargetSet *leads_to = stems->balancer->paths->leads_to;
    uint32_t ways[TOPO_MAX_PORTS], count = 0, best = 0;
    uint64_t least = UINT64_MAX;
    for (EACH_TRUNK(trunk, graph, at)) {
        if (!tree_goes_up(stems->tree, trunk) ||
            !(leads_to[graph->trunks[trunk].back] & target_bit(target)))
            continue;
        uint64_t crowd = crowding(stems, trunk);
        if (crowd < least) {
            least = crowd;
            best = count;
        }
        ways[count++] = trunk;
    }
    if (!count)
        return TOPO_NONE;
    stems->trunk_stems[ways[best]]++;
    stems->switch_stems[graph->trunks[ways[best]].peer]++;
    uint32_t way = ways[(best + *shift) % count], above = graph->trunks[way].peer;
    *shift /= count;
    stems->balancer->pins[above][column] = pin_for_way_back(graph, way);
    return above;
}

static void pin_all_under(Stems *stems, uint32_t top, unsigned target, unsigned column)
{
    const TargetSet *leads_to = stems->balancer->paths->leads_to;
    uint8_t(*pins)[BATCH_COLUMNS] = stems->balancer->pins;
    const Child *children = stems->children;
    uint32_t *queue = stems->queue, count = 0;
    queue[count++] = top;
    for (uint32_t next = 0; next < count; next++) {
        uint32_t at = queue[next];
        for (uint32_t i = stems->first_child[at], end = stems->first_child[at + 1]; i < end; i++) {
            Child child = children[i];
            if (!(leads_to[child.up_trunk] & target_bit(target)))
                continue;
            uint8_t *pin = &pins[child.below][column];
            if (*pin == PIN_NONE) {
                *pin = child.pin;
                queue[count] = child.below;
                count += child.has_children;
            } else {
                *pin = PIN_FOLLOW; /* it has several ways to the stem, as under a director */
            }
        }
    }
}

static void grow_stems(Stems *stems, unsigned target)
{
    uint32_t leaf = stems->balancer->paths->targets[target];
    const GraphSwitch *sw = &stems->tree->graph->switches[leaf];
    for (uint32_t i = 0; i < sw->endpoint_count; i++) {
        if (!sw->endpoints[i].is_host)
            continue;
        unsigned column = stems->balancer->first_column[target] + i;
        unsigned shift = stems->balancer->lid_offset;
        for (uint32_t at = leaf; (at = climb(stems, at, target, column, &shift)) != TOPO_NONE;)
            pin_all_under(stems, at, target, column);
    }
}

bool route_ftree(const SwitchGraph *graph, const RoutingRequest *request, Routes *routes,
                 GError **error)
{
    g_autoptr(Tree) tree = tree_new(graph, request, error);
    if (!tree)
        return false;
    g_autofree Child *children = g_new0(Child, graph->trunk_count / 2);
    g_autofree uint32_t *first_child = g_new0(uint32_t, graph->switch_count + 1);
    g_autofree uint32_t *trunk_stems = g_new(uint32_t, graph->trunk_count + 1);
    g_autofree uint32_t *switch_stems = g_new(uint32_t, graph->switch_count);
    g_autofree uint32_t *queue = g_new(uint32_t, graph->switch_count);
    Stems stems = {
        .tree = tree,
        .children = children,
        .first_child = first_child,
        .trunk_stems = trunk_stems,
        .switch_stems = switch_stems,
        .queue = queue,
        .rotates = should_rotate(tree),
    };
    list_children(&stems);
    g_autofree uint32_t *order = order_left_to_right(&stems);
    g_qsort_with_data(order, (int)graph->switch_count, sizeof *order, compare_pivot_shares, tree);
    g_autoptr(Balancer) balancer = stems.balancer = balancer_new(graph, order, routes);
    while (balancer_next_batch(balancer)) {
        if (balancer_starts_round(balancer)) {
            memset(trunk_stems, 0, graph->trunk_count * sizeof *trunk_stems);
            memset(switch_stems, 0, graph->switch_count * sizeof *switch_stems);
        }
        tree_extend_paths(tree, balancer->paths);
        for (unsigned target = 0; target < balancer->paths->target_count; target++)
            grow_stems(&stems, target);
        balancer_write_batch(balancer);
    }
    return true;
}
