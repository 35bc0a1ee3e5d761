/* `traffic`: a list of flows and patterns, each with a name of its own. */
#include "tools/scenario_sections.h"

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

static bool load_entry(const Loader *loader, const DocNode *entry, Traffic *traffic,
                       GHashTable *earlier, GError **error)
{
    if (entry->kind != DOC_MAP)
        return fail_in(error, entry->place,
                       "expected a flow here, such as {from: h0, to: h1, size: 1MiB}");
    params_init(&traffic_params, traffic);
    traffic->origin = place_text(entry->place);
    Binding binding = {&traffic_params, traffic, 0};
    if (!load_keys(entry, &binding, 1, error) ||
        !check_name(traffic, key_place(loader->root, entry, "name"), earlier, error))
        return false;
    traffic->given = binding.given;
    warn_of_futile_keys(loader, entry, traffic);
    unsigned lmc = loader->scenario->sm.routing.lmc;
    if (traffic->path >> lmc)
        return fail_in(error, key_place(loader->root, entry, "path"),
                       "there is no path %d with sm.lmc: %u; it needs %u or more",
                       (int)traffic->path, lmc, g_bit_storage(traffic->path));
    const char *key = NULL;
    if (!traffic_resolve(traffic, loader->scenario->topology, loader->scenario->names, &key, error))
        return locate_in(error, key_place(loader->root, entry, key));
    const DocNode *partition = doc_find(entry, "partition");
    return (!partition || find_partition(loader, partition, &traffic->pkey, error)) &&
           (traffic->pattern != PATTERN_MULTICAST || load_audience(loader, entry, traffic, error));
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
