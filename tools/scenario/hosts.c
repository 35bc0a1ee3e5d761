#include "tools/scenario/hosts.h"

#include "tools/scenario/profile_sections.h"

static const Param for_choices[] = {
    {"hosts", PARAM_LIST, 0, .help = "The hosts to change, such as `h3` or `h[0-7]`. Required."},
};

const ParamGroup host_choice_params = {for_choices, G_N_ELEMENTS(for_choices)};

/* Gives the keys of an entry to one of the hosts that it names. */
typedef void HostChange(PlannedHost *host, const Binding *keys);

static bool change_hosts(const Loader *loader, const DocNode *entry, const Binding *keys,
                         HostChange *change, GError **error)
{
    const DocNode *patterns = doc_find(entry, "hosts");
    if (!patterns)
        return fail_in(error, entry->place, "this entry needs 'hosts', such as 'hosts: h3'");
    g_autoptr(GArray) ports = g_array_new(FALSE, FALSE, sizeof(PortRef));
    if (!match_hosts(loader, patterns, ports, error))
        return false;
    if (ports->len == 0)
        return fail_in(error, patterns->place, "the list of hosts is empty");
    for (unsigned i = 0; i < ports->len; i++)
        change(&loader->scenario->hosts.nodes[g_array_index(ports, PortRef, i).node], keys);
    return true;
}

static void change_profile(PlannedHost *host, const Binding *keys)
{
    params_copy(&host_params, &host->profile, keys->settings, keys->given);
}

static void change_storage(PlannedHost *host, const Binding *keys)
{
    host->is_target = true;
    params_copy(&storage_params, &host->storage, keys->settings, keys->given);
}

static bool load_override(const Loader *loader, const DocNode *entry, GError **error)
{
    HostProfile profile;
    params_init(&host_params, &profile);
    g_auto(GStrv) hosts = NULL;
    Binding keys[] = {{&host_params, &profile, 0}, {&host_choice_params, &hosts, 0}};
    bool loaded = load_with_profile(loader, &profile_kinds[HOST_PROFILES], entry, keys,
                                    G_N_ELEMENTS(keys), error) &&
                  change_hosts(loader, entry, keys, change_profile, error);
    if (loaded && !keys[0].given)
        warn_in(loader, entry->place, "this override changes nothing");
    params_clear(&host_params, &profile);
    return loaded;
}

/* Returns whether the topology calls any node a TCA. */
static bool change_stated_targets(const Scenario *scenario, const Binding *keys)
{
    bool any = false;
    for (uint32_t id = 0; id < scenario->topology->node_count; id++) {
        if (scenario->topology->nodes[id].is_target) {
            change_storage(&scenario->hosts.nodes[id], keys);
            any = true;
        }
    }
    return any;
}

static bool load_storage(const Loader *loader, const DocNode *entry, GError **error)
{
    StorageProfile storage = {0};
    g_auto(GStrv) hosts = NULL;
    Binding keys[] = {{&storage_params, &storage, 0}, {&host_choice_params, &hosts, 0}};
    return load_keys(entry, keys, G_N_ELEMENTS(keys), error) &&
           ((!hosts && change_stated_targets(loader->scenario, keys)) ||
            change_hosts(loader, entry, keys, change_storage, error));
}

static bool load_entries(const Loader *loader, const char *section,
                         bool (*load)(const Loader *, const DocNode *, GError **), GError **error)
{
    const DocNode *list = doc_find(loader->root, section);
    for (unsigned i = 0; list && i < list->count; i++)
        if (!load(loader, list->children[i], error))
            return false;
    return true;
}

static bool load_profiled_section(const Loader *loader, const ProfileKind *kind, void *settings,
                                  GError **error)
{
    params_init(kind->params, settings);
    return load_with_profile(loader, kind, doc_find(loader->root, kind->section),
                             &(Binding){kind->params, settings, 0}, 1, error);
}

static bool load_all_hosts(const Loader *loader, GError **error)
{
    const DocNode *section = doc_find(loader->root, "hosts");
    if (section && (section->kind == DOC_LIST || doc_find(section, "hosts")))
        return fail_in(
            error, section->place,
            "'hosts' holds the keys of all hosts; entries for some go under 'host_overrides'");
    HostProfile profile;
    bool loaded = load_profiled_section(loader, &profile_kinds[HOST_PROFILES], &profile, error);
    if (loaded)
        host_plan_init(&loader->scenario->hosts, loader->scenario->topology, &profile);
    params_clear(&host_params, &profile);
    return loaded;
}

bool load_nodes(const Loader *loader, GError **error)
{
    return load_profiled_section(loader, &profile_kinds[SWITCH_PROFILES],
                                 &loader->scenario->switches, error) &&
           load_all_hosts(loader, error) &&
           load_entries(loader, "host_overrides", load_override, error) &&
           load_entries(loader, "storage", load_storage, error);
}
