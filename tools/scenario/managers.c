/* Where the subnet managers run: `sm.node`, `managers`, those of `subnets`, and the defaults. */
#include "sim/error.h"
#include "tools/scenario/subnets.h"

/* Each manager discovers the whole fabric, and keeps what it has learnt. */
enum { MOST_MANAGERS = 64 };

const ManagerSeat *manager_seat_in(const Scenario *scenario, uint32_t node)
{
    for (size_t i = 0; i < scenario->sm.seat_count; i++)
        if (scenario->sm.seats[i].port.node == node)
            return &scenario->sm.seats[i];
    return NULL;
}

static bool add_manager_seat(Scenario *scenario, ManagerSeat seat, GError **error)
{
    if (manager_seat_in(scenario, seat.port.node))
        return fail(error, "'%s' has a manager already, and a node runs only one",
                    node_name(scenario->names, seat.port.node));
    if (scenario->sm.seat_count == MOST_MANAGERS)
        return fail(error, "a fabric has at most %d managers", MOST_MANAGERS);
    g_array_append_val(scenario->manager_seats, seat);
    scenario->sm.seats = (const ManagerSeat *)scenario->manager_seats->data;
    scenario->sm.seat_count++;
    return true;
}

/* A router between two others may have to run a manager itself. */
static bool find_router_port(const Scenario *scenario, const char *name, PortRef *port)
{
    g_autoptr(GArray) ports = g_array_new(FALSE, FALSE, sizeof(PortRef));
    if (!scenario->sm.subnets || !names_match_ports(scenario->names, name, ports, NULL))
        return false;
    *port = g_array_index(ports, PortRef, 0);
    return scenario->topology->nodes[port->node].kind == NODE_ROUTER;
}

static bool find_manager_port(const Scenario *scenario, const char *name, PortRef *port,
                              GError **error)
{
    port->port = 0;
    bool on_switch = names_find_node(scenario->names, name, &port->node, NULL) &&
                     scenario->topology->nodes[port->node].kind == NODE_SWITCH;
    return on_switch || find_router_port(scenario, name, port) ||
           names_find_host(scenario->names, name, port, error);
}

static bool place_lone_manager(Scenario *scenario, GError **error)
{
    const char *name = scenario->sm.config.node;
    ManagerSeat seat = {.priority = scenario->sm.config.priority, .running = true};
    if (name ? g_ascii_strcasecmp(name, "none") == 0 : scenario->sm.subnets != NULL)
        return true;
    if (name)
        return find_manager_port(scenario, name, &seat.port, error) &&
               add_manager_seat(scenario, seat, error);
    g_autoptr(GArray) hosts = topology_hosts(scenario->topology);
    if (hosts->len == 0)
        return fail(error, "no cabled host can run the subnet manager; name a switch, as in "
                           "'sm: {node: sw0}'");
    seat.port = g_array_index(hosts, PortRef, 0);
    return add_manager_seat(scenario, seat, error);
}

static bool place_listed_manager(const Loader *loader, const DocNode *entry, ManagerConfig *config,
                                 GError **error)
{
    if (!load_keys(entry, &(Binding){&manager_params, config, 0}, 1, error))
        return false;
    if (!config->node)
        return fail_in(error, entry->place, "a manager needs 'node', such as 'node: h0'");
    ManagerSeat seat = {.priority = config->priority, .running = config->running};
    return (find_manager_port(loader->scenario, config->node, &seat.port, error) &&
            add_manager_seat(loader->scenario, seat, error)) ||
           locate_in(error, key_place(loader->root, entry, "node"));
}

static bool place_stated_managers(const Loader *loader, GError **error)
{
    const DocNode *section = doc_find(loader->root, "sm");
    const DocNode *list = doc_find(loader->root, "managers");
    Place lone = key_place(loader->root, section, "node");
    if (!list)
        return place_lone_manager(loader->scenario, error) || locate_in(error, lone);
    if (loader->scenario->sm.config.node)
        return fail_in(error, lone, "give 'sm.node' or 'managers', not both");
    bool placed = true;
    for (unsigned i = 0; placed && i < list->count; i++) {
        ManagerConfig config;
        params_init(&manager_params, &config);
        config.priority = loader->scenario->sm.config.priority;
        placed = place_listed_manager(loader, list->children[i], &config, error);
        params_clear(&manager_params, &config);
    }
    return placed;
}

static bool place_named_manager(const Loader *loader, const DocNode *name, uint32_t subnet,
                                GError **error)
{
    Scenario *scenario = loader->scenario;
    const SubnetMap *map = scenario->sm.subnets;
    ManagerSeat seat = {.priority = scenario->sm.config.priority, .running = true};
    if (!find_manager_port(scenario, name->text, &seat.port, error))
        return false;
    if (subnet_of(map, seat.port) != subnet)
        return fail(error, "'%s' is in %s, not in %s", name->text,
                    map->entries[subnet_of(map, seat.port)].name, map->entries[subnet].name);
    return add_manager_seat(scenario, seat, error);
}

/* The other end of a default manager's subnet, if that is one cable; else NULL. */
static const PortRef *other_seat(const Scenario *scenario, const ManagerSeat *seat,
                                 size_t first_default)
{
    const SubnetMap *map = scenario->sm.subnets;
    return seat < scenario->sm.seats + first_default ||
                   map->entries[subnet_of(map, seat->port)].switches > 0
               ? NULL
               : &topology_port(scenario->topology, seat->port)->peer;
}

/* Moves the node's manager across its cable, and any that it finds there across the next. */
static bool vacate(Scenario *scenario, uint32_t node, size_t first_default)
{
    g_autoptr(GPtrArray) chain = g_ptr_array_new();
    for (const ManagerSeat *seat; (seat = manager_seat_in(scenario, node));) {
        const PortRef *other = other_seat(scenario, seat, first_default);
        if (!other || chain->len == scenario->sm.seat_count)
            return false;
        g_ptr_array_add(chain, (void *)seat);
        node = other->node;
    }
    for (unsigned i = 0; i < chain->len; i++) {
        ManagerSeat *seat = chain->pdata[i];
        seat->port = *other_seat(scenario, seat, first_default);
    }
    return true;
}

/* The first host that runs no manager yet, or else a switch, or else a router. Only the seats from
 * `first_movable` on may make way. */
static bool find_seat(Scenario *scenario, uint32_t subnet, size_t first_movable, PortRef *seat)
{
    const SubnetMap *map = scenario->sm.subnets;
    for (NodeKind kind = NODE_CA; kind <= NODE_ROUTER; kind++) {
        for (uint32_t id = 0; id < scenario->topology->node_count; id++) {
            const TopoNode *node = &scenario->topology->nodes[id];
            uint8_t port = node->kind == kind ? subnet_port_of(map, subnet, id) : 0;
            *seat = (PortRef){id, kind == NODE_SWITCH ? 0 : port};
            if (port && !node_is_aggregation_node(node) && vacate(scenario, id, first_movable))
                return true;
        }
    }
    return false;
}

static bool place_default_manager(const Loader *loader, uint32_t subnet, size_t first_default,
                                  GError **error)
{
    Scenario *scenario = loader->scenario;
    ManagerSeat seat = {.priority = scenario->sm.config.priority, .running = true};
    if (find_seat(scenario, subnet, scenario->sm.seat_count, &seat.port) ||
        find_seat(scenario, subnet, first_default, &seat.port))
        return add_manager_seat(scenario, seat, error);
    PortRef first = scenario->sm.subnets->entries[subnet].first;
    g_autofree char *port = port_name(scenario->names, first);
    return fail(
        error, "each node in the subnet of %s runs another's manager, and a node runs only one; %s",
        port,
        has_coupling_links(loader) ? "move one end of this cable to a further adapter"
                                   : "put a switch in it");
}

/* A subnet that is one cable has only two nodes to choose from, so it chooses first. */
static bool place_default_managers(const Loader *loader, const bool *is_settled, GError **error)
{
    const Scenario *scenario = loader->scenario;
    const SubnetMap *map = scenario->sm.subnets;
    size_t first_default = scenario->sm.seat_count;
    for (int has_switch = 0; has_switch < 2; has_switch++)
        for (uint32_t subnet = 0; subnet < map->count; subnet++)
            if (!is_settled[subnet] && (map->entries[subnet].switches > 0) == has_switch &&
                !place_default_manager(loader, subnet, first_default, error))
                return false;
    return true;
}

/* Those that `subnets` names, and then one for each subnet that still has none. */
static bool place_subnet_managers(const Loader *loader, GError **error)
{
    Scenario *scenario = loader->scenario;
    const SubnetMap *map = scenario->sm.subnets;
    const DocNode *list = doc_find(loader->root, "subnets");
    bool is_settled[MOST_SUBNETS] = {false};
    for (unsigned i = 0; list && i < list->count; i++) {
        const DocNode *name = doc_find(list->children[i], "manager");
        uint32_t subnet = 0;
        if (!find_subnet(loader, list->children[i], &subnet, error))
            return false;
        is_settled[subnet] = name;
        if (name && !says_none(name) && !place_named_manager(loader, name, subnet, error))
            return locate_in(error, name->place);
    }
    const DocNode *managers = doc_find(loader->root, "managers");
    if (says_none(doc_find(doc_find(loader->root, "sm"), "node")) || (managers && !managers->count))
        return true;
    for (size_t i = 0; i < scenario->sm.seat_count; i++)
        is_settled[subnet_of(map, scenario->sm.seats[i].port)] = true;
    return place_default_managers(loader, is_settled, error) ||
           locate_in(error, key_place(loader->root, loader->root, "topology"));
}

bool place_managers(const Loader *loader, GError **error)
{
    return place_stated_managers(loader, error) &&
           (!loader->scenario->sm.subnets || place_subnet_managers(loader, error));
}

static bool match_manager(Scenario *scenario, const char *name, bool may_be_new, GArray *ports,
                          GError **error)
{
    PortRef port;
    if (!find_manager_port(scenario, name, &port, error))
        return false;
    g_array_append_val(ports, port);
    if (manager_seat_in(scenario, port.node))
        return true;
    return may_be_new
               ? add_manager_seat(
                     scenario,
                     (ManagerSeat){.port = port, .priority = scenario->sm.config.priority}, error)
               : fail(error, "no subnet manager runs on '%s'", name);
}

bool match_managers(const Loader *loader, const DocNode *nodes, bool may_be_new, GArray *ports,
                    GError **error)
{
    if (nodes->kind == DOC_TEXT)
        return match_manager(loader->scenario, nodes->text, may_be_new, ports, error) ||
               locate_in(error, nodes->place);
    for (unsigned i = 0; i < nodes->count; i++)
        if (!match_managers(loader, nodes->children[i], may_be_new, ports, error))
            return false;
    return nodes->count || fail_in(error, nodes->place, "the list of nodes is empty");
}
