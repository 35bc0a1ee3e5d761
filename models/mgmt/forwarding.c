#include "models/mgmt/forwarding.h"

#include "models/mgmt/group_tables.h"
#include "models/mgmt/lid_memory.h"
#include "models/routing/port_groups.h"

typedef enum { FORWARDING_TABLE, GROUP_TABLE, PORT_GROUPS, TABLE_KINDS } TableKind;

/* A table of one switch, as one sweep wants it. */
typedef struct {
    const Subnet *subnet;
    uint32_t node;
    TableKind kind;
} Table;

static unsigned block_count(Table table)
{
    const Routes *routes = table.subnet->routes;
    if (table.kind != FORWARDING_TABLE && !routes->groups)
        return 0;
    if (table.kind != PORT_GROUPS)
        return routes->top_lid / LFT_BLOCK_LIDS + 1;
    const GArray *sets = routes->groups->by_node[table.node].sets;
    return sets ? (sets->len + GROUPS_IN_BLOCK - 1) / GROUPS_IN_BLOCK : 0;
}

/* A switch's `block_in_place` covers its tables one after the other. */
static unsigned blocks_before(Table table)
{
    unsigned count = 0;
    for (TableKind kind = 0; kind < table.kind; kind++)
        count += block_count((Table){table.subnet, table.node, kind});
    return count;
}

static bool *blocks_in_place(Table table)
{
    return known_node(table.subnet, table.node)->block_in_place + blocks_before(table);
}

static void clear_block(TableKind kind, uint8_t *data)
{
    memset(data, kind == FORWARDING_TABLE ? NO_ROUTE : 0, SMP_DATA_BYTES);
}

static void copy_block(Table table, unsigned block, uint8_t *data)
{
    const Routes *routes = table.subnet->routes;
    clear_block(table.kind, data);
    if (table.kind == PORT_GROUPS) {
        const GArray *sets = routes->groups->by_node[table.node].sets;
        unsigned first = block * GROUPS_IN_BLOCK;
        for (unsigned i = 0; i < GROUPS_IN_BLOCK && first + i < sets->len; i++)
            port_group_write(g_array_index(sets, PortSet, first + i), data + i * GROUP_BYTES);
        return;
    }
    const uint8_t *by_lid = table.kind == FORWARDING_TABLE
                                ? routes->tables[table.node]
                                : routes->groups->by_node[table.node].by_lid;
    unsigned first = block * LFT_BLOCK_LIDS;
    if (by_lid)
        memcpy(data, by_lid + first, MIN(LFT_BLOCK_LIDS, routes->top_lid + 1 - first));
}

/* The same switch in the sweep that last wrote tables, unless another manager has had it since. */
static uint32_t find_former_self(const Subnet *subnet, uint32_t node)
{
    const Subnet *written = subnet->memory->written;
    unsigned sm_lid = field_get(known_port_info(subnet, (PortRef){node, 0}), PORT_INFO_SM_LID);
    if (!written || sm_lid != topology_port(written->graph, written->home)->lid)
        return TOPO_NONE;
    return subnet_find_node(written, subnet->graph->nodes[node].guid);
}

/* False if what the switch holds is not known. A new one has no routes, so it needs no empty block:
 * that matters where the LIDs that ports came with lie far apart. */
static bool recall_block(Table table, uint32_t former_self, unsigned block, uint8_t *data)
{
    Table former = {table.subnet->memory->written, former_self, table.kind};
    if (known_lft_top(table.subnet, table.node) == 0)
        clear_block(table.kind, data);
    else if (former_self != TOPO_NONE && block < block_count(former) &&
             blocks_in_place(former)[block])
        copy_block(former, block, data);
    else
        return false;
    return true;
}

static void find_blocks_in_place(Subnet *subnet, uint32_t node)
{
    uint32_t former_self = find_former_self(subnet, node);
    bool *in_place = g_new(bool, blocks_before((Table){subnet, node, TABLE_KINDS}));
    known_node(subnet, node)->block_in_place = in_place;
    for (Table table = {subnet, node, 0}; table.kind < TABLE_KINDS; table.kind++) {
        for (unsigned block = 0, count = block_count(table); block < count; block++) {
            uint8_t held[SMP_DATA_BYTES], wanted[SMP_DATA_BYTES];
            copy_block(table, block, wanted);
            *in_place++ = recall_block(table, former_self, block, held) &&
                          memcmp(held, wanted, SMP_DATA_BYTES) == 0;
        }
    }
}

static unsigned least_mtu_between_switches(const Subnet *subnet)
{
    unsigned least = MAX_MTU_CODE;
    for (uint32_t cable = 0; cable < subnet->graph->cable_count; cable++) {
        const PortRef *ends = subnet->graph->cables[cable].ends;
        if (known_as_switch(subnet, ends[0].node) && known_as_switch(subnet, ends[1].node))
            least = MIN(least, subnet_link_minimum(subnet, ends[0], PORT_INFO_MTU_CAP));
    }
    return least;
}

bool forwarding_route(Subnet *subnet, GError **error)
{
    lid_memory_apply(subnet);
    subnet->routes = routes_serve(&subnet->policy->routing, subnet->graph, error);
    lid_memory_update(subnet);
    if (!subnet->routes)
        return false;
    subnet->least_mtu_code = least_mtu_between_switches(subnet);
    for (uint32_t node = 0; node < subnet->graph->node_count; node++)
        if (known_as_switch(subnet, node))
            find_blocks_in_place(subnet, node);
    subnet_hold(&subnet->memory->written, subnet);
    return true;
}

static bool prepare_top(const Subnet *subnet, const Request *request, uint8_t *data)
{
    memcpy(data, known_node(subnet, request->target.node)->switch_info, SMP_DATA_BYTES);
    field_set(data, SWITCH_INFO_LFT_TOP, subnet->routes->top_lid);
    field_set(data, SWITCH_INFO_PORT_CHANGED, false); /* which leaves the flag as it is */
    return true;
}

static bool prepare_adaptive_info(const Subnet *subnet, G_GNUC_UNUSED const Request *request,
                                  uint8_t *data)
{
    adaptive_info_write(&subnet->policy->routing.adaptive, data);
    return true;
}

static bool prepare_block(const Subnet *subnet, const Request *request, uint8_t *data);
static bool confirm_block(Subnet *subnet, const Request *request, const uint8_t *data,
                          GError **error);

static const RequestKind set_top = {METHOD_SET, ATTRIBUTE_SWITCH_INFO, .prepare = prepare_top};
static const RequestKind set_adaptive_info = {METHOD_SET, (SmpAttribute)ATTRIBUTE_ADAPTIVE_INFO,
                                              .prepare = prepare_adaptive_info};
static const RequestKind set_block[TABLE_KINDS] = {
    {METHOD_SET, ATTRIBUTE_LFT, .prepare = prepare_block, .learn = confirm_block},
    {METHOD_SET, (SmpAttribute)ATTRIBUTE_GROUP_TABLE, .prepare = prepare_block,
     .learn = confirm_block},
    {METHOD_SET, (SmpAttribute)ATTRIBUTE_PORT_GROUPS, .prepare = prepare_block,
     .learn = confirm_block},
};

static Table table_of(const Subnet *subnet, const Request *request)
{
    return (Table){subnet, request->target.node, request->kind - set_block};
}

static bool prepare_block(const Subnet *subnet, const Request *request, uint8_t *data)
{
    copy_block(table_of(subnet, request), request->modifier, data);
    return true;
}

static bool confirm_block(Subnet *subnet, const Request *request, G_GNUC_UNUSED const uint8_t *data,
                          G_GNUC_UNUSED GError **error)
{
    Table table = table_of(subnet, request);
    blocks_in_place(table)[request->modifier] = true;
    subnet->memory->blocks_sent += table.kind == FORWARDING_TABLE;
    return true;
}

static void plan_blocks(Subnet *subnet, uint32_t node, TableKind kind)
{
    Table table = {subnet, node, kind};
    const bool *in_place = blocks_in_place(table);
    for (unsigned block = 0, count = block_count(table); block < count; block++)
        if (!in_place[block])
            subnet_plan(subnet, &set_block[kind], (PortRef){node, 0}, block);
}

static void plan_table(Subnet *subnet, uint32_t node, bool if_new)
{
    if (!subnet->routes || !known_as_switch(subnet, node) ||
        if_new != (known_lft_top(subnet, node) == 0))
        return;
    if (known_lft_top(subnet, node) != subnet->routes->top_lid)
        subnet_plan(subnet, &set_top, (PortRef){node, 0}, 0);
    plan_blocks(subnet, node, FORWARDING_TABLE);
}

void forwarding_plan_new_switch(Subnet *subnet, uint32_t node)
{
    plan_table(subnet, node, true);
}

void forwarding_plan_used_switch(Subnet *subnet, uint32_t node)
{
    plan_table(subnet, node, false);
}

static bool takes_groups(const Subnet *subnet, uint32_t node)
{
    return subnet->routes && subnet->routes->groups && known_as_switch(subnet, node);
}

void forwarding_plan_groups(Subnet *subnet, uint32_t node)
{
    if (!takes_groups(subnet, node))
        return;
    plan_blocks(subnet, node, PORT_GROUPS);
    plan_blocks(subnet, node, GROUP_TABLE);
}

void forwarding_plan_group_change(Subnet *subnet, uint32_t node)
{
    if (takes_groups(subnet, node))
        subnet_plan(subnet, &set_adaptive_info, (PortRef){node, 0}, 0);
}
