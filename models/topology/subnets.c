#include "models/topology/subnets.h"

#include "models/topology/lids.h"
#include "models/topology/subgraph.h"
#include "sim/error.h"

static void spread_from(SubnetMap *map, PortRef first, uint32_t subnet, bool *is_entered)
{
    const Topology *topology = map->topology;
    g_autoptr(GArray) ports = g_array_new(FALSE, FALSE, sizeof(PortRef));
    g_array_append_val(ports, first);
    for (unsigned i = 0; i < ports->len; i++) {
        const TopoPort *port = topology_port(topology, g_array_index(ports, PortRef, i));
        if (!port_is_cabled(port))
            continue;
        map->by_cable[port->cable] = subnet;
        for (int end = 0; end < 2; end++) {
            uint32_t node = topology->cables[port->cable].ends[end].node;
            if (topology->nodes[node].kind != NODE_SWITCH || is_entered[node])
                continue;
            is_entered[node] = true;
            for (unsigned number = 1; number <= topology->nodes[node].port_count; number++)
                g_array_append_vals(ports, &((PortRef){node, number}), 1);
        }
    }
}

static void count_member(SubnetMap *map, SubnetEntry *entry, PortRef port)
{
    const TopoNode *node = &map->topology->nodes[port.node];
    entry->hosts += node_is_host(node);
    entry->switches += node->kind == NODE_SWITCH;
    entry->routers += node->kind == NODE_ROUTER;
    map->is_routed |= node->kind == NODE_ROUTER && port.port != node_first_cabled_port(node);
}

SubnetMap *subnet_map_new(const Topology *topology)
{
    SubnetMap *map = g_new(SubnetMap, 1);
    *map = (SubnetMap){.topology = topology, .by_cable = g_new(uint32_t, topology->cable_count)};
    for (uint32_t cable = 0; cable < topology->cable_count; cable++)
        map->by_cable[cable] = TOPO_NONE;
    g_autofree bool *is_entered = g_new0(bool, topology->node_count);
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(SubnetEntry));
    for (uint32_t node = 0; node < topology->node_count; node++) {
        for (PortRef ref = {node, 1}; ref.port <= topology->nodes[node].port_count; ref.port++) {
            const TopoPort *port = topology_port(topology, ref);
            if (!port_is_cabled(port))
                continue;
            if (map->by_cable[port->cable] == TOPO_NONE) {
                SubnetEntry entry = {.name = g_strdup_printf("subnet%u", map->count),
                                     .prefix = FIRST_SUBNET_PREFIX + map->count,
                                     .first = ref};
                g_array_append_val(entries, entry);
                spread_from(map, ref, map->count++, is_entered);
            }
            uint32_t subnet = map->by_cable[port->cable];
            if (subnet_port_of(map, subnet, node) == ref.port)
                count_member(map, &g_array_index(entries, SubnetEntry, subnet), ref);
        }
    }
    map->entries = g_array_steal(entries, NULL);
    return map;
}

void subnet_map_free(SubnetMap *map)
{
    if (!map)
        return;
    for (uint32_t subnet = 0; subnet < map->count; subnet++)
        g_free(map->entries[subnet].name);
    g_free(map->entries);
    g_free(map->by_cable);
    g_free(map);
}

uint32_t subnet_of(const SubnetMap *map, PortRef port)
{
    if (!map)
        return 0;
    const TopoNode *node = &map->topology->nodes[port.node];
    if (!port_is_cabled(&node->ports[port.port]))
        port.port = node_first_cabled_port(node);
    return port.port ? map->by_cable[node->ports[port.port].cable] : 0;
}

uint8_t subnet_port_of(const SubnetMap *map, uint32_t subnet, uint32_t node)
{
    const TopoNode *owner = &map->topology->nodes[node];
    for (unsigned number = 1; number <= owner->port_count; number++)
        if (port_is_cabled(&owner->ports[number]) &&
            map->by_cable[owner->ports[number].cable] == subnet)
            return number;
    return 0;
}

bool subnet_find(const SubnetMap *map, const Names *names, const char *name, uint32_t *subnet,
                 GError **error)
{
    for (*subnet = 0; *subnet < map->count; ++*subnet)
        if (g_ascii_strcasecmp(map->entries[*subnet].name, name) == 0)
            return true;
    g_autoptr(GArray) ports = g_array_new(FALSE, FALSE, sizeof(PortRef));
    if (!names_match_ports(names, name, ports, error))
        return false;
    *subnet = subnet_of(map, g_array_index(ports, PortRef, 0));
    for (unsigned i = 1; i < ports->len; i++)
        if (subnet_of(map, g_array_index(ports, PortRef, i)) != *subnet)
            return fail(error, "'%s' is in several subnets; name one port, or another node", name);
    return true;
}

uint32_t subnet_with_prefix(const SubnetMap *map, uint64_t prefix)
{
    uint32_t subnet = 0;
    while (subnet < map->count && map->entries[subnet].prefix != prefix)
        subnet++;
    return subnet;
}

/* Returns whether that reached a new subnet. */
static bool step_across(const SubnetMap *map, const TopoNode *router, uint32_t step,
                        uint32_t *steps)
{
    bool is_reached = false, leads_on = false;
    for (const TopoPort *port = router->ports; port <= router->ports + router->port_count; port++)
        is_reached |= port_is_cabled(port) && steps[map->by_cable[port->cable]] == step;
    for (const TopoPort *port = router->ports; port <= router->ports + router->port_count; port++) {
        if (is_reached && port_is_cabled(port) && steps[map->by_cable[port->cable]] == TOPO_NONE) {
            steps[map->by_cable[port->cable]] = step + 1;
            leads_on = true;
        }
    }
    return leads_on;
}

uint32_t *subnet_steps_from(const SubnetMap *map, uint32_t start)
{
    uint32_t *steps = g_new(uint32_t, map->count);
    for (uint32_t subnet = 0; subnet < map->count; subnet++)
        steps[subnet] = subnet == start ? 0 : TOPO_NONE;
    bool goes_on = true;
    for (uint32_t step = 0; goes_on; step++) {
        goes_on = false;
        for (uint32_t node = 0; node < map->topology->node_count; node++)
            if (map->topology->nodes[node].kind == NODE_ROUTER)
                goes_on |= step_across(map, &map->topology->nodes[node], step, steps);
    }
    return steps;
}

static uint32_t find_leader(const uint32_t *leaders, uint32_t subnet)
{
    while (leaders[subnet] != subnet)
        subnet = leaders[subnet];
    return subnet;
}

bool subnets_form_ring(const SubnetMap *map)
{
    g_autofree uint32_t *leaders = g_new(uint32_t, map->count);
    for (uint32_t subnet = 0; subnet < map->count; subnet++)
        leaders[subnet] = subnet;
    for (uint32_t id = 0; id < map->topology->node_count; id++) {
        const TopoNode *node = &map->topology->nodes[id];
        PortRef first = {id, node_first_cabled_port(node)};
        for (unsigned number = first.port + 1;
             node->kind == NODE_ROUTER && number <= node->port_count; number++) {
            if (!port_is_cabled(&node->ports[number]))
                continue;
            uint32_t near = find_leader(leaders, subnet_of(map, first));
            uint32_t far = find_leader(leaders, subnet_of(map, (PortRef){id, number}));
            if (near == far)
                return true;
            leaders[far] = near;
        }
    }
    return false;
}

Topology *subnet_topology(const SubnetMap *map, uint32_t subnet)
{
    g_autofree bool *is_outside = g_new(bool, map->topology->cable_count);
    for (uint32_t cable = 0; cable < map->topology->cable_count; cable++)
        is_outside[cable] = map->by_cable[cable] != subnet;
    return topology_without_cables(map->topology, is_outside);
}

static void copy_lids(const SubnetMap *map, uint32_t subnet, const TopoNode *copy)
{
    for (uint32_t node = 0; node < map->topology->node_count; node++) {
        if (!subnet_port_of(map, subnet, node))
            continue;
        for (PortRef ref = {node, 0}; ref.port <= copy->port_count; ref.port++)
            if (subnet_of(map, ref) == subnet)
                topology_port(map->topology, ref)->lid = copy->ports[ref.port].lid;
        copy++;
    }
}

bool subnets_assign_lids(Topology *topology, GError **error)
{
    g_autoptr(SubnetMap) map = subnet_map_new(topology);
    if (!map->is_routed)
        return topology_assign_lid_ranges(topology, 0, error);
    for (uint32_t subnet = 0; subnet < map->count; subnet++) {
        g_autoptr(Topology) part = subnet_topology(map, subnet);
        if (!topology_assign_lid_ranges(part, 0, error))
            return false;
        copy_lids(map, subnet, part->nodes);
    }
    return true;
}
