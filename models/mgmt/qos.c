#include "models/mgmt/qos.h"

#include "models/link/port.h"

enum { ANY_INPUT = -1 };

bool qos_begin(Subnet *subnet, G_GNUC_UNUSED GError **error)
{
    for (size_t i = 0; i < subnet->policy->override_count; i++) {
        const QosOverride *override = &subnet->policy->overrides[i];
        uint32_t index = subnet_find_node(subnet, override->node_guid);
        if (index == TOPO_NONE)
            continue;
        KnownNode *node = known_node(subnet, index);
        if (!node->overrides)
            node->overrides = g_ptr_array_new();
        g_ptr_array_add(node->overrides, (void *) override);
    }
    return true;
}

unsigned qos_link_vls(const Subnet *subnet, PortRef port)
{
    return MIN(MIN(subnet->policy->vls, subnet->policy->config.max_vls),
               vls_of_code(subnet_link_minimum(subnet, port, PORT_INFO_VL_CAP)));
}

/* Steps back through a port's overrides, the latest first. `seen` starts at 0. */
static const QosOverride *next_override(const Subnet *subnet, PortRef port, unsigned *seen)
{
    const GPtrArray *overrides = known_node(subnet, port.node)->overrides;
    while (overrides && *seen < overrides->len) {
        const QosOverride *override = overrides->pdata[overrides->len - ++*seen];
        if (override->output_port == port.port)
            return override;
    }
    return NULL;
}

const QosTables *qos_arbitration(const Subnet *subnet, PortRef port)
{
    const QosOverride *override;
    for (unsigned seen = 0; (override = next_override(subnet, port, &seen));)
        if (override->sets_arbitration)
            return &override->tables;
    return &subnet->policy->qos;
}

static const uint8_t *chosen_map(const Subnet *subnet, PortRef output, int input)
{
    const QosOverride *override;
    for (unsigned seen = 0; (override = next_override(subnet, output, &seen));)
        if (override->sets_sl2vl && (!override->has_input_port || override->input_port == input))
            return override->tables.sl2vl;
    return subnet->policy->qos.sl2vl;
}

/* A map in one word, SL0 in the top nibble, so that maps compare with ==. */
typedef uint64_t PackedMap;

static const PackedMap power_on_map = 0; /* every SL on VL0 */

static PackedMap fold_map(const uint8_t *map, unsigned vls)
{
    PackedMap packed = 0;
    for (unsigned sl = 0; sl < SL_COUNT; sl++)
        packed = packed << 4 | (map[sl] == MANAGEMENT_VL ? MANAGEMENT_VL : map[sl] % vls);
    return packed;
}

static PackedMap port_map(const Subnet *subnet, PortRef output, int input)
{
    return fold_map(chosen_map(subnet, output, input), qos_link_vls(subnet, output));
}

static bool prepare_map(const Subnet *subnet, const Request *request, uint8_t *data)
{
    bool one_input =
        known_as_switch(subnet, request->target.node) && !(request->modifier & SL2VL_ALL_INPUTS);
    int input = one_input ? (int)(request->modifier >> 8) : ANY_INPUT;
    PackedMap map = GUINT64_TO_BE(port_map(subnet, request->target, input));
    memcpy(data, &map, sizeof map);
    return true;
}

static const RequestKind set_map = {METHOD_SET, ATTRIBUTE_SL_TO_VL, .prepare = prepare_map};

static void plan_input_maps(Subnet *subnet, PortRef output, PackedMap for_any_input)
{
    if (!known_node(subnet, output.node)->overrides)
        return;
    for (int input = 0; input <= subnet->graph->nodes[output.node].port_count; input++)
        if (port_map(subnet, output, input) != for_any_input)
            subnet_plan(subnet, &set_map, output, input << 8 | output.port);
}

/* A port that is past Init has its tables from an earlier sweep. */
static bool awaits_tables(const Subnet *subnet, PortRef port)
{
    return port_is_cabled(topology_port(subnet->graph, port)) &&
           known_port_state(subnet, port) == PORT_INIT;
}

/* The first cabled port's map goes to the whole switch, and then come the exceptions. SMPs that
 * share a route keep their order. */
static void plan_new_switch_maps(Subnet *subnet, uint32_t index)
{
    const TopoNode *node = &subnet->graph->nodes[index];
    PortRef output = {index, node_first_cabled_port(node)};
    if (!output.port)
        return;
    PackedMap common = port_map(subnet, output, ANY_INPUT);
    if (common != power_on_map)
        subnet_plan(subnet, &set_map, output, SL2VL_ALL_INPUTS | SL2VL_ALL_OUTPUTS);
    for (; output.port <= node->port_count; output.port++) {
        if (!port_is_cabled(&node->ports[output.port]))
            continue;
        PackedMap map = port_map(subnet, output, ANY_INPUT);
        if (map != common)
            subnet_plan(subnet, &set_map, output, SL2VL_ALL_INPUTS | output.port);
        plan_input_maps(subnet, output, map);
    }
}

/* At power-on the tables are empty but for the first low block, so other empty blocks are left. */
static bool prepare_weights(const Subnet *subnet, const Request *request, uint8_t *data)
{
    const QosTables *tables = qos_arbitration(subnet, request->target);
    unsigned block = request->modifier >> 16, vls = qos_link_vls(subnet, request->target);
    const QosWeights *table = block < VLARB_HIGH_BLOCK ? &tables->low : &tables->high;
    unsigned first = vlarb_first_entry(block);
    for (unsigned i = first; i < MIN(table->count, first + VLARB_BLOCK_ENTRIES); i++) {
        *data++ = table->entries[i].vl % vls;
        *data++ = table->entries[i].weight;
    }
    return table->count > first || block == VLARB_LOW_BLOCK;
}

static const RequestKind set_weights = {METHOD_SET, ATTRIBUTE_VL_ARBITRATION,
                                        .prepare = prepare_weights};

/* A lone VL has nothing to share, and the power-on table serves it. */
static void plan_arbitration(Subnet *subnet, PortRef port)
{
    const QosTables *tables = qos_arbitration(subnet, port);
    if (qos_link_vls(subnet, port) == 1 && tables->low.count + tables->high.count > 0)
        return;
    for (unsigned block = VLARB_LOW_BLOCK; block <= VLARB_LAST_BLOCK; block++)
        subnet_plan(subnet, &set_weights, port, block << 16 | port.port);
}

void qos_plan(Subnet *subnet, uint32_t node)
{
    bool is_switch = known_as_switch(subnet, node);
    bool is_in_use = is_switch && known_lft_top(subnet, node) != 0;
    if (is_switch && !is_in_use)
        plan_new_switch_maps(subnet, node);
    for (PortRef port = {node, 1}; port.port <= subnet->graph->nodes[node].port_count;
         port.port++) {
        if (!awaits_tables(subnet, port))
            continue;
        if (is_in_use) {
            subnet_plan(subnet, &set_map, port, SL2VL_ALL_INPUTS | port.port);
            plan_input_maps(subnet, port, port_map(subnet, port, ANY_INPUT));
        }
        if (!is_switch && port_map(subnet, port, ANY_INPUT) != power_on_map)
            subnet_plan(subnet, &set_map, port, 0);
        plan_arbitration(subnet, port);
    }
}
