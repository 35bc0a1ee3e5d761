#include "models/topology/graph.h"

#include <string.h>

Topology *topology_new(void)
{
    return g_new0(Topology, 1);
}

void topology_free(Topology *topology)
{
    if (!topology)
        return;
    for (uint32_t i = 0; i < topology->node_count; i++) {
        g_free(topology->nodes[i].ports);
        g_free(topology->nodes[i].description);
    }
    g_free(topology->nodes);
    g_free(topology->cables);
    g_free(topology);
}

uint32_t topology_add_node(Topology *topology, NodeKind kind, uint8_t port_count, uint64_t guid,
                           const char *description)
{
    if (topology->node_count == topology->node_capacity) {
        topology->node_capacity = MAX(16, 2 * topology->node_capacity);
        topology->nodes = g_renew(TopoNode, topology->nodes, topology->node_capacity);
    }
    TopoPort *ports = g_new(TopoPort, port_count + 1);
    for (unsigned number = 0; number <= port_count; number++)
        ports[number] = (TopoPort){.cable = TOPO_NONE, .peer.node = TOPO_NONE};
    if (kind == NODE_SWITCH)
        ports[0].guid = guid;
    topology->nodes[topology->node_count] = (TopoNode){
        .kind = kind,
        .port_count = port_count,
        .ports = ports,
        .guid = guid,
        .system_guid = guid,
        .description = g_utf8_make_valid(description, -1),
    };
    return topology->node_count++;
}

TopoCable *topology_connect(Topology *topology, PortRef a, PortRef b)
{
    if (topology->cable_count == topology->cable_capacity) {
        topology->cable_capacity = MAX(16, 2 * topology->cable_capacity);
        topology->cables = g_renew(TopoCable, topology->cables, topology->cable_capacity);
    }
    TopoCable *cable = &topology->cables[topology->cable_count];
    *cable = (TopoCable){.ends = {a, b}};
    for (int end = 0; end < 2; end++) {
        TopoPort *port = topology_port(topology, cable->ends[end]);
        g_assert(!port_is_cabled(port));
        port->cable = topology->cable_count;
        port->peer = cable->ends[!end];
    }
    topology->cable_count++;
    return cable;
}

bool node_is_aggregation_node(const TopoNode *node)
{
    return node->kind == NODE_CA && strstr(node->description, "Aggregation Node");
}

bool node_is_host(const TopoNode *node)
{
    return node->kind == NODE_CA && !node_is_aggregation_node(node);
}

uint8_t node_first_cabled_port(const TopoNode *node)
{
    for (unsigned number = 1; number <= node->port_count; number++)
        if (port_is_cabled(&node->ports[number]))
            return number;
    return 0;
}
