/* `links`, `qos`, and the `overrides` of both. The links are settled first, because the QoS tables
 * depend on the number of VLs. */
#include "tools/scenario/sections.h"

/* One entry of `overrides`. */
typedef struct {
    const DocNode *node;
    LinkOverride link;
    OverrideKeys keys;
    QosConfig qos; /* the `qos` section, with this entry's keys on top */
    ParamMask qos_given;
} Override;

static void clear_override(void *data)
{
    Override *override = data;
    g_array_unref(override->link.ports);
    params_clear(&override_params, &override->keys);
    params_clear(&qos_params, &override->qos);
}

static bool read_override(const Loader *loader, const QosConfig *qos, Override *override,
                          GError **error)
{
    override->link.ports = g_array_new(FALSE, FALSE, sizeof(PortRef));
    params_init(&link_params, &override->link.values);
    params_copy(&qos_params, &override->qos, qos, ~(ParamMask)0);
    Binding bindings[] = {
        {&override_params, &override->keys, 0},
        {&link_params, &override->link.values, 0},
        {&qos_params, &override->qos, 0},
    };
    if (!load_keys(override->node, bindings, G_N_ELEMENTS(bindings), error))
        return false;
    override->link.given = bindings[1].given;
    override->qos_given = bindings[2].given;
    const DocNode *ports = doc_find(override->node, "ports");
    const DocNode *input = doc_find(override->node, "input_port");
    if (!ports)
        return fail_in(error, override->node->place,
                       "an override needs 'ports', such as 'ports: \"leaf0:3\"'");
    if (input && !doc_find(override->node, "sl2vl"))
        return fail_in(error, input->key_place, "'input_port' goes with 'sl2vl'");
    if (!override->link.given && !override->qos_given)
        warn_in(loader, override->node->place, "this override changes nothing");
    return match_ports(loader, ports, override->link.ports, error);
}

static bool read_overrides(const Loader *loader, const QosConfig *qos, GArray *overrides,
                           GError **error)
{
    const DocNode *list = doc_find(loader->root, "overrides");
    for (unsigned i = 0; list && i < list->count; i++) {
        g_array_append_vals(overrides, &(Override){.node = list->children[i]}, 1);
        if (!read_override(loader, qos, &g_array_index(overrides, Override, i), error))
            return false;
    }
    return true;
}

static bool plan_links(const Loader *loader, const GArray *overrides, GError **error)
{
    const DocNode *section = doc_find(loader->root, "links");
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(LinkOverride));
    for (unsigned i = 0; i < overrides->len; i++)
        g_array_append_val(changes, g_array_index(overrides, Override, i).link);
    LinkSettings settings = {.overrides = changes};
    params_init(&link_params, &settings.defaults);
    Binding defaults = {&link_params, &settings.defaults, 0};
    if (!load_keys(section, &defaults, 1, error))
        return false;
    settings.given = defaults.given;
    LinkPlan *plan = &loader->scenario->links;
    LinkFault fault;
    if (!link_plan_init(plan, loader->scenario->topology, &settings, &fault, error)) {
        if (fault.override >= 0)
            section = g_array_index(overrides, Override, fault.override).node;
        return locate_in(error, key_place(loader->root, section, fault.key));
    }
    for (size_t i = 0; i < link_params.count; i++) {
        const char *key = link_params.params[i].name;
        if (plan->unused >> i & 1)
            warn_in(loader, key_place(loader->root, section, key),
                    "links.%s reaches no link, since each has its own; 'overrides' win over the "
                    "topology",
                    key);
    }
    warn_of_idle_keys(loader, section, NULL);
    for (unsigned i = 0; i < overrides->len; i++) {
        const Override *override = &g_array_index(overrides, Override, i);
        warn_of_idle_keys(loader, override->node, override->link.ports);
    }
    return true;
}

static bool parse_tables(const Loader *loader, const DocNode *node, const QosConfig *qos,
                         QosTables *tables, GError **error)
{
    const char *key = NULL;
    return qos_tables_parse(qos, loader->scenario->links.vls, tables, &key, error) ||
           locate_in(error, key_place(loader->root, node, key));
}

/* What the scenario leaves out comes from its opensm.conf, if that has QoS. */
static void fill_from_file(const Loader *loader, NodeKind kind, ParamMask overridden,
                           QosTables *tables)
{
    const FileQos *qos = loader->scenario->file_qos;
    if (!qos)
        return;
    const QosTables *file = kind == NODE_SWITCH ? &qos->switches : &qos->adapters;
    ParamMask given = overridden;
    for (size_t i = 0; i < qos_params.count; i++)
        given |=
            (ParamMask)(doc_find(doc_find(loader->root, "qos"), qos_params.params[i].name) != NULL)
            << i;
    if (!(given & params_bit(&qos_params, "sl2vl")))
        memcpy(tables->sl2vl, file->sl2vl, sizeof tables->sl2vl);
    if (!(given & params_bit(&qos_params, "vlarb_high")))
        tables->high = file->high;
    if (!(given & params_bit(&qos_params, "vlarb_low")))
        tables->low = file->low;
    if (!(given & params_bit(&qos_params, "high_limit")))
        tables->high_limit = file->high_limit;
}

/* The policy's own tables are those of switches. Adapters get theirs as overrides. */
static void add_adapter_tables(const Loader *loader)
{
    Scenario *scenario = loader->scenario;
    QosOverride change = {.sets_sl2vl = true, .sets_arbitration = true, .tables = scenario->sm.qos};
    fill_from_file(loader, NODE_CA, 0, &change.tables);
    for (uint32_t end = 0; scenario->file_qos && end < 2 * scenario->topology->cable_count; end++) {
        PortRef port = scenario->topology->cables[end / 2].ends[end % 2];
        change.node_guid = scenario->topology->nodes[port.node].guid;
        change.output_port = port.port;
        if (scenario->topology->nodes[port.node].kind != NODE_SWITCH)
            g_array_append_val(scenario->qos_overrides, change);
    }
}

static bool add_qos_override(const Loader *loader, const Override *override, GError **error)
{
    ParamMask map_bit = params_bit(&qos_params, "sl2vl");
    const DocNode *input = doc_find(override->node, "input_port");
    QosOverride change = {
        .has_input_port = input != NULL,
        .input_port = override->keys.input_port,
        .sets_sl2vl = override->qos_given & map_bit,
        .sets_arbitration = override->qos_given & ~map_bit,
    };
    if (!parse_tables(loader, override->node, &override->qos, &change.tables, error))
        return false;
    for (unsigned i = 0; i < override->link.ports->len; i++) {
        PortRef port = g_array_index(override->link.ports, PortRef, i);
        const TopoNode *node = &loader->scenario->topology->nodes[port.node];
        if (input && (node->kind != NODE_SWITCH || change.input_port > node->port_count))
            return fail_in(error, input->place, "'%s' is not a switch with a port %u",
                           node_name(loader->scenario->names, port.node), change.input_port);
        fill_from_file(loader, node->kind, override->qos_given, &change.tables);
        change.node_guid = node->guid;
        change.output_port = port.port;
        g_array_append_val(loader->scenario->qos_overrides, change);
    }
    return true;
}

static bool plan_qos(const Loader *loader, const QosConfig *qos, const GArray *overrides,
                     GError **error)
{
    SmPolicy *policy = &loader->scenario->sm;
    policy->vls = loader->scenario->links.vls;
    if (!parse_tables(loader, doc_find(loader->root, "qos"), qos, &policy->qos, error))
        return false;
    fill_from_file(loader, NODE_SWITCH, 0, &policy->qos);
    add_adapter_tables(loader);
    for (unsigned i = 0; i < overrides->len; i++) {
        const Override *override = &g_array_index(overrides, Override, i);
        if (override->qos_given && !add_qos_override(loader, override, error))
            return false;
    }
    policy->overrides = (const QosOverride *)loader->scenario->qos_overrides->data;
    policy->override_count = loader->scenario->qos_overrides->len;
    return true;
}

bool load_links(const Loader *loader, GError **error)
{
    g_autoptr(GArray) overrides = g_array_new(FALSE, FALSE, sizeof(Override));
    g_array_set_clear_func(overrides, clear_override);
    QosConfig qos;
    params_init(&qos_params, &qos);
    bool loaded =
        load_keys(doc_find(loader->root, "qos"), &(Binding){&qos_params, &qos, 0}, 1, error) &&
        read_overrides(loader, &qos, overrides, error) && plan_links(loader, overrides, error) &&
        plan_qos(loader, &qos, overrides, error);
    params_clear(&qos_params, &qos);
    return loaded;
}
