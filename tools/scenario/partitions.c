/* `sm.partition_file`, and `partitions` on top of it. */
#include "models/link/guard.h"
#include "models/mgmt/partition_file.h"
#include "sim/error.h"
#include "tools/scenario/sections.h"

static bool add_members(const Loader *loader, const DocNode *patterns, Partition *partition,
                        Membership membership, GError **error)
{
    g_autoptr(GArray) ports = g_array_new(FALSE, FALSE, sizeof(PortRef));
    if (patterns && !match_hosts(loader, patterns, ports, error))
        return false;
    for (unsigned i = 0; i < ports->len; i++)
        partition_add_port(
            partition,
            topology_port(loader->scenario->topology, g_array_index(ports, PortRef, i))->guid,
            membership);
    return true;
}

static Partition *define(const Loader *loader, const PartitionConfig *config, GError **error)
{
    if (config->pkey && !pkey_check(config->pkey, error))
        return NULL;
    Partition *partition = partitions_define(loader->scenario->sm.partitions,
                                             config->name ? config->name : "", config->pkey, error);
    if (!partition || !config->name || g_ascii_strcasecmp(config->name, partition->name) == 0)
        return partition;
    fail(error, "'%s' has the P_Key 0x%04x already; only the low 15 bits count", partition->name,
         partition->number);
    return NULL;
}

static bool load_entry(const Loader *loader, const DocNode *entry, PartitionConfig *config,
                       GError **error)
{
    if (entry->kind != DOC_MAP)
        return fail_in(error, entry->place,
                       "expected a partition here, such as {name: a, full: h0, limited: h1}; a "
                       "file goes in 'sm: {partition_file: FILE}'");
    if (!load_keys(entry, &(Binding){&partition_params, config, 0}, 1, error))
        return false;
    if (!config->pkey && !(config->name && *config->name))
        return fail_in(error, entry->place, "a partition needs 'name' or 'pkey'");
    Partition *partition = define(loader, config, error);
    if (!partition)
        return locate_in(error, key_place(loader->root, entry, "pkey"));
    return add_members(loader, doc_find(entry, "limited"), partition, LIMITED_MEMBER, error) &&
           add_members(loader, doc_find(entry, "full"), partition, FULL_MEMBER, error);
}

/* Entries that state a P_Key go first, so that none is made up that a later entry wants. */
static bool load_entries(const Loader *loader, const DocNode *list, GError **error)
{
    bool loaded = true;
    for (int has_pkey = 1; has_pkey >= 0; has_pkey--) {
        for (unsigned i = 0; loaded && list && i < list->count; i++) {
            PartitionConfig config = {0};
            if (has_pkey == (doc_find(list->children[i], "pkey") != NULL))
                loaded = load_entry(loader, list->children[i], &config, error);
            params_clear(&partition_params, &config);
        }
    }
    return loaded;
}

static bool check_table_sizes(const Scenario *scenario, GError **error)
{
    const Partitions *partitions = scenario->sm.partitions;
    const Topology *topology = scenario->topology;
    for (uint32_t end = 0;
         partitions->list->len > PKEY_TABLE_SIZE && end < 2 * topology->cable_count; end++) {
        PortRef ref = topology->cables[end / 2].ends[end % 2];
        const ManagerSeat *seat = manager_seat_in(scenario, ref.node);
        EndPort port = {topology_port(topology, ref)->guid, topology->nodes[ref.node].kind,
                        seat && seat->port.port == ref.port};
        unsigned count =
            port.kind == NODE_SWITCH ? 0 : partitions_keys_of(partitions, port, NULL, 0);
        if (count > PKEY_TABLE_SIZE)
            return fail(error, "'%s' is in %u partitions, and a port's table holds %d",
                        node_name(scenario->names, ref.node), count, PKEY_TABLE_SIZE);
    }
    return true;
}

bool load_partitions(const Loader *loader, GError **error)
{
    Scenario *scenario = loader->scenario;
    const DocNode *file = doc_find(doc_find(loader->root, "sm"), "partition_file");
    const DocNode *list = doc_find(loader->root, "partitions");
    if (!file && !(list && list->count))
        return true;
    scenario->sm.partitions = partitions_new();
    if (file &&
        !partition_file_read(input_path(loader, file), scenario->topology, scenario->sm.partitions,
                             scenario->sm.groups, loader->warnings, error))
        return locate_in(error, file->place);
    return load_entries(loader, list, error) &&
           (check_table_sizes(scenario, error) || locate_in(error, (file ? file : list)->place));
}

bool find_partition(const Loader *loader, const DocNode *name, uint16_t *pkey, GError **error)
{
    const Partitions *partitions = loader->scenario->sm.partitions;
    g_autoptr(Partitions) only_default = partitions ? NULL : partitions_new();
    const Partition *partition =
        partitions_find(partitions ? partitions : only_default, name->text, error);
    if (!partition)
        return locate_in(error, name->place);
    *pkey = partition->number | PKEY_FULL_MEMBER;
    return true;
}
