#include "models/topology/lids.h"

#include "sim/error.h"

static int compare_guids(const void *a, const void *b)
{
    uint64_t left = (*(TopoPort *const *)a)->guid;
    uint64_t right = (*(TopoPort *const *)b)->guid;
    return (left > right) - (left < right);
}

/* The ports that need a LID, by rising GUID. The others lose theirs. */
static GPtrArray *addressed_ports(Topology *topology)
{
    GPtrArray *ports = g_ptr_array_new();
    for (uint32_t i = 0; i < topology->node_count; i++) {
        const TopoNode *node = &topology->nodes[i];
        for (unsigned number = 0; number <= node->port_count; number++) {
            TopoPort *port = &node->ports[number];
            port->lmc = 0;
            if (node->kind == NODE_SWITCH ? number == 0 : port_is_cabled(port))
                g_ptr_array_add(ports, port);
            else
                port->lid = 0;
        }
    }
    g_ptr_array_sort(ports, compare_guids);
    return ports;
}

bool topology_assign_lids(Topology *topology, GError **error)
{
    g_autoptr(GPtrArray) ports = addressed_ports(topology);
    if (ports->len > MAX_UNICAST_LID)
        return fail(error, "the fabric needs %u LIDs, and a subnet has %d", ports->len,
                    MAX_UNICAST_LID);
    g_autofree bool *taken = g_new0(bool, MAX_UNICAST_LID + 1);
    for (unsigned i = 0; i < ports->len; i++) {
        TopoPort *port = ports->pdata[i];
        if (port->lid > MAX_UNICAST_LID || taken[port->lid])
            port->lid = 0;
        taken[port->lid] = true;
    }
    uint16_t next = 1;
    for (unsigned i = 0; i < ports->len; i++) {
        TopoPort *port = ports->pdata[i];
        if (port->lid)
            continue;
        while (taken[next])
            next++;
        port->lid = next++;
    }
    return true;
}
