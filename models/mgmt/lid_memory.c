#include "models/mgmt/lid_memory.h"

#include "models/topology/lids.h"

static GPtrArray *addressed_ports(const Subnet *subnet)
{
    GPtrArray *ports = g_ptr_array_new();
    for (PortRef ref = {0}; ref.node < subnet->graph->node_count; ref.node++)
        for (unsigned number = 0; number <= subnet->graph->nodes[ref.node].port_count; number++) {
            ref.port = number;
            if (known_as_addressed(subnet, ref))
                g_ptr_array_add(ports, topology_port(subnet->graph, ref));
        }
    return ports;
}

static void note_owner(uint64_t *owners, const TopoPort *port)
{
    for (unsigned i = 0; port->lid && i < port_lid_count(port); i++)
        owners[port->lid + i] = port->guid;
}

static bool claim(uint64_t *owners, TopoPort *port, unsigned base)
{
    if (!base || base % port_lid_count(port))
        return false;
    for (unsigned i = 0; i < port_lid_count(port); i++)
        if (owners[base + i] && owners[base + i] != port->guid)
            return false;
    port->lid = base;
    note_owner(owners, port);
    return true;
}

static void return_lost_lids(const Subnet *subnet, uint64_t *owners)
{
    for (unsigned lid = 1; lid <= MAX_UNICAST_LID; lid++) {
        const PortRef *owner = owners[lid] ? subnet_find_port(subnet, owners[lid]) : NULL;
        if (owner && !topology_port(subnet->graph, *owner)->lid)
            claim(owners, topology_port(subnet->graph, *owner), lid);
    }
}

void lid_memory_apply(Subnet *subnet)
{
    uint64_t *owners = subnet->memory->lid_owners;
    if (!owners)
        return;
    g_autoptr(GPtrArray) ports = addressed_ports(subnet);
    for (unsigned i = 0; i < ports->len; i++) {
        TopoPort *port = ports->pdata[i];
        port->lmc = port_is_cabled(port) ? subnet->policy->routing.lmc : 0;
        if (!claim(owners, port, port->lid))
            port->lid = 0;
    }
    return_lost_lids(subnet, owners);
    unsigned next[MAX_LMC + 1] = {0}; /* by LMC: no lower run of that length is free */
    for (unsigned i = 0; i < ports->len; i++) {
        TopoPort *port = ports->pdata[i];
        while (!port->lid && next[port->lmc] <= MAX_UNICAST_LID &&
               !claim(owners, port, next[port->lmc]))
            next[port->lmc] += port_lid_count(port);
    }
}

void lid_memory_update(const Subnet *subnet)
{
    SmMemory *memory = subnet->memory;
    if (!memory->lid_owners)
        memory->lid_owners = g_new0(uint64_t, MAX_UNICAST_LID + 1);
    g_autoptr(GPtrArray) ports = addressed_ports(subnet);
    for (unsigned i = 0; i < ports->len; i++)
        note_owner(memory->lid_owners, ports->pdata[i]);
}
