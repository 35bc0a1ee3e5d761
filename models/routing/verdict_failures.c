#include "models/routing/verdict_failures.h"

#include <math.h>

#include "models/topology/subgraph.h"
#include "sim/random.h"

/* Switches, then cables by their switch ends, then by GUID. */
static int compare_parts(const void *a, const void *b, void *nodes)
{
    const Part *left = a, *right = b;
    const TopoNode *one = (TopoNode *)nodes + left->node, *other = (TopoNode *)nodes + right->node;
    if (!left->port != !right->port)
        return left->port ? 1 : -1;
    if ((one->kind == NODE_SWITCH) != (other->kind == NODE_SWITCH))
        return one->kind == NODE_SWITCH ? -1 : 1;
    if (one->guid != other->guid)
        return one->guid < other->guid ? -1 : 1;
    return left->port - right->port;
}

GArray *fabric_parts(const Topology *topology)
{
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(Part));
    for (uint32_t node = 0; node < topology->node_count; node++)
        if (topology->nodes[node].kind == NODE_SWITCH)
            g_array_append_vals(parts, &(Part){node, 0}, 1);
    for (uint32_t i = 0; i < topology->cable_count; i++) {
        const PortRef *ends = topology->cables[i].ends;
        g_array_append_val(parts, ends[compare_parts(&ends[0], &ends[1], topology->nodes) > 0]);
    }
    g_array_sort_with_data(parts, compare_parts, topology->nodes);
    return parts;
}

double count_sets(unsigned count, unsigned size)
{
    double sets = size <= count;
    for (unsigned i = 0; i < size && sets > 0; i++)
        sets = round(sets * (count - i) / (i + 1));
    return sets;
}

/* Floyd's way to draw distinct numbers, which it keeps in rising order. */
static GArray *draw_set(unsigned count, unsigned size, Random *random)
{
    GArray *set = g_array_sized_new(FALSE, FALSE, sizeof(uint32_t), size);
    for (uint32_t top = count - size; top < count; top++) {
        uint32_t drawn = random_below(random, top + 1);
        unsigned place = 0;
        while (place < set->len && g_array_index(set, uint32_t, place) < drawn)
            place++;
        if (place < set->len && g_array_index(set, uint32_t, place) == drawn)
            g_array_append_val(set, top);
        else
            g_array_insert_val(set, place, drawn);
    }
    return set;
}

static int compare_sets(const void *a, const void *b, void *data G_GNUC_UNUSED)
{
    const GArray *left = a, *right = b;
    int order = 0;
    for (unsigned i = 0; !order && i < left->len; i++)
        order = (int)g_array_index(left, uint32_t, i) - (int)g_array_index(right, uint32_t, i);
    return order;
}

GPtrArray *choose_failures(const GArray *parts, unsigned size, unsigned limit, uint64_t seed)
{
    g_autoptr(GTree) sets =
        g_tree_new_full(compare_sets, NULL, (GDestroyNotify)g_array_unref, NULL);
    Random random = random_stream(seed, size);
    double wanted = MIN(count_sets(parts->len, size), limit);
    while (g_tree_nnodes(sets) < wanted)
        g_tree_insert(sets, draw_set(parts->len, size, &random), NULL);
    GPtrArray *failures = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (GTreeNode *node = g_tree_node_first(sets); node; node = g_tree_node_next(node)) {
        const uint32_t *numbers = (uint32_t *)((GArray *)g_tree_node_key(node))->data;
        GArray *failed = g_array_new(FALSE, FALSE, sizeof(Part));
        for (unsigned i = 0; i < size; i++)
            g_array_append_val(failed, g_array_index(parts, Part, numbers[i]));
        g_ptr_array_add(failures, failed);
    }
    return failures;
}

/* By cable. */
static bool *dead_cables(const Topology *topology, const GArray *failed)
{
    bool *dead = g_new0(bool, topology->cable_count);
    for (unsigned i = 0; i < failed->len; i++) {
        Part part = g_array_index(failed, Part, i);
        const TopoNode *node = &topology->nodes[part.node];
        for (unsigned port = 1; port <= node->port_count; port++)
            if (port_is_cabled(&node->ports[port]) && (!part.port || part.port == port))
                dead[node->ports[port].cable] = true;
    }
    return dead;
}

Topology *topology_without(const Topology *topology, const GArray *failed)
{
    g_autofree bool *dead = dead_cables(topology, failed);
    return topology_without_cables(topology, dead);
}
