#include "models/node/adaptive_choice.h"

#include "models/link/transmit.h"

/* A port loses its turn if it is behind the best by more than this many full packets. */
enum { TOLERATED_PACKETS = 4 };

static bool goes_by_load(const Adaptive *adaptive, const Packet *packet)
{
    return packet->flags & PACKET_ADAPTIVE && adaptive->config.sls >> packet->sl & 1;
}

/* Empty if the packet keeps to the table. */
static PortSet ways_for(const Node *node, const Port *entry, const Packet *packet)
{
    const Adaptive *adaptive = node->adaptive;
    bool may_leave =
        goes_by_load(adaptive, packet) ||
        (adaptive->config.repair && !adaptive_is_sound(node, entry->number, packet->dlid));
    return may_leave ? adaptive_sound_ways(node, packet->dlid, packet->input) : (PortSet){0};
}

bool adaptive_may_speed_up(const Node *node, const Port *input, const Port *entry,
                           const Packet *packet)
{
    if (node->adaptive->top_rank <= input->rate_rank)
        return false;
    PortSet ways = ways_for(node, entry, packet);
    if (port_set_is_empty(ways))
        return entry->rate_rank > input->rate_rank;
    for (unsigned number; (number = port_set_take(&ways)) != PORT_SET_END;)
        if (node_port(node, number)->rate_rank > input->rate_rank)
            return true;
    return false;
}

/* What the far buffer has yet to pass on, as far as credits tell. Its size is taken to be ours. */
static unsigned blocks_beyond(const Port *port, unsigned vl)
{
    const Credits *credits = &port->lanes[vl].credits;
    return credits->capacity - MIN(credits_available(credits), credits->capacity);
}

/* How long the port needs for all that it has been given, and for this packet. */
static SimTime backlog(const Node *node, unsigned number, const Packet *packet)
{
    const Port *port = node_port(node, number);
    if (port->offline)
        return SIM_NEVER;
    unsigned vl = port_vl_for(port, packet->input, packet->sl);
    SimTime blocks =
        credit_blocks(packet->length) + (vl == MANAGEMENT_VL ? 0 : blocks_beyond(port, vl));
    for (unsigned vls = port_waiting_data_vls(port); vls; vls &= vls - 1)
        blocks += port->lanes[__builtin_ctz(vls)].queued_blocks;
    return MAX(port->free_at - node->shard->now, 0) +
           blocks * port_wire_time(port, CREDIT_BLOCK_BYTES - DELIMITER_BYTES);
}

/* Equals have equal chances. */
static unsigned least_loaded(Node *node, PortSet ways, const Packet *packet)
{
    unsigned best = 0, equals = 0;
    SimTime least = SIM_NEVER;
    for (unsigned number; (number = port_set_take(&ways)) != PORT_SET_END;) {
        SimTime load = backlog(node, number, packet);
        if (load > least)
            continue;
        equals = load < least ? 1 : equals + 1;
        least = load;
        if (equals == 1 || random_below(&node->adaptive->random, equals) == 0)
            best = number;
    }
    return best;
}

static Random stream_of_flow(const Node *node, const Packet *packet)
{
    return random_stream(node->id, (uint64_t)packet->dest_qp << 32 | (uint32_t)packet->slid << 16 |
                                       packet->dlid);
}

static Flowlet *flowlet_of(const Node *node, const Packet *packet)
{
    return &node->adaptive->flowlets[stream_of_flow(node, packet).state >> (64 - FLOWLET_BITS)];
}

static unsigned flowlet_port(Node *node, PortSet ways, const Packet *packet)
{
    const Adaptive *adaptive = node->adaptive;
    Flowlet *flowlet = flowlet_of(node, packet);
    if (!port_set_has(&ways, flowlet->port) ||
        node->shard->now - flowlet->last_seen > adaptive->config.flowlet_gap)
        flowlet->port = least_loaded(node, ways, packet);
    flowlet->last_seen = node->shard->now;
    return flowlet->port;
}

/* The port for which the flow draws the highest lot, so that it stays there when others fail. */
static unsigned stand_in(const Node *node, PortSet ways, const Packet *packet)
{
    uint64_t flow = stream_of_flow(node, packet).state, highest = 0;
    unsigned best = 0;
    for (unsigned number; (number = port_set_take(&ways)) != PORT_SET_END;) {
        uint64_t lot = random_stream(flow, number).state;
        if (lot >= highest) {
            highest = lot;
            best = number;
        }
    }
    return best;
}

/* A LID's first turn falls to any port. */
static unsigned next_turn(Adaptive *adaptive, const PortSet *group, unsigned lid)
{
    uint8_t *turn = &adaptive->turns[lid];
    unsigned steps = *turn ? 1 : 1 + random_below(&adaptive->random, port_set_count(group));
    while (steps--)
        *turn = port_set_after(group, *turn);
    return *turn;
}

/* By load alone, flows settle on ports and then meet further on, where this switch cannot see it.
 * So each LID's packets take the ports in turn, as long as none is far behind. */
static unsigned spread_port(Node *node, const Port *entry, const Packet *packet)
{
    PortSet group = adaptive_group(node->adaptive, packet->dlid);
    if (port_set_is_empty(group))
        return entry->number;
    const Port *input = node_port(node, packet->input);
    SimTime tolerated = TOLERATED_PACKETS * port_wire_time(input, input->mtu);
    unsigned turn = next_turn(node->adaptive, &group, packet->dlid);
    SimTime load = turn != input->number && adaptive_is_sound(node, turn, packet->dlid)
                       ? backlog(node, turn, packet)
                       : SIM_NEVER;
    if (load <= tolerated)
        return turn;
    PortSet ways = adaptive_sound_ways(node, packet->dlid, input->number);
    if (port_set_is_empty(ways))
        return entry->number;
    unsigned best = least_loaded(node, ways, packet);
    return load != SIM_NEVER && load - tolerated <= backlog(node, best, packet) ? turn : best;
}

static unsigned pick_port(Node *node, const Port *entry, const Packet *packet)
{
    bool by_load = goes_by_load(node->adaptive, packet);
    if (by_load && node->adaptive->config.mode == ADAPT_BY_PACKET)
        return spread_port(node, entry, packet);
    PortSet ways = ways_for(node, entry, packet);
    if (port_set_is_empty(ways))
        return entry->number;
    return by_load && port_set_count(&ways) > 1 ? flowlet_port(node, ways, packet)
                                                : stand_in(node, ways, packet);
}

Port *adaptive_choose(Node *node, const Port *entry, const Packet *packet)
{
    unsigned number = pick_port(node, entry, packet);
    if (number != entry->number) {
        bool is_repair = !adaptive_is_sound(node, entry->number, packet->dlid);
        node->adaptive->counts[is_repair ? ADAPTIVE_REPAIRED : ADAPTIVE_REROUTED]++;
    }
    return node_port(node, number);
}

const Port *adaptive_usual_port(const Node *node, const Port *entry, const Packet *packet,
                                bool *is_spread)
{
    PortSet ways = ways_for(node, entry, packet);
    bool has_choice = goes_by_load(node->adaptive, packet) && port_set_count(&ways) > 1;
    *is_spread = has_choice && node->adaptive->config.mode == ADAPT_BY_PACKET;
    if (has_choice && !*is_spread && port_set_has(&ways, flowlet_of(node, packet)->port))
        return node_port(node, flowlet_of(node, packet)->port);
    return port_set_is_empty(ways) || port_set_has(&ways, entry->number)
               ? entry
               : node_port(node, stand_in(node, ways, packet));
}
