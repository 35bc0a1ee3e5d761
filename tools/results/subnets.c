#include "tools/results/subnets.h"

#include "tools/results/fabric.h"
#include "tools/results/flows.h"

static const char *master_of(const Simulation *simulation, uint32_t subnet)
{
    const Scenario *scenario = simulation->scenario;
    for (size_t i = 0; i < scenario->sm.seat_count; i++) {
        PortRef seat = scenario->sm.seats[i].port;
        if (subnet_of(scenario->sm.subnets, seat) == subnet &&
            management_state(simulation->fabric->management, seat.node) == SM_MASTER)
            return node_name(scenario->names, seat.node);
    }
    return NULL;
}

static json_t *subnet_json(const Simulation *simulation, uint32_t index)
{
    const SubnetEntry *entry = &simulation->scenario->sm.subnets->entries[index];
    const SubnetState *state = gateways_subnet(simulation->fabric->gateways, index);
    const SweepReport *first = &state->bring_up;
    g_autofree char *prefix = prefix_format(entry->prefix);
    json_t *json = subnet_size_json(entry);
    json_object_update_new(
        json, json_pack("{ss ss? ss? so ss?}", "prefix", prefix, "manager",
                        master_of(simulation, index), "routing", first->engine, "up_ns",
                        state->managers->len ? nanoseconds_json(first->ended - first->noticed)
                                             : json_null(),
                        "error", state->last_sweep.error));
    return json;
}

json_t *subnets_json(const Simulation *simulation)
{
    const SubnetMap *map = simulation->scenario->sm.subnets;
    json_t *subnets = map ? json_object() : NULL;
    for (uint32_t index = 0; map && index < map->count; index++)
        json_object_set_new(subnets, map->entries[index].name, subnet_json(simulation, index));
    return subnets;
}

static json_t *router_json(const SubnetMap *map, const RouterState *router)
{
    json_t *subnets = json_array();
    for (uint32_t index = 0; index < map->count; index++)
        if (subnet_port_of(map, index, router->node->id))
            json_array_append_new(subnets, json_string(map->entries[index].name));
    return json_pack("{so sI sI sI}", "subnets", subnets, "forwarded",
                     (json_int_t)router->forwarded, "hop_limit_expired",
                     (json_int_t)router->expired, "no_route", (json_int_t)router->unroutable);
}

json_t *routers_json(const Simulation *simulation)
{
    const Routers *routers = simulation->fabric->network->routers;
    json_t *json = routers ? json_object() : NULL;
    for (unsigned i = 0; routers && i < routers->all->len; i++) {
        const RouterState *router = routers->all->pdata[i];
        json_object_set_new(json, node_name(simulation->scenario->names, router->node->id),
                            router_json(routers->map, router));
    }
    return json;
}
