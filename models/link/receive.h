/* The receiving half of a port: its buffers fill as packets arrive, and each buffer that drains
 * returns its credits in a flow-control packet. */
#pragma once

#include "models/link/transmit.h"

/* Whether an arriving packet needs port_screen first. */
static inline bool port_doubts(const Port *port, const Packet *packet)
{
    return port->offline || port->guards_input || packet->flags & PACKET_DAMAGED;
}

/* Returns false if the packet is lost. One that passes may be marked bad, if the node is not its
 * last stop. */
bool port_screen(Shard *shard, Port *port, Packet *packet, bool is_last_stop);

/* Takes an arriving packet into its VL's buffer. Returns false if it had to drop it. */
static inline bool port_receive(Shard *shard, Port *port, Packet *packet)
{
    port->rcv_words += packet->length / 4;
    port->rcv_packets++;
    packet->input = port->number;
    if (G_LIKELY(packet->vl != MANAGEMENT_VL)) {
        credits_fill(&port->lanes[packet->vl].credits, credit_blocks(packet->length));
    } else if (port->cold->vl15_held < VL15_BUFFER_PACKETS) {
        port->cold->vl15_held++;
    } else {
        port_drop(shard, port, packet, VL15_DROPPED);
        return false;
    }
    return true;
}

static inline void port_owe_credits(Shard *shard, Port *port, unsigned vls)
{
    port->owing_vls |= vls;
    if (!port->sending && !port->offline)
        port_send_credits(shard, port);
}

static inline void port_release(Shard *shard, Port *port, unsigned vl, unsigned blocks)
{
    if (G_UNLIKELY(vl == MANAGEMENT_VL)) {
        port->cold->vl15_held--;
        return;
    }
    credits_drain(&port->lanes[vl].credits, blocks);
    port_owe_credits(shard, port, 1U << vl);
}

G_GNUC_NO_INLINE void port_receive_rare_note(Shard *shard, Port *port, CreditNote note);

static inline void port_receive_credits(Shard *shard, Port *port, CreditNote note)
{
    if (G_UNLIKELY(port->offline || note.kind != NOTE_FCCL)) {
        port_receive_rare_note(shard, port, note);
        return;
    }
    port->lanes[note.vl].credits.fccl = note.count;
    lane_credits_changed(port, note.vl);
}

/* Handles an EVENT_CREDITS_DUE. */
void port_send_periodic_credits(Shard *shard, Port *port);
