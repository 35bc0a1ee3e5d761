#include "models/mgmt/path_lookup.h"

#include "models/routing/port_groups.h"
#include "models/topology/lids.h"

typedef struct {
    unsigned mtu_code;
    unsigned *mbps;
} Limits;

unsigned nominal_mbps(const uint8_t *port_info)
{
    /* By the position of the one bit that each field has set. */
    static const unsigned lanes[] = {1, 4, 8, 12, 2}, speeds[] = {2500, 5000, 10000},
                          extended_speeds[] = {14000, 25000, 50000, 100000};
    unsigned extended = field_get(port_info, PORT_INFO_EXT_SPEED_ACTIVE);
    return lanes[g_bit_storage(field_get(port_info, PORT_INFO_WIDTH_ACTIVE)) - 1] *
           (extended ? extended_speeds[g_bit_storage(extended) - 1]
                     : speeds[g_bit_storage(field_get(port_info, PORT_INFO_SPEED_ACTIVE)) - 1]);
}

static void narrow(Limits *limits, const uint8_t *port_info, Field mtu)
{
    limits->mtu_code = MIN(limits->mtu_code, field_get(port_info, mtu));
    if (limits->mbps && field_get(port_info, PORT_INFO_WIDTH_ACTIVE))
        *limits->mbps = MIN(*limits->mbps, nominal_mbps(port_info));
}

/* Follows the tables, and narrows the limits to what each cable takes. */
static bool follow(const Subnet *subnet, PortRef at, PortRef destination, uint16_t dlid,
                   Limits *limits)
{
    const Topology *graph = subnet->graph;
    narrow(limits, known_port_info(subnet, at), PORT_INFO_MTU_CAP);
    /* A route of more cables than there are nodes is a loop. */
    for (uint32_t cables = 0; cables <= graph->node_count; cables++) {
        const uint8_t *table = subnet->routes->tables[at.node];
        if (table)
            at.port = table[dlid];
        if (port_ref_equal(at, destination))
            return true;
        bool forwards = table ? at.port <= graph->nodes[at.node].port_count : cables == 0;
        if (!forwards || !port_is_cabled(topology_port(graph, at)))
            return false;
        narrow(limits, known_port_info(subnet, at), PORT_INFO_NEIGHBOR_MTU);
        at = topology_port(graph, at)->peer;
    }
    return false;
}

/* Narrows the MTU to what every way takes that the port groups allow, beyond the cable at `at`. */
static void follow_groups(const Subnet *subnet, PortRef at, uint16_t dlid, Limits *limits,
                          bool *is_visited)
{
    narrow(limits, known_port_info(subnet, at), PORT_INFO_NEIGHBOR_MTU);
    uint32_t node = topology_port(subnet->graph, at)->peer.node;
    const uint8_t *table = subnet->routes->tables[node];
    if (!table || is_visited[node])
        return;
    is_visited[node] = true;
    PortSet ports = port_group_for(subnet->routes->groups, node, dlid);
    port_set_add(&ports, table[dlid]);
    for (unsigned port; (port = port_set_take(&ports)) <= subnet->graph->nodes[node].port_count;)
        if (port_is_cabled(topology_port(subnet->graph, (PortRef){node, port})))
            follow_groups(subnet, (PortRef){node, port}, dlid, limits, is_visited);
}

static void allow_for_adaptive_routing(const Subnet *subnet, PortRef source, uint16_t dlid,
                                       Limits *limits)
{
    if (!subnet->routes->groups || subnet->policy->routing.adaptive.mode == ADAPT_NEVER ||
        limits->mtu_code <= subnet->least_mtu_code || source.port == 0)
        return;
    g_autofree bool *is_visited = g_new0(bool, subnet->graph->node_count);
    Limits of_mtu = {limits->mtu_code, NULL};
    follow_groups(subnet, source, dlid, &of_mtu, is_visited);
    limits->mtu_code = of_mtu.mtu_code;
}

static uint16_t chosen_lid(const Subnet *subnet, PortRef ref, unsigned choice)
{
    const TopoPort *port = topology_port(subnet->graph, ref);
    return port->lid ? port->lid + choice % port_lid_count(port) : 0;
}

bool path_lookup(const Subnet *subnet, PathEnd source, PathEnd destination, Path *path,
                 unsigned *mbps)
{
    const PortRef *from = subnet_find_port(subnet, source.guid);
    const PortRef *to = subnet_find_port(subnet, destination.guid);
    if (!from || !to)
        return false;
    uint16_t slid = chosen_lid(subnet, *from, source.choice);
    uint16_t dlid = chosen_lid(subnet, *to, destination.choice);
    Limits limits = {MAX_MTU_CODE, mbps};
    if (mbps)
        *mbps = UINT_MAX;
    if (!slid || !dlid || !follow(subnet, *from, *to, dlid, &limits) ||
        !follow(subnet, *to, *from, slid, &limits))
        return false;
    allow_for_adaptive_routing(subnet, *from, dlid, &limits);
    allow_for_adaptive_routing(subnet, *to, slid, &limits);
    *path = (Path){
        .slid = slid,
        .dlid = dlid,
        .mtu = mtu_of_code(limits.mtu_code),
        .sl = routes_path_sl(subnet->routes, subnet->graph, *from, dlid),
        .return_sl = routes_path_sl(subnet->routes, subnet->graph, *to, slid),
    };
    return true;
}
