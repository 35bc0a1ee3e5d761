/* What the managers have made of the fabric, judged by walking the switches' own tables. */
#include "tests/soak/trial.h"

Way follow_tables(const Trial *trial, const Port *from, uint16_t dlid)
{
    const Network *network = trial->fabric->network;
    Way way = {.slowest_gbps = G_MAXDOUBLE};
    const Port *port = from;
    for (uint32_t hops = 0; hops <= network->node_count && port->state == PORT_ACTIVE; hops++) {
        const PortCold *cold = port->cold;
        way.slowest_gbps = MIN(way.slowest_gbps, link_data_gbps(cold->speed, cold->width));
        way.flight += link_delay(&cold->config, cold->peer_config);
        const Node *node = &network->nodes[port->peer_node];
        if (node->kind != NODE_SWITCH) {
            way.end = network_peer(network, port);
            break;
        }
        unsigned output = dlid < node->lft_size ? node->lft[dlid] : 0;
        if (output == 0 || output > node->port_count)
            break;
        port = node_port(node, output);
    }
    return way;
}

/* Adds the ports that cables which are up, and switches, join to this one. */
static void gather_part(const Network *network, Port *port, GPtrArray *part)
{
    if (g_ptr_array_find(part, port, NULL))
        return;
    g_ptr_array_add(part, port);
    const Node *node = &network->nodes[port->node];
    for (unsigned number = 0; node->kind == NODE_SWITCH && number <= node->port_count; number++)
        if (number == 0 || !node_port(node, number)->offline)
            gather_part(network, node_port(node, number), part);
    if (port->number > 0 && !port->offline)
        gather_part(network, network_peer(network, port), part);
}

static unsigned count_masters(const Trial *trial, GPtrArray *part)
{
    const SmPolicy *policy = &trial->scenario->sm;
    unsigned masters = 0;
    for (const ManagerSeat *seat = policy->seats; seat < policy->seats + policy->seat_count; seat++)
        masters += management_state(trial->fabric->management, seat->port.node) == SM_MASTER &&
                   g_ptr_array_find(part, fabric_port(trial->fabric, seat->port), NULL);
    return masters;
}

static bool is_end_port(const Trial *trial, const Port *port)
{
    return trial->fabric->network->nodes[port->node].kind != NODE_SWITCH;
}

static void check_routes_to(Trial *trial, const GPtrArray *part, const Port *to)
{
    for (unsigned i = 0; i < part->len; i++) {
        const Port *from = part->pdata[i];
        if (from == to || !is_end_port(trial, from))
            continue;
        for (unsigned lid = to->cold->lid; lid < to->cold->lid + (1U << to->cold->lmc); lid++) {
            require(TABLES_REACH, lid != 0 && follow_tables(trial, from, lid).end == to,
                    "from %s, LID %u does not lead to %s", name_of(trial, from), lid,
                    name_of(trial, to));
            trial->routes_walked++;
        }
    }
}

static void check_part_of(Trial *trial, Port *seat)
{
    g_autoptr(GPtrArray) part = g_ptr_array_new();
    gather_part(trial->fabric->network, seat, part);
    if (part->len == 1)
        return;
    require(ONE_MASTER, count_masters(trial, part) == 1, "%u masters can reach %s",
            count_masters(trial, part), name_of(trial, seat));
    if (management_state(trial->fabric->management, seat->node) != SM_MASTER)
        return;
    for (unsigned i = 0; i < part->len; i++) {
        const Port *port = part->pdata[i];
        require(TABLES_REACH, port->number == 0 || port->state == PORT_ACTIVE, "%s is in %s",
                name_of(trial, port), port_state_name(port->state));
    }
    for (unsigned i = 0; i < part->len; i++)
        if (is_end_port(trial, part->pdata[i]))
            check_routes_to(trial, part, part->pdata[i]);
}

void check_subnets(Trial *trial)
{
    const Fabric *fabric = trial->fabric;
    if (engine_now(fabric->network->engine) - fabric->time_zero < trial->premises.settled_at)
        return;
    const SmPolicy *policy = &trial->scenario->sm;
    for (const ManagerSeat *seat = policy->seats; seat < policy->seats + policy->seat_count; seat++)
        if (management_state(fabric->management, seat->port.node) != SM_NOT_ACTIVE)
            check_part_of(trial, fabric_port(fabric, seat->port));
}
