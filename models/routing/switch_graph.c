#include "models/routing/switch_graph.h"

#include "models/topology/lids.h"
#include "sim/random.h"

/* How many cables away a shape looks: enough to tell apart the switches of a five-level tree. */
enum { SHAPE_DEPTH = 4 };

typedef struct {
    uint64_t shape, guid;
    uint32_t node;
} Start;

static uint64_t hash_cabling(const TopoNode *node, const uint64_t *shapes)
{
    uint64_t hash = 1;
    for (unsigned number = 1; number <= node->port_count; number++) {
        const TopoPort *port = &node->ports[number];
        if (port_is_cabled(port))
            hash =
                random_stream(hash + shapes[port->peer.node], number << 8 | port->peer.port).state;
    }
    return hash;
}

/* By node: a hash of the cabling around each switch. */
static uint64_t *find_shapes(const Topology *topology)
{
    uint64_t *shapes = g_new0(uint64_t, topology->node_count);
    for (int depth = 0; depth < SHAPE_DEPTH; depth++) {
        g_autofree uint64_t *nearer = shapes;
        shapes = g_new0(uint64_t, topology->node_count);
        for (uint32_t node = 0; node < topology->node_count; node++)
            if (topology->nodes[node].kind == NODE_SWITCH)
                shapes[node] = hash_cabling(&topology->nodes[node], nearer);
    }
    return shapes;
}

static int compare_starts(const void *left, const void *right)
{
    const Start *a = left, *b = right;
    if (a->shape != b->shape)
        return a->shape < b->shape ? -1 : 1;
    return (a->guid > b->guid) - (a->guid < b->guid);
}

static GArray *sorted_starts(const Topology *topology)
{
    g_autofree uint64_t *shapes = find_shapes(topology);
    GArray *starts = g_array_new(FALSE, FALSE, sizeof(Start));
    for (uint32_t node = 0; node < topology->node_count; node++) {
        Start start = {shapes[node], topology->nodes[node].guid, node};
        if (topology->nodes[node].kind == NODE_SWITCH)
            g_array_append_val(starts, start);
    }
    g_array_sort(starts, compare_starts);
    return starts;
}

/* A switch takes the next number when it is first met. */
static uint32_t number_switch(SwitchGraph *graph, uint32_t *numbers, uint32_t node, uint32_t island)
{
    if (numbers[node] == TOPO_NONE) {
        numbers[node] = graph->switch_count++;
        graph->switches[numbers[node]] = (GraphSwitch){
            .node = node,
            .lid = graph->topology->nodes[node].ports[0].lid,
            .island = island,
        };
    }
    return numbers[node];
}

static void add_endpoints(SwitchGraph *graph, GraphSwitch *sw)
{
    const Topology *topology = graph->topology;
    const TopoNode *node = &topology->nodes[sw->node];
    sw->endpoints = &graph->endpoints[graph->endpoint_count];
    for (unsigned number = 1; number <= node->port_count; number++) {
        const TopoPort *port = &node->ports[number];
        if (!port_is_cabled(port) || port_leads_to_switch(topology, port))
            continue;
        bool is_host = !node_is_aggregation_node(&topology->nodes[port->peer.node]);
        graph->endpoints[graph->endpoint_count++] =
            (Endpoint){topology_port(topology, port->peer)->lid, number, is_host};
        graph->lids_per_endpoint = port_lid_count(topology_port(topology, port->peer));
        sw->endpoint_count++;
        sw->host_count += is_host;
    }
}

/* Gathers the cables that run parallel to the one at `first_port`, and marks their ports taken. */
static void add_trunk(SwitchGraph *graph, const TopoNode *node, unsigned first_port, uint32_t peer,
                      bool *taken)
{
    Trunk *trunk = &graph->trunks[graph->trunk_count++];
    *trunk = (Trunk){.peer = peer, .first_exit = graph->exit_count};
    for (unsigned number = first_port; number <= node->port_count; number++) {
        const TopoPort *port = &node->ports[number];
        if (port_is_cabled(port) && port->peer.node == graph->switches[peer].node) {
            graph->exits[graph->exit_count++] = (SwitchExit){peer, number};
            trunk->exit_count++;
            taken[number] = true;
        }
    }
}

static void add_trunks(SwitchGraph *graph, uint32_t *numbers, GraphSwitch *sw)
{
    const TopoNode *node = &graph->topology->nodes[sw->node];
    bool taken[UINT8_MAX + 1] = {false};
    sw->first_trunk = graph->trunk_count;
    sw->first_exit = graph->exit_count;
    for (unsigned number = 1; number <= node->port_count; number++) {
        const TopoPort *port = &node->ports[number];
        if (taken[number] || !port_leads_to_switch(graph->topology, port) ||
            port->peer.node == sw->node)
            continue;
        uint32_t peer = number_switch(graph, numbers, port->peer.node, sw->island);
        add_trunk(graph, node, number, peer, taken);
    }
    sw->end_trunk = graph->trunk_count;
    sw->exit_count = graph->exit_count - sw->first_exit;
    sw->exit_of_port = g_new0(uint8_t, node->port_count + 1);
    for (uint32_t i = 0; i < sw->exit_count; i++)
        sw->exit_of_port[graph->exits[sw->first_exit + i].port] = i;
}

static void pair_trunks(SwitchGraph *graph)
{
    for (uint32_t from = 0; from < graph->switch_count; from++)
        for (EACH_TRUNK(trunk, graph, from)) {
            uint32_t back = graph->switches[graph->trunks[trunk].peer].first_trunk;
            while (graph->trunks[back].peer != from)
                back++;
            graph->trunks[trunk].back = back;
        }
}

SwitchGraph *switch_graph_new(const Topology *topology)
{
    g_autoptr(GArray) starts = sorted_starts(topology);
    SwitchGraph *graph = g_new(SwitchGraph, 1);
    *graph = (SwitchGraph){
        .topology = topology,
        .switches = g_new(GraphSwitch, starts->len),
        .trunks = g_new(Trunk, 2 * topology->cable_count),
        .exits = g_new(SwitchExit, 2 * topology->cable_count),
        .endpoints = g_new(Endpoint, topology->cable_count + 1),
        .lids_per_endpoint = 1,
    };
    g_autofree uint32_t *numbers = g_new(uint32_t, topology->node_count);
    for (uint32_t node = 0; node < topology->node_count; node++)
        numbers[node] = TOPO_NONE;

    /* Breadth first, port by port, through each island in turn. */
    uint32_t next = 0;
    for (guint i = 0; i < starts->len; i++) {
        number_switch(graph, numbers, g_array_index(starts, Start, i).node, next);
        for (; next < graph->switch_count; next++) {
            add_endpoints(graph, &graph->switches[next]);
            add_trunks(graph, numbers, &graph->switches[next]);
        }
    }
    pair_trunks(graph);
    return graph;
}

void switch_graph_free(SwitchGraph *graph)
{
    if (!graph)
        return;
    for (uint32_t at = 0; at < graph->switch_count; at++)
        g_free(graph->switches[at].exit_of_port);
    g_free(graph->switches);
    g_free(graph->trunks);
    g_free(graph->exits);
    g_free(graph->endpoints);
    g_free(graph);
}

uint32_t *switches_with_hosts_first(const SwitchGraph *graph)
{
    uint32_t *order = g_new(uint32_t, graph->switch_count), count = 0;
    for (uint32_t at = 0; at < graph->switch_count; at++)
        if (graph->switches[at].host_count)
            order[count++] = at;
    for (uint32_t at = 0; at < graph->switch_count; at++)
        if (!graph->switches[at].host_count)
            order[count++] = at;
    return order;
}

char *describe_switch(const SwitchGraph *graph, uint32_t at)
{
    const TopoNode *node = &graph->topology->nodes[graph->switches[at].node];
    return g_strdup_printf("switch '%s' (0x%016" G_GINT64_MODIFIER "x)", node->description,
                           node->guid);
}
