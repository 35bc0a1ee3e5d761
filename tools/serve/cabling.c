#include "tools/serve/cabling.h"

#include "models/link/physical.h"
#include "sim/error.h"

bool is_linked(const Live *live, PortRef port)
{
    return fabric_port(live->fabric, port)->cold->training.plugged;
}

bool last_peer(const Live *live, PortRef port, PortRef *peer)
{
    const TopoPort *end = topology_port(live->fabric->topology, port);
    *peer = end->peer;
    return port_is_cabled(end);
}

void unlink_port(Live *live, PortRef port)
{
    if (is_linked(live, port))
        live_apply(live, (FabricEvent){.action = ACTION_UNPLUG, .port = port});
}

static void attach(const Live *live, Port *port, const Port *peer)
{
    bool was_diverted = port->diverted;
    bool is_switch = live->fabric->network->nodes[peer->node].kind == NODE_SWITCH;
    port->peer_latency = 0;
    port_attach(port, peer, is_switch ? live->scenario->switches.latency : -1);
    if (was_diverted)
        port_divert(port);
}

/* A port that has never had a cable has no buffers. It keeps the lanes that it has told of. The
 * cable itself is of the kind that `model` has, whose delay the engine has allowed for. */
static void equip(Port *port, const LinkConfig *model)
{
    LinkConfig *config = &port->cold->config, own = *config;
    if (!port->cold->peer_config) {
        *config = *model;
        config->vls = own.vls;
        config->mtu = own.mtu;
    }
    params_copy(&link_params, config, model,
                link_cable_keys() | params_bit(&link_params, "phy_delay"));
}

/* The old cable stays in the topology, unplugged. Its far end is left facing itself, so that a
 * later event that plugs it in cannot reach the port that has moved. */
static void leave_old_cable(const Live *live, PortRef ref)
{
    Port *port = fabric_port(live->fabric, ref);
    Port *orphan = port->cold->peer_config ? network_peer(live->fabric->network, port) : NULL;
    if (orphan)
        attach(live, orphan, orphan);
    topology_port(live->scenario->topology, ref)->cable = TOPO_NONE;
}

static void add_cable(const Live *live, PortRef a, PortRef b)
{
    Topology *topology = live->scenario->topology;
    Port *ends[] = {fabric_port(live->fabric, a), fabric_port(live->fabric, b)};
    const LinkConfig *model = &live->scenario->links.ends[0];
    SubnetMap *subnets = live->scenario->sm.subnets;
    if (subnets) {
        subnets->by_cable = g_renew(uint32_t, subnets->by_cable, topology->cable_count + 1);
        subnets->by_cable[topology->cable_count] = subnet_of(subnets, a);
    }
    leave_old_cable(live, a);
    leave_old_cable(live, b);
    topology_connect(topology, a, b);
    for (int end = 0; end < 2; end++)
        equip(ends[end], model);
    for (int end = 0; end < 2; end++)
        attach(live, ends[end], ends[!end]);
}

bool link_ports(Live *live, PortRef a, PortRef b, GError **error)
{
    if (port_ref_equal(a, b))
        return fail(error, "a port cannot be linked to itself");
    if (is_linked(live, a) || is_linked(live, b)) {
        g_autofree char *name = port_name(live->scenario->names, is_linked(live, a) ? a : b);
        return fail(error, "%s is linked already; Unlink it first", name);
    }
    const SubnetMap *subnets = live->scenario->sm.subnets;
    if (subnet_of(subnets, a) != subnet_of(subnets, b))
        return fail(error,
                    "those ports are in the subnets '%s' and '%s', which only a router joins",
                    subnets->entries[subnet_of(subnets, a)].name,
                    subnets->entries[subnet_of(subnets, b)].name);
    const Port *port = fabric_port(live->fabric, a);
    if (!port->cold->peer_config ||
        !port_ref_equal((PortRef){port->peer_node, port->peer_number}, b))
        add_cable(live, a, b);
    live_apply(live, (FabricEvent){.action = ACTION_PLUG, .port = a});
    return true;
}
