#include "models/node/switch.h"

#include "models/link/receive.h"

/* The buffer space that a packet holds until it has left. */
typedef union {
    uint64_t word;
    struct {
        uint16_t blocks;
        uint8_t input, vl;
    };
} Holding;

static inline Holding holding_of(const Packet *packet)
{
    Holding holding = {0};
    holding.blocks = credit_blocks(packet->length);
    holding.input = packet->input;
    holding.vl = packet->vl;
    return holding;
}

static inline Packet **voq_tail(const Node *node, unsigned vl, unsigned output, unsigned input)
{
    size_t ports = node->port_count + 1;
    return &node->voq_tails[(vl * ports + output) * ports + input];
}

void switch_serve(Shard *shard, Node *node, Port *output)
{
    unsigned vl;
    Packet *packet = port_take(shard, output, &vl);
    if (!packet)
        return;
    if (G_UNLIKELY(node->voq_tails) && vl != MANAGEMENT_VL) {
        if (packet->behind)
            lane_append(output, vl, packet->behind);
        else
            *voq_tail(node, vl, output->number, packet->input) = NULL;
    }
    port_send(shard, output, packet, vl, holding_of(packet).word);
}

static inline Port *output_for(const Node *node, const Packet *packet)
{
    unsigned number = packet->dlid < node->lft_size ? node->lft[packet->dlid] : 0;
    bool usable = number != 0 && number <= node->port_count && number != packet->input;
    return usable ? node_port(node, number) : NULL;
}

G_GNUC_NO_INLINE static bool discard(Shard *shard, const Node *node, Packet *packet, Port *blamed,
                                     ErrorCounter counter)
{
    port_release(shard, node_port(node, packet->input), packet->vl, credit_blocks(packet->length));
    port_drop(shard, blamed, packet, counter);
    return false;
}

static void join_own_queue(Node *node, Port *output, unsigned vl, Packet *packet)
{
    Packet **tail = voq_tail(node, vl, output->number, packet->input);
    if (*tail)
        (*tail)->behind = packet;
    else
        lane_append(output, vl, packet);
    *tail = packet;
}

/* Hands a packet to its output. Returns false if it had to be dropped. */
static inline bool relay(Shard *shard, Node *node, Port *input, Port *output, Packet *packet)
{
    unsigned vl = output ? port_vl_for(output, packet->input, packet->sl) : MANAGEMENT_VL;
    if (G_UNLIKELY(vl == MANAGEMENT_VL))
        return discard(shard, node, packet, input, RCV_SWITCH_RELAY_ERRORS);
    if (G_UNLIKELY(output->state != PORT_ACTIVE || packet->payload > output->mtu))
        return discard(shard, node, packet, output, XMIT_DISCARDS);
    if (port_admit(output, vl, packet)) {
        port_send(shard, output, packet, vl, holding_of(packet).word);
        return true;
    }
    packet->behind = NULL;
    if (G_UNLIKELY(node->voq_tails))
        join_own_queue(node, output, vl, packet);
    else
        lane_append(output, vl, packet);
    if (!output->sending)
        switch_serve(shard, node, output);
    return true;
}

static void advance_line(Shard *shard, Node *node, Port *input, Lane *lane)
{
    lane->input_busy = false;
    while (lane->input_backlog && !lane->input_busy) {
        Packet *first = lane->input_backlog->next;
        lane->input_backlog->next = first->next;
        if (first == lane->input_backlog)
            lane->input_backlog = NULL;
        lane->input_busy = relay(shard, node, input, output_for(node, first), first);
    }
}

static void join_line(Shard *shard, Node *node, Port *input, Packet *packet)
{
    Lane *lane = &input->lanes[packet->vl];
    Packet *last = lane->input_backlog ? lane->input_backlog : packet;
    packet->next = last == packet ? packet : last->next;
    last->next = lane->input_backlog = packet;
    if (!lane->input_busy)
        advance_line(shard, node, input, lane);
}

void switch_stored(Shard *shard, Node *node, Port *input, Packet *packet)
{
    if (node->fifo_inputs)
        join_line(shard, node, input, packet);
    else
        relay(shard, node, input, output_for(node, packet), packet);
}

void switch_arrival(Shard *shard, Node *node, Port *input, Packet *packet)
{
    Port *output = output_for(node, packet);
    if (output && output->rate_rank > input->rate_rank)
        shard_schedule(
            shard, shard->now + port_wire_time(input, packet->length),
            (Event){port_event_key(node->id, EVENT_STORED, input->number, 0), .pointer = packet});
    else if (node->fifo_inputs)
        join_line(shard, node, input, packet);
    else
        relay(shard, node, input, output, packet);
}

/* The switch learns that a packet is bad only from its tail. If it has begun to send it by then, it
 * can but end it with EBP; if not, it throws it away. */
G_GNUC_NO_INLINE void switch_bad_arrival(Shard *shard, Node *node, Port *input, Packet *packet)
{
    const Port *output = output_for(node, packet);
    bool cuts_through = output && output->state == PORT_ACTIVE &&
                        output->rate_rank <= input->rate_rank && !output->waiting_vls &&
                        !input->lanes[packet->vl].input_backlog &&
                        output->free_at < shard->now + port_wire_time(input, packet->length);
    if (cuts_through) {
        switch_stored(shard, node, input, packet);
    } else {
        port_release(shard, input, packet->vl, credit_blocks(packet->length));
        port_lose(shard, input, packet);
    }
}

void switch_sent(Shard *shard, Node *node, uint64_t note)
{
    Holding holding = {note};
    if (holding.input == 0)
        return;
    Port *input = node_port(node, holding.input);
    port_release(shard, input, holding.vl, holding.blocks);
    if (node->fifo_inputs && holding.vl != MANAGEMENT_VL)
        advance_line(shard, node, input, &input->lanes[holding.vl]);
}

unsigned switch_blocks_held_up(const Node *node, const Packet *packet)
{
    if (!node->fifo_inputs)
        return credit_blocks(packet->length);
    const Credits *credits = &node_port(node, packet->input)->lanes[packet->vl].credits;
    return credits->capacity - credits->free_blocks;
}
