#include "tools/scenario/keys.h"

#include <string.h>

#include "models/workload/collectives/aggregation.h"
#include "sim/error.h"
#include "tools/scenario/hosts.h"

static const Param for_top[] = {
    {"version", PARAM_COUNT, offsetof(TopKeys, version), "1",
     .help = "Version of the scenario language. The only one is 1."},
    {"topology", PARAM_TEXT, offsetof(TopKeys, topology),
     .help = "A generator, a path from the scenario's folder, or DOT text. Required."},
    {"aggregation", PARAM_CHOICE, offsetof(TopKeys, aggregation), "stated",
     .choices = aggregation_names,
     .help =
         "Aggregation nodes, for `algorithm: sharp`: those that the topology states, one behind "
         "a single port of each switch, or one with an internal port for each cable."},
    {"seed", PARAM_COUNT, offsetof(TopKeys, seed), "1", .help = "Seed of every random choice."},
    {"until", PARAM_TIME, offsetof(TopKeys, until), .max = "1000h",
     .help = "When to stop, counted from the moment the subnet is up. Without it, the run ends "
             "with its traffic."},
    {"explain", PARAM_FLAG, offsetof(TopKeys, explain), "false",
     .help = "Split each flow's latency into its parts, as `--explain` does."},
    {"expect", PARAM_LIST, offsetof(TopKeys, expect), .help = "Checks on the results."},
};

static const Param for_overrides[] = {
    {"ports", PARAM_LIST, offsetof(OverrideKeys, ports),
     .help = "The ports to change, such as `leaf0:3` or `spine*:[1-4]`. Required."},
    {"input_port", PARAM_COUNT, offsetof(OverrideKeys, input_port), .max = "254",
     .help = "Applies `sl2vl` only to packets that enter the switch by this port."},
};

const ParamGroup top_params = {for_top, G_N_ELEMENTS(for_top)};
const ParamGroup override_params = {for_overrides, G_N_ELEMENTS(for_overrides)};

const Section scenario_sections[] = {
    {"links", &link_params,
     .help = "Defaults for every link. What the topology states wins over them."},
    {"overrides", &override_params,
     .help = "A list of changes to some ports. An entry also takes any key of `links` and `qos`, "
             "and wins over those sections, the topology and earlier entries.",
     .is_list = true, .also = {&link_params, &qos_params}},
    {"switches", &switch_params, .help = "Every switch."},
    {"hosts", &host_params, .help = "Every host."},
    {"host_overrides", &host_choice_params,
     .help = "A list of changes to some hosts. An entry also takes any key of `hosts`, and wins "
             "over that section and earlier entries.",
     .is_list = true, .also = {&host_params}},
    {"storage", &storage_params,
     .help = "A list of target channel adapters. Each of an entry's `hosts` gets storage of its "
             "own; by default, each `type=tca` of the topology.",
     .is_list = true, .also = {&host_choice_params}},
    {"sm", &sm_params, .help = "What all subnet managers do, and where a lone one runs."},
    {"managers", &manager_params, .help = "A list of subnet managers, in place of `sm.node`.",
     .is_list = true},
    {"subnets", &subnet_params,
     .help =
         "A list of subnets whose name, prefix or manager is not the default. Routers part them.",
     .is_list = true},
    {"routers", &router_params, .help = "Every router."},
    {"qos", &qos_params, .help = "SL-to-VL maps and VL arbitration, in OpenSM's notation."},
    {"adaptive_routing", &adaptive_params,
     .help = "With this section, even an empty one, switches choose among equal paths."},
    {"congestion_control", &cc_params,
     .help = "With this section, even an empty one, switches mark packets and their senders slow "
             "down."},
    {"partitions", &partition_params,
     .help = "A list of partitions. With any, hosts are only limited members of the default one, "
             "unless an entry says otherwise.",
     .is_list = true},
    {"groups", &group_params, .help = "A list of multicast groups.", .is_list = true},
    {"traffic", &traffic_params, .help = "A list of flows and patterns of flows.", .is_list = true},
    {"events", &event_params, .help = "A list of things done to the fabric during the run.",
     .is_list = true},
    {"capture", &capture_params, .help = "What `--pcap` and `--trace` record."},
    {0},
};

Place key_place(const DocNode *root, const DocNode *map, const char *key)
{
    const DocNode *node = key ? doc_find(map, key) : NULL;
    return node ? node->key_place : map ? map->place : root->place;
}

char *place_text(Place place)
{
    return place.line ? g_strdup_printf("%s:%d", place.source, place.line) : g_strdup(place.source);
}

static bool check_single(const Param *param, const DocNode *node, GError **error)
{
    static const char *const faults[] = {
        [DOC_EMPTY] = "has no value",
        [DOC_LIST] = "takes a single value here, not a list",
        [DOC_MAP] = "takes a single value here; quote one that holds ': ' or starts with '{'",
    };
    return node->kind == DOC_TEXT ||
           fail_in(error, node->place, "'%s' %s", param->name, faults[node->kind]);
}

static bool load_list(const Param *param, void *settings, const DocNode *list, GError **error)
{
    g_autofree const char **items = g_new0(const char *, list->count + 1);
    for (unsigned i = 0; i < list->count; i++) {
        if (!check_single(param, list->children[i], error))
            return false;
        items[i] = list->children[i]->text;
    }
    param_set_list(param, settings, items);
    return true;
}

static bool load_value(const Param *param, void *settings, const DocNode *node, GError **error)
{
    if (param->type == PARAM_LIST && node->kind == DOC_LIST)
        return load_list(param, settings, node, error);
    if (!check_single(param, node, error))
        return false;
    if (param->type == PARAM_LIST)
        param_set_list(param, settings, NULL);
    if (param_set(param, settings, node->text, error))
        return true;
    g_prefix_error(error, "%s: ", param->name);
    return locate_in(error, node->place);
}

/* Tells the usual slips from a misspelling: a missing space or quote, and a wrong indent. */
static bool fail_unknown_key(const DocNode *node, const char *const *known, GError **error)
{
    if (node->kind == DOC_EMPTY && strpbrk(node->key, ":=0123456789"))
        return fail_in(error, node->key_place,
                       "unknown key '%s'; write 'key: value' with a space, and quote a value that "
                       "holds a comma",
                       node->key);
    for (const Section *section = scenario_sections; section->name; section++)
        if (params_find(section->group, node->key, NULL))
            return fail_in(error, node->key_place, "unknown key '%s' here; it belongs under '%s'",
                           node->key, section->name);
    g_autofree char *hint = suggest(node->key, known);
    if (*hint)
        return fail_in(error, node->key_place, "unknown key '%s'%s", node->key, hint);
    g_autofree char *list = g_strjoinv(", ", (char **)known);
    return fail_in(error, node->key_place, "unknown key '%s'; the keys here are %s", node->key,
                   list);
}

static bool load_key(const DocNode *node, Binding *bindings, size_t count, GError **error)
{
    for (Binding *binding = bindings; binding < bindings + count; binding++) {
        const Param *param = params_find(binding->group, node->key, NULL);
        if (param) {
            binding->given |= (ParamMask)1 << (param - binding->group->params);
            return load_value(param, binding->settings, node, error);
        }
    }
    return true;
}

/* `sections` are further keys that `map` may hold, and that are left to the caller. */
static bool load_map(const DocNode *map, Binding *bindings, size_t count, const Section *sections,
                     GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < bindings[i].group->count; j++)
            g_ptr_array_add(names, (char *)bindings[i].group->params[j].name);
    for (; sections && sections->name; sections++)
        g_ptr_array_add(names, (char *)sections->name);
    g_ptr_array_add(names, NULL);
    const char *const *known = (const char *const *)names->pdata;
    if (map->kind == DOC_TEXT || map->kind == DOC_LIST)
        return fail_in(error, map->place, "expected keys with values here, such as '%s: ...'",
                       known[0]);
    for (unsigned i = 0; i < map->count; i++) {
        int index;
        if (!find_word(map->children[i]->key, known, "key", &index, NULL))
            return fail_unknown_key(map->children[i], known, error);
        if (!load_key(map->children[i], bindings, count, error))
            return false;
    }
    return true;
}

bool load_keys(const DocNode *map, Binding *bindings, size_t count, GError **error)
{
    return !map || load_map(map, bindings, count, NULL, error);
}

bool load_top_keys(const DocNode *root, Binding *binding, GError **error)
{
    return load_map(root, binding, 1, scenario_sections, error);
}
