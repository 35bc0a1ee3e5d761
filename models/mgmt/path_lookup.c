#include "models/mgmt/path_lookup.h"

/* Follows the tables and lowers `mtu_code` to what each cable takes. */
static bool follow(const Subnet *subnet, PortRef at, PortRef destination, unsigned *mtu_code)
{
    const Topology *graph = subnet->graph;
    uint16_t dlid = topology_port(graph, destination)->lid;
    /* A route of more cables than there are nodes is a loop. */
    for (uint32_t cables = 0; cables <= graph->node_count; cables++) {
        const uint8_t *table = subnet->routes->tables[at.node];
        if (table)
            at.port = table[dlid];
        if (port_ref_equal(at, destination))
            return true;
        bool forwards = table ? at.port != NO_ROUTE : cables == 0;
        if (!forwards || !port_is_cabled(topology_port(graph, at)))
            return false;
        *mtu_code = MIN(*mtu_code, field_get(known_port_info(subnet, at), PORT_INFO_NEIGHBOR_MTU));
        at = topology_port(graph, at)->peer;
    }
    return false;
}

bool path_lookup(const Subnet *subnet, uint64_t source_guid, uint64_t destination_guid, Path *path)
{
    const PortRef *source = subnet_find_port(subnet, source_guid);
    const PortRef *destination = subnet_find_port(subnet, destination_guid);
    if (!source || !destination || !subnet->routes)
        return false;
    uint16_t slid = topology_port(subnet->graph, *source)->lid;
    uint16_t dlid = topology_port(subnet->graph, *destination)->lid;
    unsigned mtu_code = MIN(field_get(known_port_info(subnet, *source), PORT_INFO_MTU_CAP),
                            field_get(known_port_info(subnet, *destination), PORT_INFO_MTU_CAP));
    if (!slid || !dlid || !follow(subnet, *source, *destination, &mtu_code) ||
        !follow(subnet, *destination, *source, &mtu_code))
        return false;
    *path = (Path){.slid = slid, .dlid = dlid, .mtu = mtu_of_code(mtu_code)};
    return true;
}
