#include "models/mgmt/station.h"

#include "models/mgmt/administration.h"
#include "models/mgmt/smi.h"
#include "models/mgmt/subscription.h"

/* VL15 has no credits to stop an SMP that tables send in a circle. */
enum { MOST_SWITCHES_CROSSED = 255 };

/* Where a MAD goes after a node has dealt with it. */
typedef struct {
    uint8_t output; /* 0: it ends here */
    bool answered;  /* the node has turned it round */
} NextHop;

static bool manager_listens_at(const Station *station, unsigned port)
{
    return station->agent.manager_port &&
           (station->agent.node->kind == NODE_SWITCH || port == station->manager_port);
}

/* A manager that has nothing left to wait for, or has been asked something, needs a control step.
 */
static void pass_answer_to_manager(const Station *station, const uint8_t *mad)
{
    Shard *shard = station->agent.node->shard;
    if (station->manager && !manager_receive(station->manager, mad, shard->now))
        shard_pause(shard);
}

static inline bool answer_as_agent(Station *station, unsigned port, uint8_t *mad)
{
    bool is_answered = agent_answer(&station->agent, port, mad);
    if (station->agent.port_to_register)
        subscriptions_renew(station, station->agent.port_to_register);
    station->agent.port_to_register = 0;
    return is_answered;
}

static inline bool answer_smp(Station *station, unsigned port, uint8_t *mad)
{
    unsigned method = field_get(mad, SMP_METHOD);
    bool is_for_manager =
        method == METHOD_TRAP ||
        (field_get(mad, SMP_ATTRIBUTE) == ATTRIBUTE_SM_INFO && method <= METHOD_SET);
    if (!is_for_manager || !manager_listens_at(station, port))
        return answer_as_agent(station, port, mad);
    Shard *shard = station->agent.node->shard;
    manager_answer(station->manager, mad, shard->now);
    shard_pause(shard);
    return true;
}

typedef SmiAction SmiRule(uint8_t mad[MAD_BYTES], SmiPlace place, uint8_t *output);

static inline NextHop visit_directed(Station *station, uint8_t port, SmiRule *rule, uint8_t *mad)
{
    const Node *node = station->agent.node;
    SmiPlace place = {node->kind == NODE_SWITCH, node->port_count, port};
    uint8_t output = 0;
    SmiAction action = rule(mad, place, &output);
    bool answered = action == SMI_TO_AGENT && answer_smp(station, port, mad);
    if (answered)
        action = smi_originate(mad, place, &output);
    if (action == SMI_TO_MANAGER)
        pass_answer_to_manager(station, mad);
    return (NextHop){action == SMI_SEND ? output : 0, answered};
}

static bool answer_lid_routed(Station *station, unsigned port, uint8_t *mad)
{
    if (field_get(mad, SMP_CLASS) == CLASS_LID_ROUTED_SMP)
        return answer_smp(station, port, mad);
    if (field_get(mad, SMP_CLASS) != CLASS_SA)
        return false;
    if (field_get(mad, SMP_METHOD) & METHOD_IS_RESPONSE) {
        sa_query_receive(station, mad);
        return false;
    }
    if (!manager_listens_at(station, port) || manager_state(station->manager) != SM_MASTER)
        return false;
    if (field_get(mad, SMP_METHOD) != METHOD_GET) /* it may leave the manager with work */
        shard_pause(station->agent.node->shard);
    return administration_answer(manager_subnet(station->manager), mad);
}

/* `port` is where the packet came in, or where it starts. */
static NextHop visit_lid_routed(Station *station, unsigned port, Packet *packet, bool has_arrived)
{
    const Node *node = station->agent.node;
    bool answered = false;
    for (; node_owns_lid(node, port, packet->dlid); answered = true) {
        if (!answer_lid_routed(station, port, packet->mad))
            return (NextHop){0};
        uint16_t asker = packet->slid;
        packet->slid = packet->dlid;
        packet->dlid = asker;
    }
    bool passes_through = has_arrived && !answered;
    if (node->kind != NODE_SWITCH)
        return (NextHop){passes_through ? 0 : port, answered};
    unsigned output = packet->dlid < node->lft_size ? node->lft[packet->dlid] : NO_ROUTE;
    bool is_lost = output > node->port_count || (passes_through && output == port) ||
                   ++packet->switches_crossed > MOST_SWITCHES_CROSSED;
    return (NextHop){is_lost ? 0 : output, answered};
}

static inline NextHop visit(Station *station, unsigned port, Packet *packet)
{
    if (field_get(packet->mad, SMP_CLASS) == CLASS_DIRECTED_SMP)
        return visit_directed(station, port, smi_receive, packet->mad);
    return visit_lid_routed(station, port, packet, true);
}

static inline void pass_on(Node *node, unsigned output, Packet *packet)
{
    if (!output)
        node_free_smp(node, packet);
    else if (packet->dest_qp == GENERAL_SERVICES_QP)
        node_send_gmp(node, output, packet);
    else
        node_send_smp(node, output, packet);
}

void station_receive(Station *station, Packet *packet)
{
    NextHop next = visit(station, packet->input, packet);
    if (next.answered)
        node_adopt_smp(station->agent.node, packet);
    pass_on(station->agent.node, next.output, packet);
}

static void walk_instantly(Station *station, unsigned output, Packet *packet)
{
    while (output) {
        const Port *port = node_port(station->agent.node, output);
        if (port->state == PORT_DOWN)
            return;
        station = &station->all[port->peer_node];
        output = visit(station, port->peer_number, packet).output;
    }
}

void station_send_directed(void *context, uint8_t mad[MAD_BYTES])
{
    Station *station = context;
    unsigned output = visit_directed(station, station->manager_port, smi_originate, mad).output;
    if (station->config->transport == SM_INSTANT) {
        walk_instantly(station, output, &(Packet){.mad = mad});
    } else if (output) {
        Packet *packet = node_new_smp(station->agent.node);
        memcpy(packet->mad, mad, MAD_BYTES);
        node_send_smp(station->agent.node, output, packet);
    }
}

void station_send_to_master(Station *station, unsigned port, const uint8_t mad[MAD_BYTES])
{
    Node *node = station->agent.node;
    Packet *packet = node_new_smp(node);
    memcpy(packet->mad, mad, MAD_BYTES);
    packet->slid = node_port(node, port)->cold->lid;
    packet->dlid = node_port(node, port)->cold->sm_lid;
    bool is_smp = field_get(mad, SMP_CLASS) == CLASS_LID_ROUTED_SMP;
    if (!is_smp) {
        packet->dest_qp = packet->deth.source_qp = GENERAL_SERVICES_QP;
        packet->deth.qkey = GENERAL_SERVICES_QKEY;
    }
    unsigned output = visit_lid_routed(station, port, packet, false).output;
    bool is_instant = is_smp && station->config->transport == SM_INSTANT;
    if (is_instant)
        walk_instantly(station, output, packet);
    pass_on(node, is_instant ? 0 : output, packet);
}
