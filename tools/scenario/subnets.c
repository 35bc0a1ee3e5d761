#include "tools/scenario/subnets.h"

#include "sim/error.h"

static bool says_none(const DocNode *name)
{
    return name && name->text && g_ascii_strcasecmp(name->text, "none") == 0;
}

static bool find_subnet(const Loader *loader, const DocNode *entry, uint32_t *subnet,
                        GError **error)
{
    const SubnetMap *map = loader->scenario->sm.subnets;
    const DocNode *name = doc_find(entry, doc_find(entry, "node") ? "node" : "manager");
    if (!name || (says_none(name) && !doc_find(entry, "node")))
        return fail_in(error, entry->place,
                       "a subnet needs 'node', any host or switch in it, such as 'node: h0'");
    return subnet_find(map, loader->scenario->names, name->text, subnet, error) ||
           locate_in(error, name->place);
}

/* `entries` holds, by subnet, the entry that describes it. */
static bool load_entry(const Loader *loader, const DocNode *entry, const DocNode **entries,
                       GError **error)
{
    SubnetConfig config;
    params_init(&subnet_params, &config);
    bool is_loaded = load_keys(entry, &(Binding){&subnet_params, &config, 0}, 1, error);
    params_clear(&subnet_params, &config);
    uint32_t index = 0;
    if (!is_loaded || !find_subnet(loader, entry, &index, error))
        return false;
    if (entries[index])
        return fail_in(error, entry->place,
                       "an earlier entry is for the same subnet; only a router parts two");
    entries[index] = entry;
    SubnetEntry *subnet = &loader->scenario->sm.subnets->entries[index];
    const DocNode *name = doc_find(entry, "name"), *prefix = doc_find(entry, "prefix");
    if (name && !*name->text)
        return fail_in(error, name->place, "the name is empty");
    if (name) {
        g_free(subnet->name);
        subnet->name = g_strdup(name->text);
    }
    return !prefix || prefix_parse(prefix->text, &subnet->prefix, error) ||
           locate_in(error, prefix->place);
}

/* A default makes way for a prefix that the scenario gives. */
static void move_default_prefixes(SubnetMap *map, const DocNode *const *entries)
{
    for (uint32_t own = 0; own < map->count; own++) {
        if (doc_find(entries[own], "prefix"))
            continue;
        uint64_t prefix = map->entries[own].prefix;
        map->entries[own].prefix = 0;
        while (subnet_with_prefix(map, prefix) < map->count)
            prefix++;
        map->entries[own].prefix = prefix;
    }
}

static bool check_distinct(const SubnetMap *map, const DocNode *const *entries, GError **error)
{
    for (uint32_t own = 0; own < map->count; own++) {
        const DocNode *name = doc_find(entries[own], "name");
        for (uint32_t other = 0; other < map->count; other++) {
            if (other < own && map->entries[other].prefix == map->entries[own].prefix)
                return fail_in(error, doc_find(entries[own], "prefix")->place,
                               "%s has that prefix already", map->entries[other].name);
            if (name && other != own && g_str_equal(map->entries[other].name, name->text))
                return fail_in(error, name->place, "another subnet is called '%s'", name->text);
        }
    }
    return true;
}

/* Each coupling link is a subnet of its own. */
static bool has_coupling_links(const Loader *loader)
{
    const DocNode *list = doc_find(loader->root, "traffic");
    for (unsigned i = 0; list && i < list->count; i++)
        if (doc_find(list->children[i], "coupling"))
            return true;
    return false;
}

bool load_subnets(const Loader *loader, GError **error)
{
    SmPolicy *policy = &loader->scenario->sm;
    const DocNode *list = doc_find(loader->root, "subnets");
    const DocNode *routers = doc_find(loader->root, "routers");
    if (!load_section(loader, "routers", &router_params, &policy->routers, error))
        return false;
    g_autoptr(SubnetMap) map = subnet_map_new(loader->scenario->topology);
    if (routers && !map->is_routed)
        warn_in(loader, routers->key_place, "no router joins two subnets, so this does nothing");
    if (!map->is_routed && !(list && list->count) &&
        !(map->count > 1 && has_coupling_links(loader)))
        return true;
    if (map->count > MOST_SUBNETS)
        return fail_in(error, key_place(loader->root, loader->root, "topology"),
                       "the fabric has %u subnets, and the most is %d", map->count, MOST_SUBNETS);
    policy->subnets = g_steal_pointer(&map);
    const DocNode *entries[MOST_SUBNETS] = {NULL};
    for (unsigned i = 0; list && i < list->count; i++)
        if (!load_entry(loader, list->children[i], entries, error))
            return false;
    move_default_prefixes(policy->subnets, entries);
    return check_distinct(policy->subnets, entries, error);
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

bool place_subnet_managers(const Loader *loader, GError **error)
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

/* Fails with the start of a sentence. */
static bool check_one_subnet(const Scenario *scenario, PortRef one, PortRef other, GError **error)
{
    const SubnetMap *map = scenario->sm.subnets;
    return subnet_of(map, one) == subnet_of(map, other) ||
           fail(error, "%s is in %s and %s in %s", node_name(scenario->names, one.node),
                map->entries[subnet_of(map, one)].name, node_name(scenario->names, other.node),
                map->entries[subnet_of(map, other)].name);
}

static bool check_path_queries(const Scenario *scenario, const Traffic *traffic, GError **error)
{
    PortRef first = g_array_index(traffic->members, PortRef, 0);
    bool is_local = !traffic->to || check_one_subnet(scenario, first, traffic->target, error);
    for (unsigned i = 1; is_local && i < traffic->members->len; i++)
        is_local =
            check_one_subnet(scenario, first, g_array_index(traffic->members, PortRef, i), error);
    if (!is_local)
        g_prefix_error(error, "'ask_sa' finds paths only within a subnet, and ");
    return is_local;
}

static bool check_group(const Scenario *scenario, const Audience *audience, GError **error)
{
    for (unsigned i = 1; i < audience->hosts->len; i++) {
        if (!check_one_subnet(scenario, audience_at(audience, 0)->port,
                              audience_at(audience, i)->port, error)) {
            g_prefix_error(error, "multicast does not cross a router, and of the hosts of '%s', ",
                           audience->name);
            return false;
        }
    }
    return true;
}

/* A scenario that gives its SLs a meaning would not want them changed behind its back. */
static bool leaves_sls_alone(const Loader *loader)
{
    const GArray *traffic = loader->scenario->traffic;
    for (unsigned i = 0; i < traffic->len; i++)
        if (traffic_has(&g_array_index(traffic, Traffic, i), "sl"))
            return false;
    return !doc_find(loader->root, "qos") && !loader->scenario->file_qos;
}

static void settle_sl_raising(const Loader *loader)
{
    SmPolicy *policy = &loader->scenario->sm;
    const DocNode *key = doc_find(doc_find(loader->root, "routers"), "raise_sl");
    if (!key)
        policy->routers.raise_sl = subnets_form_ring(policy->subnets) && leaves_sls_alone(loader);
    else if (policy->routers.raise_sl && policy->routing.data_vls == 1)
        warn_in(loader, key->key_place,
                "'raise_sl' does nothing unless SL0 is on VL0, and SL1 on VL1, on every link");
}

bool check_subnet_traffic(const Loader *loader, GError **error)
{
    const Scenario *scenario = loader->scenario;
    const DocNode *list = doc_find(loader->root, "traffic");
    if (!scenario->sm.subnets)
        return true;
    settle_sl_raising(loader);
    for (unsigned i = 0; i < scenario->traffic->len; i++) {
        const Traffic *traffic = &g_array_index(scenario->traffic, Traffic, i);
        if (traffic->audience && !check_group(scenario, traffic->audience, error))
            return locate_in(error, list->children[i]->place);
        if (traffic->ask_sa && !check_path_queries(scenario, traffic, error))
            return locate_in(error, key_place(loader->root, list->children[i], "ask_sa"));
    }
    return true;
}
