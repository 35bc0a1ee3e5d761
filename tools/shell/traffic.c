/* The commands that start traffic and show how it fares. Each typed entry is a workload of its own.
 */
#include "sim/error.h"
#include "sim/units.h"
#include "tools/results/flows.h"
#include "tools/scenario/sections.h"
#include "tools/shell/commands.h"
#include "tools/shell/entry.h"
#include "tools/shell/joining.h"
#include "tools/summary/parts.h"
#include "tools/summary/workloads.h"

typedef struct {
    Document *document;
    GArray *traffic; /* of one Traffic */
    Workload *workload;
} Started;

void started_traffic_free(void *data)
{
    Started *started = data;
    workload_free(started->workload);
    g_array_unref(started->traffic);
    document_free(started->document);
    g_free(started);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Started, started_traffic_free)

/* By name, as a run's results have them. */
static json_t *all_flows(const Shell *shell)
{
    Simulation simulation = *shell->live->simulation;
    simulation.drained =
        engine_records_in_use(simulation.fabric->network->engine, POOL_PACKETS) == 0;
    json_t *flows = flows_json(&simulation);
    for (unsigned i = 0; i < shell->started->len; i++) {
        simulation.workload = ((Started *)shell->started->pdata[i])->workload;
        json_object_update_new(flows, flows_json(&simulation));
    }
    return flows;
}

static bool is_taken(const Shell *shell, const char *name)
{
    for (unsigned i = 0; i <= shell->started->len; i++) {
        const GArray *entries =
            i ? ((Started *)shell->started->pdata[i - 1])->traffic : shell->live->scenario->traffic;
        for (unsigned j = 0; j < entries->len; j++)
            if (g_strcmp0(g_array_index(entries, Traffic, j).name, name) == 0)
                return true;
    }
    return false;
}

static bool name_entry(const Shell *shell, Document *document, DocNode *entry, GError **error)
{
    for (unsigned number = shell->live->scenario->traffic->len + shell->started->len;
         !doc_find(entry, "name"); number++) {
        g_autofree char *name = g_strdup_printf("flow%u", number);
        if (!is_taken(shell, name))
            entry_put(document, entry, "name", name);
    }
    const char *name = doc_find(entry, "name")->text;
    return !is_taken(shell, name) || fail(error, "the name '%s' is taken", name);
}

/* As KEY=VALUE words, or as a scenario has it, in braces. */
static bool fill_entry(const Call *call, Document *document, DocNode *entry, GError **error)
{
    if (call->operands[0][0] != '{') {
        for (char **word = call->operands; *word; word++)
            if (!entry_assign(document, entry, *word, error))
                return false;
        return true;
    }
    const char *text = strchr(call->line, '{');
    const DocNode *map = document_parse(document, text, strlen(text), entry->place, error);
    for (unsigned i = 0; map && i < map->count; i++)
        doc_append(entry, map->children[i]);
    return map;
}

/* An entry may settle a cable, for which it is too late, and may make a multicast group before it
 * fails. So the loader works on copies. */
static bool load(Scenario *scenario, const Started *started, GError **error)
{
    size_t link_bytes = 2 * sizeof(LinkConfig) * scenario->topology->cable_count;
    g_autofree void *links = g_memdup2(scenario->links.ends, link_bytes);
    g_autoptr(GArray) groups = g_array_copy(scenario->sm.groups);
    Scenario scratch = *scenario;
    scratch.traffic = started->traffic;
    scratch.links.ends = links;
    scratch.sm.groups = groups;
    unsigned old_audiences = scenario->audiences->len, old_groups = groups->len;
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    Loader loader = {&scratch, started->document->root, warnings};
    bool loaded = load_traffic(&loader, error) && check_audiences(&loader, error) &&
                  (!link_bytes || memcmp(links, (void *)scenario->links.ends, link_bytes) == 0 ||
                   fail(error, "this entry would choose its cable, which only a scenario can"));
    print_warnings(warnings);
    if (!loaded)
        g_ptr_array_set_size(scenario->audiences, (int)old_audiences);
    for (unsigned i = old_groups; loaded && i < groups->len; i++)
        g_array_append_val(scenario->sm.groups, g_array_index(groups, Group, i));
    return loaded;
}

static bool start_traffic(Call *call, GError **error)
{
    Shell *shell = call->shell;
    Live *live = shell->live;
    DocNode *entry;
    g_autoptr(Started) started = g_new0(Started, 1);
    started->document = entry_document(call, "traffic", &entry);
    started->traffic = g_array_new(FALSE, TRUE, sizeof(Traffic));
    g_array_set_clear_func(started->traffic, (GDestroyNotify)traffic_clear);
    unsigned old_groups = live->scenario->sm.groups->len;
    if (!fill_entry(call, started->document, entry, error) ||
        !name_entry(shell, started->document, entry, error) ||
        !load(live->scenario, started, error))
        return false;
    Traffic *traffic = &g_array_index(started->traffic, Traffic, 0);
    if ((live->scenario->sm.groups->len > old_groups && !restart_masters(call, error)) ||
        (traffic->audience && !gather_audience(call, traffic->audience, error)))
        return false;
    traffic->start += live_now(live) - live->fabric->time_zero;
    uint64_t seed = random_stream(live->scenario->seed, UINT32_MAX - shell->started->len).state;
    started->workload = workload_new(started->traffic, seed, true);
    live_add_workload(live, started->workload);
    g_ptr_array_add(shell->started, g_steal_pointer(&started));
    if (!call_advance(call, live_now(live), NULL, NULL, error))
        return false;
    screen_print_line(screen_of(call->out), PLAIN, "%s %s", traffic->name,
                      management_is_ready(live->fabric->management)
                          ? "runs as time advances"
                          : "waits for the subnet to come up");
    return true;
}

static void add_flow(TextTable *table, const char *name, const json_t *flow)
{
    const char *cause = text_at(flow, "error");
    text_table_add(table, PLAIN, g_strdup(name));
    text_table_add(table, PLAIN, grouped(count_at(flow, "messages")));
    text_table_add(table, PLAIN, format_size(count_at(flow, "bytes")));
    text_table_add(table, PLAIN, rate_at(flow, "gbps"));
    text_table_add(table, PLAIN, grouped(count_at(flow, "retransmits")));
    text_table_add(table, cause ? BAD : PLAIN,
                   g_strjoin(": ", text_at(flow, "status"), cause, NULL));
}

static bool show_flows(Call *call, GError **error G_GNUC_UNUSED)
{
    static const char *const titles[] = {"Flow", "Messages", "Delivered",
                                         "Rate", "Resent",   "Status"};
    json_auto_t *flows = all_flows(call->shell);
    if (json_object_size(flows) == 0) {
        fputs("No traffic yet; try 'help traffic'.\n", call->out);
        return true;
    }
    TextTable table = text_table_headed("lrrrrl", titles);
    for (void *at = json_object_iter(flows); at; at = json_object_iter_next(flows, at))
        add_flow(&table, json_object_iter_key(at), json_object_iter_value(at));
    text_table_finish(&table, screen_of(call->out));
    print_workloads(screen_of(call->out), flows);
    return true;
}

/* Those of any entry, and for each kind of workload the one that chooses it. */
static GPtrArray *entry_keys(void)
{
    GPtrArray *keys = g_ptr_array_new();
    for (size_t i = 0; i < traffic_params.count; i++)
        g_ptr_array_add(keys, (void *)&traffic_params.params[i]);
    for (const WorkloadKind *const *kind = workload_kinds; *kind; kind++)
        g_ptr_array_add(keys, (void *)params_find((*kind)->params, (*kind)->key, NULL));
    return keys;
}

const ShellCommand traffic_commands[] = {
    {"traffic", "KEY=VALUE...", 1, ANY_NUMBER,
     "Start an entry of a scenario's traffic, as in: traffic from=h0 to=h5 size=1MiB",
     start_traffic, .keys = entry_keys},
    {"flows", "", 0, 0, "Show what the traffic has delivered so far", .run = show_flows},
    {0},
};
