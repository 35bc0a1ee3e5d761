#include "models/topology/lids.h"

#include <string.h>

#include "sim/error.h"

static int compare_guids(const void *a, const void *b)
{
    uint64_t left = (*(TopoPort *const *)a)->guid;
    uint64_t right = (*(TopoPort *const *)b)->guid;
    return (left > right) - (left < right);
}

/* The ports that need LIDs, by rising GUID. The others lose theirs. */
static GPtrArray *addressed_ports(Topology *topology, uint8_t lmc)
{
    GPtrArray *ports = g_ptr_array_new();
    for (uint32_t i = 0; i < topology->node_count; i++) {
        const TopoNode *node = &topology->nodes[i];
        for (unsigned number = 0; number <= node->port_count; number++) {
            TopoPort *port = &node->ports[number];
            bool is_adapter_port = node->kind != NODE_SWITCH && port_is_cabled(port);
            port->lmc = is_adapter_port ? lmc : 0;
            if (is_adapter_port || (node->kind == NODE_SWITCH && number == 0))
                g_ptr_array_add(ports, port);
            else
                port->lid = 0;
        }
    }
    g_ptr_array_sort(ports, compare_guids);
    return ports;
}

/* Gives a port the LIDs from `base`, if they are valid and free. */
static bool claim(bool *taken, TopoPort *port, unsigned base)
{
    unsigned count = port_lid_count(port);
    if (!base || base > MAX_UNICAST_LID || base % count || memchr(&taken[base], true, count))
        return false;
    memset(&taken[base], true, count);
    port->lid = base;
    return true;
}

static bool fail_for_room(const GPtrArray *ports, uint8_t lmc, GError **error)
{
    unsigned needed = 0;
    for (unsigned i = 0; i < ports->len; i++)
        needed += port_lid_count(ports->pdata[i]);
    if (!lmc)
        return fail(error, "the fabric needs %u LIDs, and a subnet has %d", needed,
                    MAX_UNICAST_LID);
    return fail(error, "with LMC %u the fabric needs %u LIDs, and %s", lmc, needed,
                needed > MAX_UNICAST_LID ? "a subnet has 49151"
                                         : "those that its ports keep leave too few aligned runs");
}

bool topology_assign_lid_ranges(Topology *topology, uint8_t lmc, GError **error)
{
    g_autoptr(GPtrArray) ports = addressed_ports(topology, lmc);
    g_autofree bool *taken = g_new0(bool, MAX_UNICAST_LID + 1);
    for (unsigned i = 0; i < ports->len; i++) {
        TopoPort *port = ports->pdata[i];
        if (!claim(taken, port, port->lid))
            port->lid = 0;
    }
    unsigned next[MAX_LMC + 1] = {0}; /* by LMC: no lower run of that length is free */
    for (unsigned i = 0; i < ports->len; i++) {
        TopoPort *port = ports->pdata[i];
        while (!port->lid && !claim(taken, port, next[port->lmc]))
            if ((next[port->lmc] += port_lid_count(port)) > MAX_UNICAST_LID)
                return fail_for_room(ports, lmc, error);
    }
    return true;
}

uint16_t topology_top_lid(const Topology *topology)
{
    unsigned top = 0;
    for (uint32_t node = 0; node < topology->node_count; node++)
        for (unsigned number = 0; number <= topology->nodes[node].port_count; number++) {
            const TopoPort *port = &topology->nodes[node].ports[number];
            top = MAX(top, port->lid + port_lid_count(port) - 1);
        }
    return MIN(top, UINT16_MAX);
}
