#include "models/topology/shape.h"

/* The node at the far end of a port, if it is of `kind`, or TOPO_NONE. */
static uint32_t neighbour(const Topology *topology, uint32_t node, unsigned port, NodeKind kind)
{
    uint32_t peer = topology->nodes[node].ports[port].peer.node;
    return peer != TOPO_NONE && topology->nodes[peer].kind == kind ? peer : TOPO_NONE;
}

unsigned switch_host_count(const Topology *topology, uint32_t node)
{
    unsigned hosts = 0;
    for (unsigned port = 1; port <= topology->nodes[node].port_count; port++) {
        uint32_t peer = neighbour(topology, node, port, NODE_CA);
        hosts += peer != TOPO_NONE && node_is_host(&topology->nodes[peer]);
    }
    return hosts;
}

static int by_falling_hosts(const void *a, const void *b, void *data)
{
    const unsigned *hosts = data;
    return (int)hosts[*(const uint32_t *)b] - (int)hosts[*(const uint32_t *)a];
}

static bool is_leaf(const Topology *topology, uint32_t node, const unsigned *hosts,
                    const uint32_t *tiers)
{
    for (unsigned port = 1; port <= topology->nodes[node].port_count; port++) {
        uint32_t peer = neighbour(topology, node, port, NODE_SWITCH);
        if (peer != TOPO_NONE && tiers[peer] == 1 && hosts[peer] > 2 * hosts[node])
            return false;
    }
    return hosts[node] > 0;
}

static bool are_joined(const Topology *topology, uint32_t a, uint32_t b)
{
    for (unsigned port = 1; port <= topology->nodes[a].port_count; port++)
        if (topology->nodes[a].ports[port].peer.node == b)
            return true;
    return false;
}

/* The switch beyond `port`, if it is one tier below `node`, or TOPO_NONE. */
static uint32_t switch_below(const Topology *topology, const uint32_t *tiers, uint32_t node,
                             unsigned port)
{
    uint32_t peer = neighbour(topology, node, port, NODE_SWITCH);
    return peer != TOPO_NONE && tiers[peer] && tiers[peer] + 1 == tiers[node] ? peer : TOPO_NONE;
}

static bool joins_all_below(const Topology *topology, const uint32_t *tiers, uint32_t twin,
                            uint32_t node)
{
    for (unsigned port = 1; port <= topology->nodes[node].port_count; port++) {
        uint32_t below = switch_below(topology, tiers, node, port);
        if (below != TOPO_NONE && !are_joined(topology, twin, below))
            return false;
    }
    return true;
}

/* Whether a switch two tiers down joins all that `node` joins below it. `node` then adds no reach:
 * it stands beside that switch, and only lacks hosts beneath it. */
static bool has_twin(const Topology *topology, const uint32_t *tiers, uint32_t node)
{
    uint32_t below = TOPO_NONE;
    for (unsigned port = 1; below == TOPO_NONE && port <= topology->nodes[node].port_count; port++)
        below = switch_below(topology, tiers, node, port);
    for (unsigned port = 1; below != TOPO_NONE && port <= topology->nodes[below].port_count;
         port++) {
        uint32_t twin = switch_below(topology, tiers, below, port);
        if (twin != TOPO_NONE && joins_all_below(topology, tiers, twin, node))
            return true;
    }
    return false;
}

/* Empties `queue`, giving a tier to each switch that its members lead to. */
static void climb(const Topology *topology, GQueue *queue, uint32_t *tiers)
{
    g_autofree bool *descending = g_new0(bool, topology->node_count);
    while (!g_queue_is_empty(queue)) {
        uint32_t node = GPOINTER_TO_UINT(g_queue_pop_head(queue));
        if (!descending[node] && has_twin(topology, tiers, node)) {
            tiers[node] -= 2;
            descending[node] = true;
        }
        for (unsigned port = 1; port <= topology->nodes[node].port_count; port++) {
            uint32_t peer = neighbour(topology, node, port, NODE_SWITCH);
            if (peer == TOPO_NONE || tiers[peer])
                continue;
            descending[peer] = descending[node];
            tiers[peer] = descending[node] ? MAX(tiers[node] - 1, 1) : tiers[node] + 1;
            g_queue_push_tail(queue, GUINT_TO_POINTER(peer));
        }
    }
}

uint32_t *topology_tiers(const Topology *topology, uint32_t *top_tier)
{
    g_autofree unsigned *hosts = g_new0(unsigned, topology->node_count);
    g_autoptr(GArray) switches = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t node = 0; node < topology->node_count; node++) {
        if (topology->nodes[node].kind != NODE_SWITCH)
            continue;
        hosts[node] = switch_host_count(topology, node);
        g_array_append_val(switches, node);
    }
    g_array_sort_with_data(switches, by_falling_hosts, hosts);
    uint32_t *tiers = g_new0(uint32_t, topology->node_count);
    GQueue queue = G_QUEUE_INIT;
    for (unsigned i = 0; i < switches->len; i++) {
        uint32_t node = g_array_index(switches, uint32_t, i);
        if (!is_leaf(topology, node, hosts, tiers))
            continue;
        tiers[node] = 1;
        g_queue_push_tail(&queue, GUINT_TO_POINTER(node));
    }
    climb(topology, &queue, tiers);
    *top_tier = 0;
    for (unsigned i = 0; i < switches->len; i++) {
        uint32_t *tier = &tiers[g_array_index(switches, uint32_t, i)];
        *tier = MAX(*tier, 1); /* on an island without hosts */
        *top_tier = MAX(*top_tier, *tier);
    }
    return tiers;
}

static bool is_above_pods(const uint32_t *tiers, uint32_t node)
{
    return tiers && tiers[node] > 2;
}

static uint32_t *find_groups(const Topology *topology, const uint32_t *tiers, uint32_t *count)
{
    uint32_t *groups = g_new(uint32_t, topology->node_count);
    g_autofree uint32_t *stack = g_new(uint32_t, topology->node_count);
    for (uint32_t node = 0; node < topology->node_count; node++)
        groups[node] = TOPO_NONE;
    *count = 0;
    for (uint32_t start = 0; start < topology->node_count; start++) {
        if (groups[start] != TOPO_NONE || is_above_pods(tiers, start))
            continue;
        groups[start] = (*count)++;
        stack[0] = start;
        for (uint32_t depth = 1; depth > 0;) {
            const TopoNode *node = &topology->nodes[stack[--depth]];
            for (unsigned port = 1; port <= node->port_count; port++) {
                uint32_t peer = node->ports[port].peer.node;
                if (peer == TOPO_NONE || groups[peer] != TOPO_NONE || is_above_pods(tiers, peer))
                    continue;
                groups[peer] = groups[start];
                stack[depth++] = peer;
            }
        }
    }
    return groups;
}

uint32_t *topology_islands(const Topology *topology, uint32_t *count)
{
    return find_groups(topology, NULL, count);
}

uint32_t *topology_pods(const Topology *topology, const uint32_t *tiers)
{
    uint32_t count;
    return find_groups(topology, tiers, &count);
}
