#include "tools/results/blame.h"

#include "sim/units.h"
#include "tools/results/cables.h"

static SimTime came_up_at(const Simulation *simulation, uint32_t subnet)
{
    const SubnetState *state = gateways_subnet(simulation->fabric->gateways, subnet);
    return state->managers->len ? state->bring_up.ended : SIM_NEVER;
}

/* Of the subnets on the shortest ways between two, the last to come up. TOPO_NONE if no way leads
 * there. */
static uint32_t latest_between(const Simulation *simulation, uint32_t near, uint32_t far)
{
    const SubnetMap *map = simulation->scenario->sm.subnets;
    g_autofree uint32_t *steps = subnet_steps_from(map, near);
    g_autofree uint32_t *steps_back = subnet_steps_from(map, far);
    if (steps[far] == TOPO_NONE)
        return TOPO_NONE;
    uint32_t latest = near;
    for (uint32_t index = 0; index < map->count; index++)
        if (steps[index] != TOPO_NONE && steps[index] + steps_back[index] == steps[far] &&
            came_up_at(simulation, index) > came_up_at(simulation, latest))
            latest = index;
    return latest;
}

/* NULL if the subnets are not at fault. */
static char *blame_subnets(const Simulation *simulation, PortRef from, PortRef to)
{
    const SubnetMap *map = simulation->scenario->sm.subnets;
    if (!map || !from.port)
        return NULL;
    uint32_t near = subnet_of(map, from), far = subnet_of(map, to);
    uint32_t latest = latest_between(simulation, near, far);
    if (latest == TOPO_NONE)
        return g_strdup_printf("; no router joins %s and %s", map->entries[near].name,
                               map->entries[far].name);
    if (came_up_at(simulation, latest) == SIM_NEVER)
        return g_strdup_printf("; no manager has brought %s up", map->entries[latest].name);
    return NULL;
}

/* A guess, for when nothing else is to blame. */
static char *blame_late_subnet(const Simulation *simulation, PortRef from, PortRef to)
{
    const SubnetMap *map = simulation->scenario->sm.subnets;
    if (!map || !from.port)
        return g_strdup("");
    uint32_t latest = latest_between(simulation, subnet_of(map, from), subnet_of(map, to));
    SimTime delay = came_up_at(simulation, latest) - simulation->fabric->time_zero;
    if (delay <= 0)
        return g_strdup("");
    g_autofree char *time = format_time(delay);
    return g_strdup_printf("; %s came up only at %s", map->entries[latest].name, time);
}

/* Port 0 has no cable, and so also stands for no manager. */
static PortRef first_manager(const Simulation *simulation, PortRef near)
{
    const SmPolicy *policy = &simulation->scenario->sm;
    for (size_t i = 0; i < policy->seat_count; i++)
        if (subnet_of(policy->subnets, policy->seats[i].port) == subnet_of(policy->subnets, near))
            return policy->seats[i].port;
    return (PortRef){0};
}

/* The ports' own cables come first, then the manager's, then any on the edge of what it found. */
static uint32_t likeliest_down_cable(const Simulation *simulation, PortRef from, PortRef to)
{
    const Fabric *fabric = simulation->fabric;
    const PortRef suspects[] = {from, to, first_manager(simulation, from),
                                first_manager(simulation, to)};
    for (size_t i = 0; i < G_N_ELEMENTS(suspects); i++)
        if (suspects[i].port && fabric_port(fabric, suspects[i])->state == PORT_DOWN)
            return topology_port(fabric->topology, suspects[i])->cable;
    const SubnetMap *subnets = fabric->policy->subnets;
    bool crosses = subnet_of(subnets, from) != subnet_of(subnets, to);
    for (uint32_t i = 0; i < fabric->topology->cable_count; i++) {
        const PortRef *ends = fabric->topology->cables[i].ends;
        unsigned switches = 0, reached = 0;
        for (int end = 0; end < 2; end++) {
            if (fabric->topology->nodes[ends[end].node].kind == NODE_SWITCH) {
                switches++;
                reached += fabric_reached(fabric, (PortRef){ends[end].node, 0});
            }
        }
        bool is_to_router = fabric->topology->nodes[ends[0].node].kind == NODE_ROUTER ||
                            fabric->topology->nodes[ends[1].node].kind == NODE_ROUTER;
        bool is_on_edge = (switches == 2 && reached == 1) || (crosses && is_to_router);
        if (is_on_edge && fabric_port(fabric, ends[0])->state == PORT_DOWN)
            return i;
    }
    return TOPO_NONE;
}

char *blame_no_path(const Simulation *simulation, PortRef from, PortRef to)
{
    char *subnets = blame_subnets(simulation, from, to);
    if (subnets)
        return subnets;
    uint32_t index = likeliest_down_cable(simulation, from, to);
    if (index == TOPO_NONE)
        return blame_late_subnet(simulation, from, to);
    const PortRef *ends = simulation->fabric->topology->cables[index].ends;
    g_autofree char *a = port_name(simulation->scenario->names, ends[0]);
    g_autofree char *b = port_name(simulation->scenario->names, ends[1]);
    g_autofree char *why = why_cable_is_down(simulation, index);
    PortRef manager = first_manager(simulation, ends[0]);
    bool is_managers = port_ref_equal(ends[0], manager) || port_ref_equal(ends[1], manager);
    return g_strdup_printf("; the %scable from %s to %s is down: %s",
                           is_managers ? "manager's " : "", a, b, why);
}
