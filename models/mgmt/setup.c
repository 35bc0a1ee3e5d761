#include "models/mgmt/setup.h"

#include "models/mgmt/qos.h"
#include "models/node/node.h"
#include "models/topology/lids.h"

bool setup_route(Subnet *subnet, GError **error)
{
    if (!topology_assign_lids(subnet->graph, error))
        return false;
    subnet->routes = routes_compute(subnet->policy.config.routing, subnet->graph, error);
    return subnet->routes != NULL;
}

static bool prepare_lft_top(const Subnet *subnet, const Request *request, uint8_t *data)
{
    memcpy(data, known_node(subnet, request->target.node)->switch_info, SMP_DATA_BYTES);
    field_set(data, SWITCH_INFO_LFT_TOP, subnet->routes->top_lid);
    return true;
}

/* A switch whose table has no top has had no routes since power-on, so it needs no empty block.
 * That matters where the LIDs that ports came with lie far apart. */
static bool prepare_lft_block(const Subnet *subnet, const Request *request, uint8_t *data)
{
    uint32_t node = request->target.node;
    unsigned first = request->modifier * LFT_BLOCK_LIDS;
    memset(data, NO_ROUTE, LFT_BLOCK_LIDS);
    memcpy(data, subnet->routes->tables[node] + first,
           MIN(LFT_BLOCK_LIDS, subnet->routes->top_lid + 1 - first));
    for (unsigned i = 0; i < LFT_BLOCK_LIDS; i++)
        if (data[i] != NO_ROUTE)
            return true;
    return field_get(known_node(subnet, node)->switch_info, SWITCH_INFO_LFT_TOP) != 0;
}

static const RequestKind set_lft_top = {METHOD_SET, ATTRIBUTE_SWITCH_INFO,
                                        .prepare = prepare_lft_top};
static const RequestKind set_lft_block = {METHOD_SET, ATTRIBUTE_LFT, .prepare = prepare_lft_block};

void setup_plan_forwarding(Subnet *subnet, uint32_t node)
{
    if (!known_as_switch(subnet, node))
        return;
    subnet_plan(subnet, &set_lft_top, (PortRef){node, 0}, 0);
    for (unsigned block = 0; block <= subnet->routes->top_lid / LFT_BLOCK_LIDS; block++)
        subnet_plan(subnet, &set_lft_block, (PortRef){node, 0}, block);
}

/* A Set writes the whole of PortInfo: it repeats what the port said, with 0 where that means no
 * change. */
static void copy_port_info(const Subnet *subnet, PortRef port, uint8_t *data)
{
    memcpy(data, known_port_info(subnet, port), SMP_DATA_BYTES);
    field_set(data, PORT_INFO_STATE, 0);
    field_set(data, PORT_INFO_PHYSICAL_STATE, 0);
    field_set(data, PORT_INFO_DOWN_DEFAULT, 0);
    field_set(data, PORT_INFO_WIDTH_ENABLED, 0);
    field_set(data, PORT_INFO_SPEED_ENABLED, 0);
    field_set(data, PORT_INFO_EXT_SPEED_ENABLED, 0);
}

static void put_address(const Subnet *subnet, uint16_t lid, uint8_t *data)
{
    field_set(data, PORT_INFO_GID_PREFIX, DEFAULT_GID_PREFIX);
    field_set(data, PORT_INFO_LID, lid);
    field_set(data, PORT_INFO_LMC, 0);
    field_set(data, PORT_INFO_SM_LID, topology_port(subnet->graph, subnet->home)->lid);
}

static void put_link(const Subnet *subnet, PortRef port, uint8_t *data)
{
    field_set(data, PORT_INFO_NEIGHBOR_MTU, subnet_link_minimum(subnet, port, PORT_INFO_MTU_CAP));
    field_set(data, PORT_INFO_OPERATIONAL_VLS, code_of_vls(qos_link_vls(subnet, port)));
    field_set(data, PORT_INFO_HIGH_LIMIT, qos_arbitration(subnet, port)->high_limit);
    if (field_get(known_port_info(subnet, port), PORT_INFO_STATE) == PORT_INIT)
        field_set(data, PORT_INFO_STATE, PORT_ARMED);
}

static bool prepare_arming(const Subnet *subnet, const Request *request, uint8_t *data)
{
    const TopoPort *port = topology_port(subnet->graph, request->target);
    if (!port->lid && !port_is_cabled(port))
        return false;
    copy_port_info(subnet, request->target, data);
    if (port->lid)
        put_address(subnet, port->lid, data);
    if (port_is_cabled(port))
        put_link(subnet, request->target, data);
    return true;
}

static bool prepare_activation(const Subnet *subnet, const Request *request, uint8_t *data)
{
    if (field_get(known_port_info(subnet, request->target), PORT_INFO_STATE) != PORT_ARMED)
        return false;
    copy_port_info(subnet, request->target, data);
    field_set(data, PORT_INFO_STATE, PORT_ACTIVE);
    return true;
}

static const RequestKind arm_port = {METHOD_SET, ATTRIBUTE_PORT_INFO, .prepare = prepare_arming,
                                     .learn = subnet_learn_port};
static const RequestKind activate_port = {
    METHOD_SET, ATTRIBUTE_PORT_INFO, .prepare = prepare_activation, .learn = subnet_learn_port};

static void plan_each_port(Subnet *subnet, uint32_t node, const RequestKind *kind)
{
    for (unsigned number = 0; number <= subnet->graph->nodes[node].port_count; number++)
        subnet_plan(subnet, kind, (PortRef){node, number}, number);
}

void setup_plan_arming(Subnet *subnet, uint32_t node)
{
    plan_each_port(subnet, node, &arm_port);
}

void setup_plan_activation(Subnet *subnet, uint32_t node)
{
    plan_each_port(subnet, node, &activate_port);
}
