#include "models/mgmt/discovery.h"

#include <inttypes.h>

#include "models/link/port.h"
#include "models/mgmt/election.h"
#include "sim/error.h"

static bool learn_node(Subnet *subnet, const Request *request, const uint8_t *data, GError **error);

/* The cable may have been found from its other end since this was planned. */
static bool cable_is_unknown(const Subnet *subnet, const Request *request,
                             G_GNUC_UNUSED uint8_t *data)
{
    return !port_is_cabled(topology_port(subnet->graph, request->target));
}

static const RequestKind get_own_node = {METHOD_GET, ATTRIBUTE_NODE_INFO, .learn = learn_node};
static const RequestKind probe_cable = {METHOD_GET, ATTRIBUTE_NODE_INFO, .crosses_cable = true,
                                        .prepare = cable_is_unknown, .learn = learn_node};

static bool learn_description(Subnet *subnet, const Request *request, const uint8_t *data,
                              G_GNUC_UNUSED GError **error)
{
    TopoNode *node = &subnet->graph->nodes[request->target.node];
    const char *text = (const char *)data;
    g_free(node->description);
    node->description = g_utf8_make_valid(text, strnlen(text, SMP_DATA_BYTES));
    return true;
}

/* Only a switch passes an SMP on, so the search leaves no adapter but the manager's own. */
static bool leads_further(const Subnet *subnet, PortRef port)
{
    if (!known_as_switch(subnet, port.node))
        return port_ref_equal(port, subnet->home);
    return port.port != 0 && known_node(subnet, port.node)->hops < SMP_MAX_HOPS;
}

static bool learn_port(Subnet *subnet, const Request *request, const uint8_t *data, GError **error)
{
    PortRef port = request->target;
    if (port.port == 0 || !known_as_switch(subnet, port.node)) {
        topology_port(subnet->graph, port)->lid = field_get(data, PORT_INFO_LID);
        if (field_get(data, PORT_INFO_CAPABILITIES) & CAP_IS_SM &&
            !port_ref_equal(port, subnet->home))
            election_plan_question(subnet, port);
    }
    if (field_get(data, PORT_INFO_STATE) != PORT_DOWN && leads_further(subnet, port))
        subnet_plan(subnet, &probe_cable, port, 0);
    return subnet_learn_port(subnet, request, data, error);
}

static const RequestKind get_description = {METHOD_GET, ATTRIBUTE_NODE_DESCRIPTION,
                                            .learn = learn_description};
static const RequestKind get_port = {METHOD_GET, ATTRIBUTE_PORT_INFO, .learn = learn_port};

/* Writing PortStateChange back clears it. */
static bool repeat_switch_info(const Subnet *subnet, const Request *request, uint8_t *data)
{
    memcpy(data, known_node(subnet, request->target.node)->switch_info, SMP_DATA_BYTES);
    return true;
}

static const RequestKind clear_change = {METHOD_SET, ATTRIBUTE_SWITCH_INFO,
                                         .prepare = repeat_switch_info};

/* The flag is cleared before the ports are read, so that no change slips between the two. Only a
 * master writes. */
static bool learn_switch(Subnet *subnet, const Request *request, const uint8_t *data,
                         G_GNUC_UNUSED GError **error)
{
    uint32_t node = request->target.node;
    memcpy(known_node(subnet, node)->switch_info, data, SMP_DATA_BYTES);
    if (field_get(data, SWITCH_INFO_PORT_CHANGED) && subnet->memory->self.state == SM_MASTER)
        subnet_plan(subnet, &clear_change, request->target, 0);
    for (unsigned number = 0; number <= subnet->graph->nodes[node].port_count; number++)
        subnet_plan(subnet, &get_port, (PortRef){node, number}, number);
    return true;
}

static const RequestKind get_switch = {METHOD_GET, ATTRIBUTE_SWITCH_INFO, .learn = learn_switch};

static bool can_connect(const Topology *graph, PortRef near, PortRef far)
{
    return far.port >= 1 && far.port <= graph->nodes[far.node].port_count &&
           !port_ref_equal(near, far) && !port_is_cabled(topology_port(graph, near)) &&
           !port_is_cabled(topology_port(graph, far));
}

static bool record_cable(Topology *graph, PortRef near, PortRef far, GError **error)
{
    if (port_ref_equal(topology_port(graph, near)->peer, far))
        return true; /* probes from both ends crossed */
    if (!can_connect(graph, near, far))
        return fail(error, "two nodes answer with the GUID 0x%016" PRIx64,
                    graph->nodes[far.node].guid);
    topology_connect(graph, near, far);
    return true;
}

static bool learn_node(Subnet *subnet, const Request *request, const uint8_t *data, GError **error)
{
    uint64_t port_guid = field_get(data, NODE_INFO_PORT_GUID);
    PortRef entry = {subnet_find_node(subnet, field_get(data, NODE_INFO_GUID)),
                     field_get(data, NODE_INFO_LOCAL_PORT)};
    bool is_new = entry.node == TOPO_NONE;
    if (is_new) {
        entry.node = subnet_add_node(subnet, data, request->target);
        subnet_plan(subnet, &get_description, entry, 0);
    }
    if (!request->kind->crosses_cable)
        subnet->home = entry;
    else if (!record_cable(subnet->graph, request->target, entry, error))
        return false;

    if (!known_as_switch(subnet, entry.node)) {
        subnet_set_port_guid(subnet, entry, port_guid);
        subnet_plan(subnet, &get_port, entry, entry.port);
    } else if (is_new) {
        subnet_set_port_guid(subnet, (PortRef){entry.node, 0}, port_guid);
        subnet_plan(subnet, &get_switch, (PortRef){entry.node, 0}, 0);
    }
    return true;
}

bool discovery_begin(Subnet *subnet, G_GNUC_UNUSED GError **error)
{
    subnet_plan(subnet, &get_own_node, LOCAL_PORT, 0);
    return true;
}

static bool expect_no_change(G_GNUC_UNUSED Subnet *subnet, G_GNUC_UNUSED const Request *request,
                             const uint8_t *data, GError **error)
{
    return !field_get(data, SWITCH_INFO_PORT_CHANGED) || fail(error, "a port has changed state");
}

static const RequestKind check_switch = {METHOD_GET, ATTRIBUTE_SWITCH_INFO,
                                         .learn = expect_no_change};

void discovery_plan_check(Subnet *subnet, uint32_t node)
{
    if (known_as_switch(subnet, node))
        subnet_plan(subnet, &check_switch, (PortRef){node, 0}, 0);
}
