/* `events`: a list of things done to the fabric, each at its time. */
#include "tools/scenario/sections.h"

static const DocNode *targets_of(const DocNode *entry, Action action)
{
    return doc_find(entry, event_params.params[1 + action].name);
}

static bool read_change(const DocNode *entry, ParamMask *keys, GError **error)
{
    const DocNode *change = targets_of(entry, ACTION_CHANGE);
    for (size_t i = 1 + ACTION_COUNT; i < event_params.count - 1; i++) {
        const char *key = event_params.params[i].name;
        const DocNode *value = doc_find(entry, key);
        if (value && !change)
            return fail_in(error, value->key_place,
                           "'%s' goes with the ports to change, such as 'change: \"leaf0:3\"'",
                           key);
        *keys |= value ? params_bit(&link_params, key) : 0;
    }
    if (doc_find(entry, "ber") && doc_find(entry, "raw_ber"))
        return fail_in(error, entry->place,
                       "give 'ber' (after FEC) or 'raw_ber' (before it), not both");
    return !change || *keys ||
           fail_in(error, change->key_place,
                   "'change' needs 'speed', 'width', 'dead_lane', 'ber' or 'raw_ber'");
}

/* `ports` must hold all the cabled ports of each node that it touches. */
static bool check_whole_nodes(const Scenario *scenario, const DocNode *targets, const GArray *ports,
                              GError **error)
{
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < ports->len; i++)
        g_hash_table_add(named,
                         topology_port(scenario->topology, g_array_index(ports, PortRef, i)));
    for (unsigned i = 0; i < ports->len; i++) {
        uint32_t id = g_array_index(ports, PortRef, i).node;
        const TopoNode *node = &scenario->topology->nodes[id];
        for (unsigned number = 1; number <= node->port_count; number++)
            if (port_is_cabled(&node->ports[number]) &&
                !g_hash_table_contains(named, &node->ports[number]))
                return fail_in(error, targets->place,
                               "power goes by the node: name '%s' without a port, or use 'disable'",
                               node_name(scenario->names, id));
    }
    return true;
}

static bool add_action(const Loader *loader, const DocNode *targets, FabricEvent event,
                       GError **error)
{
    g_autoptr(GArray) ports = g_array_new(FALSE, FALSE, sizeof(PortRef));
    bool is_power = event.action == ACTION_POWER_OFF || event.action == ACTION_POWER_ON;
    bool starts_manager = event.action == ACTION_START_SM;
    bool matched = starts_manager || event.action == ACTION_STOP_SM
                       ? match_managers(loader, targets, starts_manager, ports, error)
                       : match_ports(loader, targets, ports, error);
    if (!matched || (is_power && !check_whole_nodes(loader->scenario, targets, ports, error)))
        return false;
    for (unsigned i = 0; i < ports->len; i++) {
        event.port = g_array_index(ports, PortRef, i);
        g_array_append_val(loader->scenario->events, event);
    }
    return true;
}

static bool add_joins_and_leaves(const Loader *loader, const DocNode *entry, FabricEvent event,
                                 GError **error)
{
    const DocNode *targets = targets_of(entry, event.action), *name = doc_find(entry, "group");
    if (!name)
        return fail_in(error, targets->key_place, "'%s' needs a 'group'", targets->key);
    Audience *audience = find_audience(loader, name, error);
    g_autoptr(GArray) ports = g_array_new(FALSE, FALSE, sizeof(PortRef));
    if (!audience || !match_hosts(loader, targets, ports, error))
        return false;
    event.audience = audience;
    for (unsigned i = 0; i < ports->len; i++) {
        event.port = g_array_index(ports, PortRef, i);
        audience_host(audience, event.port)->receives |= event.action == ACTION_JOIN;
        g_array_append_val(loader->scenario->events, event);
    }
    return true;
}

static bool add_events(const Loader *loader, const DocNode *entry, const EventConfig *config,
                       GError **error)
{
    FabricEvent event = {.at = config->at, .values = config->values};
    if (!doc_find(entry, "at"))
        return fail_in(error, entry->place, "an event needs 'at', such as 'at: 200us'");
    if (entry->count < 2)
        return fail_in(error, entry->place,
                       "this event does nothing; add 'unplug: \"leaf0:3\"' or the like");
    if (!read_change(entry, &event.keys, error))
        return false;
    if (config->group && !targets_of(entry, ACTION_JOIN) && !targets_of(entry, ACTION_LEAVE))
        return fail_in(error, key_place(loader->root, entry, "group"),
                       "'group' goes with 'join' or 'leave'");
    if (event.at > loader->scenario->until)
        warn_in(loader, entry->place, "this event comes after 'until', so it never happens");
    for (; event.action < ACTION_COUNT; event.action++) {
        const DocNode *targets = targets_of(entry, event.action);
        bool is_for_group = event.action == ACTION_JOIN || event.action == ACTION_LEAVE;
        if (targets && !(is_for_group ? add_joins_and_leaves(loader, entry, event, error)
                                      : add_action(loader, targets, event, error)))
            return false;
    }
    return true;
}

bool load_events(const Loader *loader, GError **error)
{
    const DocNode *list = doc_find(loader->root, "events");
    bool loaded = true;
    for (unsigned i = 0; loaded && list && i < list->count; i++) {
        EventConfig config = {0};
        loaded = load_keys(list->children[i], &(Binding){&event_params, &config, 0}, 1, error) &&
                 add_events(loader, list->children[i], &config, error);
        params_clear(&event_params, &config);
    }
    return loaded;
}
