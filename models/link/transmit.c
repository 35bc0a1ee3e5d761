#include "models/link/transmit.h"

#include <string.h>

typedef struct {
    Packet packet;
    uint8_t mad[MAD_BYTES];
} Parcel;

/* Books the link for `slots`, and returns when they start. */
static inline SimTime occupy(Port *port, SimTime now, unsigned slots)
{
    SimTime start = MAX(now, port->free_at);
    FineTime cost = slots * port->slot_cost + port->carry;
    port->free_at = start + whole_picoseconds(cost);
    port->carry = (uint32_t)cost;
    return start;
}

G_GNUC_NO_INLINE static void divert_credits(Shard *shard, const Port *port, SimTime start,
                                            SimTime arrival, Event event)
{
    const PortCold *cold = port->cold;
    if (cold->tap && cold->tap->flow_control) {
        CreditNote note = {event.word};
        FlowControl contents = {note.vl, port->state == PORT_INIT,
                                port->lanes[note.vl].credits.fctbs, note.fccl};
        cold->tap->flow_control(cold->tap, shard, port, start, contents);
    }
    if (cold->peer_shard == cold->shard)
        shard_send(shard, arrival, event);
    else
        shard_mail(shard, cold->peer_shard, arrival, event, NULL, 0);
}

void port_send_credits(Shard *shard, Port *port)
{
    unsigned slots = packet_slots(FLOW_CONTROL_BYTES, port->slot_bytes);
    for (unsigned owing = port->owing_vls; owing; owing &= owing - 1) {
        unsigned vl = __builtin_ctz(owing);
        SimTime start = occupy(port, shard->now, slots);
        SimTime arrival = start + whole_picoseconds(slots * port->slot_time) + port->delay;
        CreditNote note = {0};
        note.fccl = credits_limit(&port->lanes[vl].credits);
        note.vl = vl;
        Event event = {port_event_key(port->peer_node, EVENT_CREDITS, port->peer_number, 0),
                       .word = note.word};
        if (G_UNLIKELY(port->diverted))
            divert_credits(shard, port, start, arrival, event);
        else
            shard_send(shard, arrival, event);
    }
    port->owing_vls = 0;
}

static inline void set_stalled(Port *port, bool stalled, SimTime now)
{
    if (port->stalled != stalled) {
        port->xmit_wait += stalled ? -now : now;
        port->stalled = stalled;
    }
}

static inline void pay_for(Port *port, Grant grant, unsigned blocks)
{
    arbiter_charge(&port->arbiter, grant, blocks);
    credits_spend(&port->lanes[grant.vl].credits, blocks);
}

static Packet *take_management(Shard *shard, Port *port)
{
    Packet *packet = packet_queue_pop(&port->cold->vl15_queue);
    if (!port->cold->vl15_queue.head)
        port->waiting_vls &= ~(1U << MANAGEMENT_VL);
    set_stalled(port, false, shard->now);
    return packet;
}

Packet *port_take(Shard *shard, Port *port, unsigned *vl)
{
    if (port->sending)
        return NULL;
    if (G_UNLIKELY(port->waiting_vls >> MANAGEMENT_VL)) {
        *vl = MANAGEMENT_VL;
        return take_management(shard, port);
    }
    if (port->owing_vls)
        port_send_credits(shard, port);
    if (!port->waiting_vls)
        return NULL;
    unsigned ready = port->ready_vls & arbiter_served(&port->arbiter);
    set_stalled(port, !ready, shard->now);
    if (!ready)
        return NULL;

    Grant grant = arbiter_pick(&port->arbiter, &port->cold->arbitration, ready);
    Lane *lane = &port->lanes[grant.vl];
    pay_for(port, grant, lane->head_blocks);
    Packet *packet = packet_queue_pop(&lane->queue);
    lane_head_changed(port, grant.vl);
    *vl = grant.vl;
    return packet;
}

bool port_admit(Port *port, unsigned vl, const Packet *packet)
{
    unsigned blocks = credit_blocks(packet->length);
    if (port->sending || port->waiting_vls || !(arbiter_served(&port->arbiter) >> vl & 1) ||
        credits_available(&port->lanes[vl].credits) < blocks)
        return false;
    pay_for(port, arbiter_pick(&port->arbiter, &port->cold->arbitration, 1U << vl), blocks);
    return true;
}

G_GNUC_NO_INLINE static void divert_packet(Shard *shard, const Port *port, SimTime start,
                                           SimTime arrival, Event event)
{
    const PortCold *cold = port->cold;
    Packet *packet = event.pointer;
    if (cold->tap)
        cold->tap->packet(cold->tap, shard, port, start, packet);
    if (cold->peer_shard == cold->shard) {
        shard_send(shard, arrival, event);
        return;
    }
    Parcel parcel;
    parcel.packet = *packet;
    bool is_mad = packet->flags & PACKET_MAD;
    if (is_mad)
        memcpy(parcel.mad, packet->mad, MAD_BYTES);
    shard_mail(shard, cold->peer_shard, arrival, event, &parcel,
               is_mad ? sizeof parcel : sizeof parcel.packet);
    packet_free(shard, packet);
}

void unpack_packet(Shard *shard, Event *event, const void *parcel)
{
    Packet *packet = memcpy(pool_take(&shard->pools[POOL_PACKETS]), parcel, sizeof *packet);
    if (packet->flags & PACKET_MAD)
        packet->mad = memcpy(pool_take(&shard->pools[POOL_MADS]),
                             (const char *)parcel + offsetof(Parcel, mad), MAD_BYTES);
    event->pointer = packet;
}

void port_send(Shard *shard, Port *port, Packet *packet, unsigned vl, uint64_t note)
{
    unsigned slots = packet_slots(packet->length, port->slot_bytes);
    SimTime start = occupy(port, shard->now, slots);
    port->sending = true;
    port->xmit_words += packet->length / 4;
    port->xmit_packets++;
    packet->vl = vl;
    shard_schedule(shard, port->free_at,
                   (Event){port_event_key(port->node, EVENT_SENT, port->number, 0), .word = note});

    /* Adapters and management agents need the whole packet. */
    SimTime arrival = start + port->delay + port->peer_latency;
    if (!port->peer_cuts_through || vl == MANAGEMENT_VL)
        arrival += whole_picoseconds(slots * port->slot_time);
    shard->work += packet->payload && !(packet->flags & PACKET_MAD);
    Event event = {port_event_key(port->peer_node, EVENT_ARRIVAL, port->peer_number, packet->dlid),
                   .pointer = packet};
    if (G_UNLIKELY(port->diverted))
        divert_packet(shard, port, start, arrival, event);
    else
        shard_send(shard, arrival, event);
}
