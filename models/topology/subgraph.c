#include "models/topology/subgraph.h"

static uint32_t copy_node(Topology *part, const TopoNode *node)
{
    uint32_t index =
        topology_add_node(part, node->kind, node->port_count, node->guid, node->description);
    TopoNode *copy = &part->nodes[index];
    copy->is_target = node->is_target;
    copy->system_guid = node->system_guid;
    copy->vendor_id = node->vendor_id;
    copy->device_id = node->device_id;
    for (unsigned number = 0; number <= node->port_count; number++) {
        copy->ports[number].guid = node->ports[number].guid;
        copy->ports[number].lid = node->ports[number].lid;
        copy->ports[number].lmc = node->ports[number].lmc;
    }
    return index;
}

static bool keeps_a_cable(const TopoNode *node, const bool *is_gone)
{
    for (unsigned number = 1; number <= node->port_count; number++)
        if (port_is_cabled(&node->ports[number]) && !is_gone[node->ports[number].cable])
            return true;
    return false;
}

Topology *topology_without_cables(const Topology *whole, const bool *is_gone)
{
    Topology *part = topology_new();
    g_autofree uint32_t *places = g_new0(uint32_t, whole->node_count);
    for (uint32_t node = 0; node < whole->node_count; node++)
        if (keeps_a_cable(&whole->nodes[node], is_gone))
            places[node] = copy_node(part, &whole->nodes[node]);
    for (uint32_t index = 0; index < whole->cable_count; index++) {
        if (is_gone[index])
            continue;
        TopoCable cable = whole->cables[index];
        for (int end = 0; end < 2; end++)
            cable.ends[end].node = places[cable.ends[end].node];
        *topology_connect(part, cable.ends[0], cable.ends[1]) = cable;
    }
    return part;
}
