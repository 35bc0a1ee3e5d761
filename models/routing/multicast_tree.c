#include "models/routing/multicast_tree.h"

#include "models/topology/shape.h"
#include "sim/random.h"

/* Cables along a path, where a weak one counts for more than any number of sound ones. */
typedef uint64_t Cost;

#define WEAK_CABLE_COST ((Cost)TOPO_MAX_NODES)
#define OUT_OF_REACH ((Cost)1 << 40)

struct TreePlanner {
    const Topology *topology;
    bool *is_weak;
    GArray *centres; /* of nodes */
};

static Cost cable_cost(const TreePlanner *planner, const TopoPort *port)
{
    return planner->is_weak[port->cable] ? WEAK_CABLE_COST : 1;
}

/* By node. Breadth first, and a switch is visited again whenever a cheaper way to it turns up. */
static Cost *costs_from(const TreePlanner *planner, uint32_t start)
{
    const Topology *topology = planner->topology;
    Cost *costs = g_new(Cost, topology->node_count);
    for (uint32_t node = 0; node < topology->node_count; node++)
        costs[node] = node == start ? 0 : OUT_OF_REACH;
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof start);
    g_array_append_val(queue, start);
    for (unsigned i = 0; i < queue->len; i++) {
        uint32_t at = g_array_index(queue, uint32_t, i);
        for (unsigned number = 1; number <= topology->nodes[at].port_count; number++) {
            const TopoPort *port = &topology->nodes[at].ports[number];
            if (port_leads_to_switch(topology, port) &&
                costs[at] + cable_cost(planner, port) < costs[port->peer.node]) {
                costs[port->peer.node] = costs[at] + cable_cost(planner, port);
                g_array_append_val(queue, port->peer.node);
            }
        }
    }
    return costs;
}

/* How far a switch is from those that hold hosts. Less is better, in this order. */
typedef struct {
    Cost weak_cables, farthest, sum;
} Remoteness;

static int compare_remoteness(Remoteness a, Remoteness b)
{
    if (a.weak_cables != b.weak_cables)
        return a.weak_cables < b.weak_cables ? -1 : 1;
    if (a.farthest != b.farthest)
        return a.farthest < b.farthest ? -1 : 1;
    return (a.sum > b.sum) - (a.sum < b.sum);
}

static void add_distances(const TreePlanner *planner, uint32_t leaf, Remoteness *remoteness)
{
    g_autofree Cost *costs = costs_from(planner, leaf);
    for (uint32_t node = 0; node < planner->topology->node_count; node++) {
        Cost hops = costs[node] % WEAK_CABLE_COST + costs[node] / WEAK_CABLE_COST;
        remoteness[node].weak_cables =
            MAX(remoteness[node].weak_cables, costs[node] / WEAK_CABLE_COST);
        remoteness[node].farthest = MAX(remoteness[node].farthest, hops);
        remoteness[node].sum += hops;
    }
}

static void find_centres(TreePlanner *planner)
{
    const Topology *topology = planner->topology;
    g_autofree Remoteness *remoteness = g_new0(Remoteness, topology->node_count);
    for (uint32_t node = 0; node < topology->node_count; node++)
        if (topology->nodes[node].kind == NODE_SWITCH && switch_host_count(topology, node))
            add_distances(planner, node, remoteness);
    Remoteness least = {.weak_cables = UINT64_MAX};
    for (uint32_t node = 0; node < topology->node_count; node++) {
        int order = compare_remoteness(remoteness[node], least);
        if (topology->nodes[node].kind != NODE_SWITCH || order > 0)
            continue;
        if (order < 0)
            g_array_set_size(planner->centres, 0);
        least = remoteness[node];
        g_array_append_val(planner->centres, node);
    }
}

TreePlanner *tree_planner_new(const Topology *topology, const bool *is_weak)
{
    TreePlanner *planner = g_new(TreePlanner, 1);
    *planner = (TreePlanner){topology, g_memdup2(is_weak, topology->cable_count * sizeof(bool)),
                             g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    find_centres(planner);
    return planner;
}

void tree_planner_free(TreePlanner *planner)
{
    g_array_unref(planner->centres);
    g_free(planner->is_weak);
    g_free(planner);
}

/* Among equals the highest lot wins, so that a choice stands for as long as the winner does. */
static uint64_t draw_lot(const Topology *topology, PortRef port, uint16_t mlid)
{
    return random_stream(topology->nodes[port.node].guid, mlid << 8 | port.port).state;
}

static uint32_t choose_root(const TreePlanner *planner, uint16_t mlid)
{
    PortRef best = {g_array_index(planner->centres, uint32_t, 0), 0};
    for (unsigned i = 1; i < planner->centres->len; i++) {
        PortRef centre = {g_array_index(planner->centres, uint32_t, i), 0};
        if (draw_lot(planner->topology, centre, mlid) > draw_lot(planner->topology, best, mlid))
            best = centre;
    }
    return best.node;
}

/* The members at a switch, or beyond it as seen from the root. */
typedef struct {
    uint8_t uplink; /* 0 at the root, and until a member needs it */
    uint32_t members, receivers;
} Branch;

typedef struct {
    const TreePlanner *planner;
    uint16_t mlid;
    Cost *costs; /* from the root */
    Branch *branches;
} Tree;

static uint8_t choose_uplink(const Tree *tree, uint32_t node)
{
    const Topology *topology = tree->planner->topology;
    PortRef best = {node, 0};
    for (PortRef ref = {node, 1}; ref.port <= topology->nodes[node].port_count; ref.port++) {
        const TopoPort *port = topology_port(topology, ref);
        if (port_leads_to_switch(topology, port) &&
            tree->costs[port->peer.node] + cable_cost(tree->planner, port) == tree->costs[node] &&
            (!best.port ||
             draw_lot(topology, ref, tree->mlid) > draw_lot(topology, best, tree->mlid)))
            best = ref;
    }
    return best.port;
}

static void climb_to_root(const Tree *tree, uint32_t node, bool receives)
{
    for (;;) {
        Branch *branch = &tree->branches[node];
        branch->members++;
        branch->receivers += receives;
        if (tree->costs[node] == 0)
            return;
        if (!branch->uplink)
            branch->uplink = choose_uplink(tree, node);
        node = tree->planner->topology->nodes[node].ports[branch->uplink].peer.node;
    }
}

/* A cable carries packets one way if a member lies behind it and a receiver ahead. */
static void add_cables(const Tree *tree, Branch whole, GArray *outputs)
{
    const Topology *topology = tree->planner->topology;
    for (uint32_t node = 0; node < topology->node_count; node++) {
        Branch branch = tree->branches[node];
        PortRef up = {node, branch.uplink};
        if (up.port && whole.receivers > branch.receivers)
            g_array_append_val(outputs, up);
        if (up.port && branch.receivers > 0 && whole.members > branch.members)
            g_array_append_val(outputs, topology_port(topology, up)->peer);
    }
}

GArray *multicast_tree(const TreePlanner *planner, uint16_t mlid, const TreeMember *members,
                       size_t member_count)
{
    const Topology *topology = planner->topology;
    GArray *outputs = g_array_new(FALSE, FALSE, sizeof(PortRef));
    if (planner->centres->len == 0)
        return outputs;
    uint32_t root = choose_root(planner, mlid);
    g_autofree Cost *costs = costs_from(planner, root);
    g_autofree Branch *branches = g_new0(Branch, topology->node_count);
    Tree tree = {planner, mlid, costs, branches};
    for (const TreeMember *member = members; member < members + member_count; member++) {
        const TopoPort *port = topology_port(topology, member->port);
        if (!port_is_cabled(port) || costs[port->peer.node] == OUT_OF_REACH)
            continue;
        climb_to_root(&tree, port->peer.node, member->receives);
        if (member->receives)
            g_array_append_val(outputs, port->peer);
    }
    add_cables(&tree, branches[root], outputs);
    return outputs;
}
