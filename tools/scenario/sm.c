/* `sm` and `managers`: where the subnet managers run, and how they route. */
#include "models/routing/table_file.h"
#include "models/topology/lids.h"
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

bool add_manager_seat(Scenario *scenario, ManagerSeat seat, GError **error)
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

bool find_manager_port(const Scenario *scenario, const char *name, PortRef *port, GError **error)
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

static bool place_managers(const Loader *loader, const DocNode *section, GError **error)
{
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

/* An engine's layer n is SL n, which needs a VL n of its own on every link. */
static unsigned layers_available(const Scenario *scenario)
{
    unsigned vls = MIN(scenario->links.vls, scenario->sm.config.max_vls), layers = 1;
    for (uint32_t end = 0; end < 2 * scenario->topology->cable_count; end++)
        vls = MIN(vls, scenario->links.ends[end].vls);
    while (layers < vls && scenario->sm.qos.sl2vl[layers] == layers &&
           scenario->sm.qos.sl2vl[0] == 0 && qos_serves_vl(&scenario->sm.qos, layers))
        layers++;
    return layers;
}

static bool load_tables(const Loader *loader, const DocNode *name, GError **error)
{
    Scenario *scenario = loader->scenario;
    RoutingRequest *routing = &scenario->sm.routing;
    g_autoptr(TableFile) file = table_file_load(input_path(loader, name), loader->warnings, error);
    if (!file)
        return false;
    routing->lmc = MAX(routing->lmc, table_file_lmc(file));
    if (!topology_assign_lid_ranges(scenario->topology, routing->lmc, error))
        return false;
    scenario->tables = table_file_routes(file, scenario->topology, loader->warnings, error);
    routing->imported = scenario->tables;
    routing->imported_for = scenario->topology;
    return scenario->tables;
}

static bool load_routing(const Loader *loader, const DocNode *section, GError **error)
{
    Scenario *scenario = loader->scenario;
    const SmConfig *config = &scenario->sm.config;
    scenario->sm.routing =
        (RoutingRequest){.lmc = config->lmc, .data_vls = layers_available(scenario)};
    const DocNode *tables = doc_find(section, "lfts");
    if (tables && doc_find(section, "routing"))
        return fail_in(error, tables->key_place, "give 'routing' or 'lfts', not both");
    if (tables && scenario->sm.subnets && scenario->sm.subnets->count > 1)
        return fail_in(error, tables->key_place,
                       "'lfts' holds the tables of one subnet, and the fabric has %u",
                       scenario->sm.subnets->count);
    if (tables)
        return load_tables(loader, tables, error) || locate_in(error, tables->place);
    g_autofree char *engines = config->routing ? g_strjoinv(",", config->routing) : g_strdup("");
    if (engine_list_parse(engines, &scenario->sm.routing.engines, error))
        return true;
    g_prefix_error(error, "routing: ");
    return locate_in(error, key_place(loader->root, section, "routing"));
}

bool load_manager(const Loader *loader, GError **error)
{
    Scenario *scenario = loader->scenario;
    const DocNode *section = doc_find(loader->root, "sm");
    scenario->sm_origin = place_text(key_place(loader->root, section, "routing"));
    SmConfig *config = &scenario->sm.config;
    if (!load_section(loader, "sm", &sm_params, config, error))
        return false;
    if (!doc_find(section, "leaf_hoq_lifetime"))
        config->leaf_hoq_lifetime = config->hoq_lifetime;
    if (!doc_find(section, "leaf_vl_stall_count"))
        config->leaf_vl_stall_count = config->vl_stall_count;
    return load_subnets(loader, error) && place_managers(loader, section, error) &&
           (!scenario->sm.subnets || place_subnet_managers(loader, error)) &&
           load_routing(loader, section, error);
}
