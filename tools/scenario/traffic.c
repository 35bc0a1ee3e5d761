/* `traffic`: a list of flows and patterns, each with a name of its own. */
#include "models/workload/kind.h"
#include "tools/scenario/sections.h"

void name_traffic(Document *document)
{
    const DocNode *list = doc_find(document->root, "traffic");
    for (unsigned i = 0; list && i < list->count; i++) {
        DocNode *entry = list->children[i];
        if (entry->kind != DOC_MAP || doc_find(entry, "name"))
            continue;
        g_autofree char *name = g_strdup_printf("flow%u", i);
        doc_put(entry, "name", document_add(document, DOC_TEXT, name, entry->place));
    }
}

/* `earlier` maps each name so far to its entry's origin. */
static bool check_name(const Traffic *traffic, Place place, GHashTable *earlier, GError **error)
{
    if (!*traffic->name)
        return fail_in(error, place, "the name is empty");
    const char *other = g_hash_table_lookup(earlier, traffic->name);
    if (other)
        return fail_in(error, place, "the name '%s' is taken by the entry at %s", traffic->name,
                       other);
    return g_hash_table_insert(earlier, traffic->name, traffic->origin);
}

static void warn_of_futile_keys(const Loader *loader, const DocNode *entry, const Traffic *traffic)
{
    if (traffic->start > loader->scenario->until)
        warn_in(loader, key_place(loader->root, entry, "start"),
                "'%s' starts after 'until', so it never sends", traffic->name);
    if (traffic->rate > 0 && traffic->size == 0)
        warn_in(loader, key_place(loader->root, entry, "rate"),
                "'rate' counts payload, so it does not slow messages of 0 bytes");
}

/* Gives the entry the kind that one of its keys names, if any does. */
static bool find_kind(const DocNode *entry, Traffic *traffic, GError **error)
{
    for (unsigned i = 0; i < entry->count; i++) {
        const WorkloadKind *kind = workload_kind(entry->children[i]->key);
        if (kind && traffic->kind)
            return fail_in(error, entry->children[i]->key_place, "give '%s' and '%s' an entry each",
                           traffic->kind->key, kind->key);
        if (!kind)
            continue;
        traffic->kind = kind;
        traffic->config = g_malloc0(kind->config_size);
        params_init(kind->params, traffic->config);
    }
    return true;
}

static bool load_entry_keys(const DocNode *entry, Traffic *traffic, GError **error)
{
    if (!find_kind(entry, traffic, error))
        return false;
    Binding bindings[] = {{traffic->kind ? traffic->kind->params : NULL, traffic->config, 0},
                          {&traffic_params, traffic, 0}};
    bool loaded = traffic->kind ? load_keys(entry, bindings, 2, error)
                                : load_keys(entry, &bindings[1], 1, error);
    traffic->config_given = bindings[0].given;
    traffic->given = bindings[1].given;
    return loaded;
}

static bool check_kind(const Loader *loader, const DocNode *entry, Traffic *traffic, GError **error)
{
    const Scenario *scenario = loader->scenario;
    const WorkloadKind *kind = traffic->kind;
    if (kind->file_key && doc_find(entry, kind->file_key))
        traffic->file = input_path(loader, doc_find(entry, kind->file_key));
    Surroundings surroundings = {scenario->topology, scenario->names, &scenario->links,
                                 loader->warnings, scenario->traffic};
    const char *key = kind->key;
    return kind->check(traffic, &surroundings, &key, error) ||
           (key && locate_in(error, key_place(loader->root, entry, key)));
}

static bool check_end(const Loader *loader, const DocNode *entry, const Traffic *traffic,
                      GError **error)
{
    return traffic->receives > 0 || traffic->transport != TRANSPORT_RC ||
           traffic->rnr_retry != RNR_RETRY_FOR_EVER || loader->scenario->until != SIM_NEVER ||
           fail_in(error, key_place(loader->root, entry, "receives"),
                   "with no receives, 'rnr_retry: 7' tries for ever; lower it, or give 'until'");
}

static bool load_entry(const Loader *loader, const DocNode *entry, Traffic *traffic,
                       GHashTable *earlier, GError **error)
{
    if (entry->kind != DOC_MAP)
        return fail_in(error, entry->place,
                       "expected a flow here, such as {from: h0, to: h1, size: 1MiB}");
    params_init(&traffic_params, traffic);
    traffic->origin = place_text(entry->place);
    if (!load_entry_keys(entry, traffic, error) ||
        !check_name(traffic, key_place(loader->root, entry, "name"), earlier, error))
        return false;
    warn_of_futile_keys(loader, entry, traffic);
    unsigned lmc = loader->scenario->sm.routing.lmc;
    if (traffic->path >> lmc)
        return fail_in(error, key_place(loader->root, entry, "path"),
                       "there is no path %d with sm.lmc: %u; it needs %u or more",
                       (int)traffic->path, lmc, g_bit_storage(traffic->path));
    const char *key = NULL;
    if (!traffic_resolve(traffic, loader->scenario->topology, loader->scenario->names, &key, error))
        return locate_in(error, key_place(loader->root, entry, key));
    if (!check_end(loader, entry, traffic, error) ||
        (traffic->kind && !check_kind(loader, entry, traffic, error)))
        return false;
    const DocNode *partition = doc_find(entry, "partition");
    return (!partition || find_partition(loader, partition, &traffic->pkey, error)) &&
           ((traffic->pattern != PATTERN_MULTICAST && !traffic->broadcasts) ||
            load_audience(loader, entry, traffic, error));
}

bool load_traffic(const Loader *loader, GError **error)
{
    const DocNode *list = doc_find(loader->root, "traffic");
    GArray *traffic = loader->scenario->traffic;
    g_autoptr(GHashTable) earlier = g_hash_table_new(g_str_hash, g_str_equal);
    uint64_t connections = 0;
    for (unsigned i = 0; list && i < list->count; i++) {
        g_array_set_size(traffic, i + 1);
        if (!load_entry(loader, list->children[i], &g_array_index(traffic, Traffic, i), earlier,
                        error))
            return false;
        connections += traffic_connections(&g_array_index(traffic, Traffic, i));
        if (connections > MAX_CONNECTIONS)
            return fail_in(error, list->children[i]->place,
                           "this makes %" G_GUINT64_FORMAT
                           " pairs of queue pairs, and the limit is %d; name fewer 'hosts'",
                           connections, MAX_CONNECTIONS);
    }
    return true;
}
