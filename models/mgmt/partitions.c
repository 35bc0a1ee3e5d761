#include "models/mgmt/partitions.h"

#include "models/link/guard.h"
#include "sim/error.h"
#include "sim/units.h"

static const Param params[] = {
    {"name", PARAM_TEXT, offsetof(PartitionConfig, name),
     .help = "How traffic names it. `Default` is the partition that always exists."},
    {"pkey", PARAM_COUNT, offsetof(PartitionConfig, pkey), NULL, "1", "0xffff",
     .help = "Its P_Key, of which the low 15 bits count; by default the lowest that is free."},
    {"full", PARAM_LIST, offsetof(PartitionConfig, full),
     .help = "Hosts that can talk to any member."},
    {"limited", PARAM_LIST, offsetof(PartitionConfig, limited),
     .help = "Hosts that can talk only to full members. One that is in both lists is full."},
};

const ParamGroup partition_params = {params, G_N_ELEMENTS(params)};

static const char default_name[] = "Default";

typedef struct {
    uint64_t guid;
    MemberRule rule;
} GuidRule;

static void partition_free(void *data)
{
    Partition *partition = data;
    g_hash_table_unref(partition->by_guid);
    g_free(partition->name);
    g_free(partition);
}

Partition *partitions_numbered(const Partitions *partitions, uint16_t pkey)
{
    return g_hash_table_lookup(partitions->by_number, GUINT_TO_POINTER(pkey & DEFAULT_PARTITION));
}

static Partition *named(const Partitions *partitions, const char *name)
{
    bool is_default = g_ascii_strcasecmp(name, default_name) == 0;
    return g_hash_table_lookup(partitions->by_name, is_default ? default_name : name);
}

static Partition *add_partition(Partitions *partitions, const char *name, uint16_t number)
{
    Partition *partition = g_new(Partition, 1);
    *partition = (Partition){
        .name = *name ? g_strdup(name) : g_strdup_printf("0x%04x", number),
        .number = number,
        .by_guid = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
    };
    g_ptr_array_add(partitions->list, partition);
    g_hash_table_insert(partitions->by_number, GUINT_TO_POINTER(number), partition);
    if (!g_hash_table_contains(partitions->by_name, partition->name))
        g_hash_table_insert(partitions->by_name, partition->name, partition);
    return partition;
}

Partitions *partitions_new(void)
{
    Partitions *partitions = g_new(Partitions, 1);
    *partitions = (Partitions){
        .list = g_ptr_array_new_with_free_func(partition_free),
        .by_number = g_hash_table_new(NULL, NULL),
        .by_name = g_hash_table_new(g_str_hash, g_str_equal),
    };
    partition_add_class(add_partition(partitions, default_name, DEFAULT_PARTITION), ALL_PORTS,
                        LIMITED_MEMBER);
    return partitions;
}

void partitions_free(Partitions *partitions)
{
    if (!partitions)
        return;
    g_hash_table_unref(partitions->by_name);
    g_hash_table_unref(partitions->by_number);
    g_ptr_array_unref(partitions->list);
    g_free(partitions);
}

Partition *partitions_define(Partitions *partitions, const char *name, uint16_t pkey,
                             GError **error)
{
    Partition *known = pkey ? partitions_numbered(partitions, pkey) : named(partitions, name);
    if (known)
        return known;
    if (pkey)
        return add_partition(partitions, name, pkey & DEFAULT_PARTITION);
    while (++partitions->last_generated < DEFAULT_PARTITION)
        if (!partitions_numbered(partitions, partitions->last_generated))
            return add_partition(partitions, name, partitions->last_generated);
    fail(error, "all %d P_Keys are taken", DEFAULT_PARTITION);
    return NULL;
}

bool pkey_check(uint64_t pkey, GError **error)
{
    return (pkey <= DEFAULT_PKEY && pkey & DEFAULT_PARTITION) ||
           fail(error,
                "0x%" G_GINT64_MODIFIER "x is not a P_Key: they run from 0x0001 to 0x7fff, and "
                "from 0x8001 to 0xffff",
                pkey);
}

static bool check_name_is_unique(const Partitions *partitions, const Partition *first,
                                 GError **error)
{
    for (unsigned i = 0; i < partitions->list->len; i++) {
        const Partition *other = partitions->list->pdata[i];
        if (other != first && g_str_equal(other->name, first->name))
            return fail(error, "both 0x%04x and 0x%04x are called '%s'; give the P_Key instead",
                        first->number, other->number, first->name);
    }
    return true;
}

Partition *partitions_find(const Partitions *partitions, const char *text, GError **error)
{
    Partition *partition = named(partitions, text);
    if (partition)
        return check_name_is_unique(partitions, partition, error) ? partition : NULL;
    int64_t pkey = 0;
    if (parse_count(text, &pkey, NULL) && pkey_check(pkey, NULL))
        partition = partitions_numbered(partitions, pkey);
    if (partition)
        return partition;
    g_autofree const char **names = g_new0(const char *, partitions->list->len + 1);
    for (unsigned i = 0; i < partitions->list->len; i++)
        names[i] = ((const Partition *)partitions->list->pdata[i])->name;
    g_autofree char *hint = suggest(text, names);
    fail(error, "no partition has the name or P_Key '%s'%s", text, hint);
    return NULL;
}

void partition_add_class(Partition *partition, PortClass ports, Membership membership)
{
    partition->by_class[ports] = (MemberRule){++partition->rule_count, membership};
}

void partition_add_port(Partition *partition, uint64_t guid, Membership membership)
{
    GuidRule rule = {guid, {++partition->rule_count, membership}};
    g_hash_table_add(partition->by_guid, g_memdup2(&rule, sizeof rule));
}

static MemberRule later_rule(MemberRule a, MemberRule b)
{
    return a.order > b.order ? a : b;
}

uint16_t partition_key_of(const Partition *partition, EndPort port)
{
    if (port.runs_manager && partition->number == DEFAULT_PARTITION)
        return DEFAULT_PKEY;
    MemberRule rule = later_rule(partition->by_class[ALL_PORTS], partition->by_class[port.kind]);
    if (port.runs_manager)
        rule = later_rule(rule, partition->by_class[MANAGER_PORT]);
    const GuidRule *own = g_hash_table_lookup(partition->by_guid, &port.guid);
    if (own)
        rule = later_rule(rule, own->rule);
    if (rule.membership == NO_MEMBER)
        return 0;
    return partition->number | (rule.membership == FULL_MEMBER ? PKEY_FULL_MEMBER : 0);
}

unsigned partitions_keys_of(const Partitions *partitions, EndPort port, uint16_t *keys,
                            unsigned room)
{
    unsigned count = 0;
    for (int first = 1; first >= 0; first--) {
        for (unsigned i = 0; i < partitions->list->len; i++) {
            const Partition *partition = partitions->list->pdata[i];
            uint16_t key = partition->comes_first == first ? partition_key_of(partition, port) : 0;
            if (key && count++ < room)
                keys[count - 1] = key;
        }
    }
    return count;
}
