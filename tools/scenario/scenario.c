#include <string.h>

#include "models/topology/load.h"
#include "models/workload/collectives/aggregation.h"
#include "sim/error.h"
#include "sim/units.h"
#include "tools/scenario/hosts.h"
#include "tools/scenario/subnets.h"

/* Comes first: the keys of another version would only mislead. */
static bool check_version(const Loader *loader, GError **error)
{
    const DocNode *node = doc_find(loader->root, "version");
    int64_t version = 0;
    if (!node || !node->text || (parse_count(node->text, &version, NULL) && version == 1))
        return true;
    return fail_in(error, node->place, "this ibfab reads version 1, not '%s'", node->text);
}

static bool load_top(const Loader *loader, GError **error)
{
    TopKeys keys;
    params_init(&top_params, &keys);
    keys.until = SIM_NEVER;
    bool loaded = load_top_keys(loader->root, &(Binding){&top_params, &keys, 0}, error);
    loader->scenario->seed = keys.seed;
    loader->scenario->until = keys.until;
    loader->scenario->explain = keys.explain;
    loader->scenario->aggregation = keys.aggregation;
    params_clear(&top_params, &keys);
    return loaded;
}

static bool load_topology(const Loader *loader, GError **error)
{
    Scenario *scenario = loader->scenario;
    const DocNode *node = doc_find(loader->root, "topology");
    if (!node)
        return fail_in(error, loader->root->place,
                       "no 'topology'; add one, such as 'topology: fat-tree:k=4'");
    bool in_file = node->place.line > 0;
    g_autofree char *directory = g_path_get_dirname(in_file ? node->place.source : "");
    TopologyOrigin origin = {g_str_equal(directory, ".") ? NULL : directory, node->place.source,
                             node->place.line};
    input_path(loader, node);
    scenario->topology = topology_load(node->text, origin, loader->warnings, error);
    if (!scenario->topology)
        return false;
    if (!add_aggregation_nodes(scenario->topology, scenario->aggregation, error))
        return locate_in(error, doc_find(loader->root, "aggregation")->place);
    scenario->names = names_new(scenario->topology);
    return true;
}

/* Lets ports["node:3"] name its node in any way, by respelling it as the results do. */
static bool respell_port(const Names *names, GPtrArray *steps, GError **error)
{
    if (!steps || steps->len < 2 || !g_str_equal(steps->pdata[0], "ports"))
        return true;
    g_autofree char *name = g_strdup(steps->pdata[1]);
    char *number = strrchr(name, ':');
    if (!number)
        return true;
    *number++ = '\0';
    uint32_t node;
    if (!names_find_node(names, name, &node, error))
        return false;
    g_free(steps->pdata[1]);
    steps->pdata[1] = g_strconcat(node_name(names, node), ":", number, NULL);
    return true;
}

static bool load_expectation(Scenario *scenario, const DocNode *line, GError **error)
{
    Expectation *expectation = expectation_parse(line->text, line->place, error);
    if (!expectation)
        return false;
    g_ptr_array_add(scenario->expectations, expectation);
    for (unsigned i = 0; i < expectation->terms->len; i++) {
        const Term *term = expectation->terms->pdata[i];
        if (!respell_port(scenario->names, term->steps, error))
            return locate_in(error, line->place);
    }
    return true;
}

static bool load_expectations(const Loader *loader, GError **error)
{
    const DocNode *lines = doc_find(loader->root, "expect");
    for (unsigned i = 0; lines && i < lines->count; i++)
        if (!load_expectation(loader->scenario, lines->children[i], error))
            return false;
    return true;
}

/* A lone entry stands for a list of one, and an empty section for a list of none. */
static void settle_list(Document *document, const char *key)
{
    DocNode *node = doc_find(document->root, key);
    if (node)
        document_make_list(document, node);
}

static void settle_lists(Document *document)
{
    for (const Section *section = scenario_sections; section->name; section++)
        if (section->is_list)
            settle_list(document, section->name);
    settle_list(document, "expect");
    name_traffic(document);
}

/* People pass a topology by mistake, which reads as bad YAML or as one long word. */
static Document *read_document(const char *path, GError **error)
{
    static const char hint[] = "a scenario is YAML, with a line such as 'topology: FILE'";
    g_autoptr(GError) cause = NULL;
    g_autoptr(Document) document = document_read(path, &cause);
    bool named_yaml = g_str_has_suffix(path, ".yaml") || g_str_has_suffix(path, ".yml");
    if (!document)
        fail(error, "%s%s%s", cause->message, named_yaml ? "" : "; ", named_yaml ? "" : hint);
    else if (document->root->kind == DOC_TEXT || document->root->kind == DOC_LIST)
        fail_in(error, document->root->place, "no keys here; %s", hint);
    else
        return g_steal_pointer(&document);
    return NULL;
}

static bool assign(Document *document, const char *const *assignments, GError **error)
{
    settle_lists(document);
    for (; assignments && *assignments; assignments++) {
        if (!document_set(document, *assignments, error))
            return false;
        settle_lists(document);
    }
    return true;
}

/* Takes the document over. */
static Scenario *load_document(Document *document, const char *const *assignments,
                               GPtrArray *warnings, GError **error)
{
    static bool (*const steps[])(const Loader *, GError **) = {
        check_version,     load_top,     load_topology,   load_opensm_file,     load_links,
        load_nodes,        load_manager, load_switching,  load_partitions,      load_groups,
        load_traffic,      load_events,  check_audiences, check_subnet_traffic, load_capture,
        load_expectations,
    };
    if (!assign(document, assignments, error)) {
        document_free(document);
        return NULL;
    }
    g_autoptr(Scenario) scenario = g_new0(Scenario, 1);
    scenario->document = document;
    scenario->traffic = g_array_new(FALSE, TRUE, sizeof(Traffic));
    g_array_set_clear_func(scenario->traffic, (GDestroyNotify)traffic_clear);
    scenario->events = g_array_new(FALSE, FALSE, sizeof(FabricEvent));
    scenario->qos_overrides = g_array_new(FALSE, FALSE, sizeof(QosOverride));
    scenario->manager_seats = g_array_new(FALSE, FALSE, sizeof(ManagerSeat));
    scenario->input_paths = g_ptr_array_new_with_free_func(g_free);
    scenario->sm.groups = g_array_new(FALSE, FALSE, sizeof(Group));
    scenario->audiences = g_ptr_array_new_with_free_func((GDestroyNotify)audience_free);
    scenario->expectations = g_ptr_array_new_with_free_func((GDestroyNotify)expectation_free);
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        if (!steps[i](&(Loader){scenario, document->root, warnings}, error))
            return NULL;
    return g_steal_pointer(&scenario);
}

Scenario *scenario_load(const char *path, const char *const *assignments, GPtrArray *warnings,
                        GError **error)
{
    Document *document = read_document(path, error);
    return document ? load_document(document, assignments, warnings, error) : NULL;
}

Scenario *scenario_of_topology(const char *topology, const char *const *assignments,
                               GPtrArray *warnings, GError **error)
{
    Document *document = document_new();
    Place command_line = {"ibfab", 0};
    document->root = document_add(document, DOC_MAP, NULL, command_line);
    doc_put(document->root, "topology", document_add(document, DOC_TEXT, topology, command_line));
    return load_document(document, assignments, warnings, error);
}

void scenario_free(Scenario *scenario)
{
    if (!scenario)
        return;
    g_ptr_array_unref(scenario->expectations);
    g_array_unref(scenario->qos_overrides);
    g_array_unref(scenario->manager_seats);
    routes_free(scenario->tables);
    g_ptr_array_unref(scenario->audiences);
    g_array_unref(scenario->sm.groups);
    subnet_map_free(scenario->sm.subnets);
    partitions_free(scenario->sm.partitions);
    g_free(scenario->file_qos);
    g_array_unref(scenario->events);
    g_array_unref(scenario->traffic);
    capture_config_clear(&scenario->capture);
    params_clear(&sm_params, &scenario->sm.config);
    host_plan_clear(&scenario->hosts);
    params_clear(&switch_params, &scenario->switches);
    link_plan_clear(&scenario->links);
    g_clear_pointer(&scenario->names, names_free);
    g_clear_pointer(&scenario->topology, topology_free);
    g_free(scenario->sm_origin);
    g_ptr_array_unref(scenario->input_paths);
    document_free(scenario->document);
    g_free(scenario);
}
