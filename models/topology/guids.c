#include "models/topology/guids.h"

/* The table maps each GUID that is taken to another, up to which all are. */
static void take(GHashTable *taken, uint64_t *guid)
{
    if (*guid)
        g_hash_table_insert(taken, guid, guid);
}

static GHashTable *stated_guids(Topology *topology)
{
    GHashTable *taken = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (uint32_t i = 0; i < topology->node_count; i++) {
        TopoNode *node = &topology->nodes[i];
        take(taken, &node->guid);
        for (unsigned number = 0; number <= node->port_count; number++)
            take(taken, &node->ports[number].guid);
    }
    return taken;
}

/* Each search joins the runs that it crosses in pairs, so that the next takes half the steps. */
static uint64_t first_free(GHashTable *taken, uint64_t guid)
{
    void *key, *last, *earlier = NULL;
    for (guid += !guid; g_hash_table_lookup_extended(taken, &guid, &key, &last); guid += !guid) {
        if (earlier)
            g_hash_table_insert(taken, earlier, last);
        earlier = key;
        guid = *(uint64_t *)last + 1;
    }
    return guid;
}

/* Fills an empty `guid` with the first free one from `next`, and moves `next` past it. */
static void fill_guid(GHashTable *taken, uint64_t *guid, uint64_t *next)
{
    if (!*guid) {
        *guid = first_free(taken, *next);
        take(taken, guid);
    }
    *next = *guid + 1;
}

void topology_assign_guids(Topology *topology)
{
    uint64_t next[] = {[NODE_CA] = 0x100000, [NODE_SWITCH] = 0x200000, [NODE_ROUTER] = 0x300000};
    g_autoptr(GHashTable) taken = stated_guids(topology);
    for (uint32_t i = 0; i < topology->node_count; i++) {
        TopoNode *node = &topology->nodes[i];
        bool made_up = !node->guid;
        fill_guid(taken, &node->guid, &next[node->kind]);
        if (!node->system_guid)
            node->system_guid = node->guid;
        if (node->kind == NODE_SWITCH) {
            node->ports[0].guid = node->guid;
            continue;
        }
        for (unsigned number = 1; number <= node->port_count; number++) {
            if (made_up || port_is_cabled(&node->ports[number]))
                fill_guid(taken, &node->ports[number].guid, &next[node->kind]);
            else
                next[node->kind]++;
        }
    }
}
