#include "models/mgmt/multicast_tables.h"

#include "models/mgmt/roster.h"
#include "models/mgmt/setup.h"
#include "models/routing/multicast_tree.h"

/* 16 ports of 32 groups: what one SMP carries. */
typedef struct {
    uint16_t held[SMP_DATA_WORDS], wanted[SMP_DATA_WORDS];
    bool is_in_doubt; /* `held` may not be what the switch has */
} Block;

typedef struct {
    uint64_t guid;
    unsigned positions, block_count;
    Block blocks[]; /* by MLID, then by position */
} SwitchTable;

static SwitchTable *table_of(const Subnet *subnet, uint32_t node)
{
    return g_hash_table_lookup(subnet->memory->roster->tables, &subnet->graph->nodes[node].guid);
}

/* Another manager may have written to a switch that is in use. */
static void start_table(const Subnet *subnet, uint32_t node)
{
    Roster *roster = subnet->memory->roster;
    unsigned positions = subnet->graph->nodes[node].port_count / MASK_PORTS + 1;
    unsigned block_count = positions * ((roster->group_count - 1) / SMP_DATA_WORDS + 1);
    SwitchTable *table = g_malloc0(sizeof *table + block_count * sizeof(Block));
    *table = (SwitchTable){subnet->graph->nodes[node].guid, positions, block_count};
    for (unsigned i = 0; i < block_count; i++)
        table->blocks[i].is_in_doubt = known_lft_top(subnet, node) != 0;
    g_hash_table_add(roster->tables, table);
}

void multicast_note_node(Subnet *subnet, uint32_t node)
{
    Roster *roster = subnet->memory->roster;
    if (!roster)
        return;
    if (node == subnet->home.node) {
        memset(roster->is_stale, true, roster->group_count);
        roster->wants_trees = true;
    }
    for (PortRef ref = {node, 0}; ref.port <= subnet->graph->nodes[node].port_count; ref.port++) {
        if (!known_as_addressed(subnet, ref) || !known_as_newly_mastered(subnet, ref))
            continue;
        g_hash_table_remove(roster->invited, &topology_port(subnet->graph, ref)->guid);
        g_hash_table_remove(roster->tables, &subnet->graph->nodes[node].guid);
    }
    if (known_as_switch(subnet, node) && !table_of(subnet, node))
        start_table(subnet, node);
}

static bool prepare_invitation(const Subnet *subnet, const Request *request, uint8_t *data)
{
    setup_copy_port_info(subnet, request->target, data);
    field_set(data, PORT_INFO_CLIENT_REREGISTER, true);
    return true;
}

static bool note_invitation(Subnet *subnet, const Request *request,
                            G_GNUC_UNUSED const uint8_t *data, G_GNUC_UNUSED GError **error)
{
    uint64_t guid = topology_port(subnet->graph, request->target)->guid;
    g_hash_table_add(subnet->memory->roster->invited, g_memdup2(&guid, sizeof guid));
    return true;
}

static const RequestKind invite = {METHOD_SET, ATTRIBUTE_PORT_INFO, .prepare = prepare_invitation,
                                   .learn = note_invitation};

static void plan_invitations(Subnet *subnet, uint32_t index)
{
    const TopoNode *node = &subnet->graph->nodes[index];
    for (unsigned number = 1; node_is_host(node) && number <= node->port_count; number++)
        if (port_is_cabled(&node->ports[number]) &&
            !g_hash_table_contains(subnet->memory->roster->invited, &node->ports[number].guid))
            subnet_plan(subnet, &invite, (PortRef){index, number}, number);
}

static void planner_free(void *planner)
{
    tree_planner_free(planner);
}

/* Groups of one MTU and rate share a planner, for as long as the sweep's graph stands. */
static const TreePlanner *planner_for(Subnet *subnet, const Group *group)
{
    if (!subnet->tree_planners)
        subnet->tree_planners = g_hash_table_new_full(NULL, NULL, NULL, planner_free);
    void *key = GUINT_TO_POINTER(group->mtu_code << 8 | group->rate_code);
    if (!g_hash_table_contains(subnet->tree_planners, key)) {
        const Topology *graph = subnet->graph;
        g_autofree bool *is_weak = g_new(bool, graph->cable_count);
        for (uint32_t cable = 0; cable < graph->cable_count; cable++)
            is_weak[cable] = !roster_link_carries(subnet, graph->cables[cable].ends[0], group);
        g_hash_table_insert(subnet->tree_planners, key, tree_planner_new(graph, is_weak));
    }
    return g_hash_table_lookup(subnet->tree_planners, key);
}

/* A member that is away keeps its place on the roster. */
static GArray *members_present(const Subnet *subnet, GHashTable *entries)
{
    GArray *members = g_array_new(FALSE, FALSE, sizeof(TreeMember));
    GHashTableIter at;
    g_hash_table_iter_init(&at, entries);
    for (void *key; g_hash_table_iter_next(&at, &key, NULL);) {
        const RosterEntry *entry = key;
        const PortRef *port = subnet_find_port(subnet, entry->guid);
        if (port)
            g_array_append_vals(members, &(TreeMember){*port, entry->join_state & JOIN_RECEIVES},
                                1);
    }
    return members;
}

static uint16_t *wanted_mask(SwitchTable *table, unsigned group, unsigned position)
{
    Block *block = &table->blocks[group / SMP_DATA_WORDS * table->positions + position];
    return &block->wanted[group % SMP_DATA_WORDS];
}

static void want_tree(Subnet *subnet, unsigned index)
{
    for (uint32_t node = 0; node < subnet->graph->node_count; node++) {
        SwitchTable *table = known_as_switch(subnet, node) ? table_of(subnet, node) : NULL;
        for (unsigned position = 0; table && position < table->positions; position++)
            *wanted_mask(table, index, position) = 0;
    }
    g_autoptr(GArray) members = members_present(subnet, subnet->memory->roster->members[index]);
    if (members->len == 0)
        return;
    const Group *group = &g_array_index(subnet->policy->groups, Group, index);
    g_autoptr(GArray) outputs = multicast_tree(planner_for(subnet, group), group->mlid,
                                               (const TreeMember *)members->data, members->len);
    for (unsigned i = 0; i < outputs->len; i++) {
        PortRef output = g_array_index(outputs, PortRef, i);
        *wanted_mask(table_of(subnet, output.node), index, output.port / MASK_PORTS) |=
            1U << output.port % MASK_PORTS;
    }
}

static bool want_stale_trees(Subnet *subnet, G_GNUC_UNUSED GError **error)
{
    Roster *roster = subnet->memory->roster;
    for (unsigned index = 0; index < roster->group_count; index++)
        if (roster->is_stale[index])
            want_tree(subnet, index);
    memset(roster->is_stale, false, roster->group_count);
    roster->wants_trees = false;
    return true;
}

static Block *block_of(const Subnet *subnet, const Request *request)
{
    SwitchTable *table = table_of(subnet, request->target.node);
    return &table->blocks[(request->modifier & MFT_BLOCK_MASK) * table->positions +
                          (request->modifier >> MFT_POSITION_SHIFT)];
}

static bool learn_block(Subnet *subnet, const Request *request, const uint8_t *data,
                        G_GNUC_UNUSED GError **error)
{
    Block *block = block_of(subnet, request);
    smp_get_words(data, block->held);
    block->is_in_doubt = false;
    return true;
}

static bool prepare_reading(const Subnet *subnet, const Request *request,
                            G_GNUC_UNUSED uint8_t *data)
{
    return block_of(subnet, request)->is_in_doubt;
}

static bool prepare_change(Block *block, const uint16_t *masks, uint8_t *data)
{
    smp_put_words(data, masks);
    block->is_in_doubt = memcmp(masks, block->held, sizeof block->held) != 0;
    return block->is_in_doubt;
}

static bool prepare_pruning(const Subnet *subnet, const Request *request, uint8_t *data)
{
    Block *block = block_of(subnet, request);
    uint16_t kept[SMP_DATA_WORDS];
    for (unsigned i = 0; i < SMP_DATA_WORDS; i++)
        kept[i] = block->held[i] & block->wanted[i];
    return prepare_change(block, kept, data);
}

static bool prepare_growth(const Subnet *subnet, const Request *request, uint8_t *data)
{
    Block *block = block_of(subnet, request);
    return prepare_change(block, block->wanted, data);
}

static void plan_blocks(Subnet *subnet, uint32_t node, const RequestKind *kind)
{
    const SwitchTable *table = known_as_switch(subnet, node) ? table_of(subnet, node) : NULL;
    for (unsigned i = 0; table && i < table->block_count; i++) {
        const Block *block = &table->blocks[i];
        if (block->is_in_doubt || memcmp(block->held, block->wanted, sizeof block->held) != 0)
            subnet_plan(subnet, kind, (PortRef){node, 0},
                        i % table->positions << MFT_POSITION_SHIFT | i / table->positions);
    }
}

static void plan_reading(Subnet *subnet, uint32_t node)
{
    static const RequestKind read = {METHOD_GET, ATTRIBUTE_MFT, .prepare = prepare_reading,
                                     .learn = learn_block};
    plan_blocks(subnet, node, &read);
}

static void plan_pruning(Subnet *subnet, uint32_t node)
{
    static const RequestKind prune = {METHOD_SET, ATTRIBUTE_MFT, .prepare = prepare_pruning,
                                      .learn = learn_block};
    plan_blocks(subnet, node, &prune);
}

static void plan_growth(Subnet *subnet, uint32_t node)
{
    static const RequestKind grow = {METHOD_SET, ATTRIBUTE_MFT, .prepare = prepare_growth,
                                     .learn = learn_block};
    plan_blocks(subnet, node, &grow);
}

const Phase multicast_phases[] = {
    {NULL, plan_invitations},
    {NULL, plan_reading},
    {want_stale_trees, plan_pruning},
    {NULL, plan_growth},
    {0},
};
