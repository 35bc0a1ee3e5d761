#include "tools/scenario/subnets.h"

#include "sim/error.h"

bool says_none(const DocNode *name)
{
    return name && name->text && g_ascii_strcasecmp(name->text, "none") == 0;
}

bool find_subnet(const Loader *loader, const DocNode *entry, uint32_t *subnet, GError **error)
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

bool has_coupling_links(const Loader *loader)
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
