#include "models/mgmt/forwarding.h"

#include "models/mgmt/lid_memory.h"
#include "models/node/node.h"

static unsigned block_count(const Routes *routes)
{
    return routes->top_lid / LFT_BLOCK_LIDS + 1;
}

static void copy_block(const Routes *routes, uint32_t node, unsigned block, uint8_t *ports)
{
    unsigned first = block * LFT_BLOCK_LIDS;
    memset(ports, NO_ROUTE, LFT_BLOCK_LIDS);
    memcpy(ports, routes->tables[node] + first, MIN(LFT_BLOCK_LIDS, routes->top_lid + 1 - first));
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
static bool recall_block(const Subnet *subnet, uint32_t node, uint32_t former, unsigned block,
                         uint8_t *ports)
{
    const Subnet *written = subnet->memory->written;
    if (known_lft_top(subnet, node) == 0)
        return memset(ports, NO_ROUTE, LFT_BLOCK_LIDS);
    if (former == TOPO_NONE || block >= block_count(written->routes) ||
        !known_node(written, former)->block_in_place[block])
        return false;
    copy_block(written->routes, former, block, ports);
    return true;
}

static void find_blocks_in_place(Subnet *subnet, uint32_t node)
{
    uint32_t former = find_former_self(subnet, node);
    bool *in_place = g_new(bool, block_count(subnet->routes));
    for (unsigned block = 0; block < block_count(subnet->routes); block++) {
        uint8_t held[LFT_BLOCK_LIDS], wanted[LFT_BLOCK_LIDS];
        copy_block(subnet->routes, node, block, wanted);
        in_place[block] = recall_block(subnet, node, former, block, held) &&
                          memcmp(held, wanted, LFT_BLOCK_LIDS) == 0;
    }
    known_node(subnet, node)->block_in_place = in_place;
}

bool forwarding_route(Subnet *subnet, GError **error)
{
    lid_memory_apply(subnet);
    subnet->routes = routes_serve(&subnet->policy->routing, subnet->graph, error);
    lid_memory_update(subnet);
    if (!subnet->routes)
        return false;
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

static bool prepare_block(const Subnet *subnet, const Request *request, uint8_t *data)
{
    copy_block(subnet->routes, request->target.node, request->modifier, data);
    return true;
}

static bool confirm_block(Subnet *subnet, const Request *request, G_GNUC_UNUSED const uint8_t *data,
                          G_GNUC_UNUSED GError **error)
{
    known_node(subnet, request->target.node)->block_in_place[request->modifier] = true;
    subnet->memory->blocks_sent++;
    return true;
}

static const RequestKind set_top = {METHOD_SET, ATTRIBUTE_SWITCH_INFO, .prepare = prepare_top};
static const RequestKind set_block = {METHOD_SET, ATTRIBUTE_LFT, .prepare = prepare_block,
                                      .learn = confirm_block};

static void plan_table(Subnet *subnet, uint32_t node, bool if_new)
{
    if (!subnet->routes || !known_as_switch(subnet, node) ||
        if_new != (known_lft_top(subnet, node) == 0))
        return;
    if (known_lft_top(subnet, node) != subnet->routes->top_lid)
        subnet_plan(subnet, &set_top, (PortRef){node, 0}, 0);
    for (unsigned block = 0; block < block_count(subnet->routes); block++)
        if (!known_node(subnet, node)->block_in_place[block])
            subnet_plan(subnet, &set_block, (PortRef){node, 0}, block);
}

void forwarding_plan_new_switch(Subnet *subnet, uint32_t node)
{
    plan_table(subnet, node, true);
}

void forwarding_plan_used_switch(Subnet *subnet, uint32_t node)
{
    plan_table(subnet, node, false);
}
