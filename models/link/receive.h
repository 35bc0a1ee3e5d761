/* The receiving half of a port: its buffers fill as packets arrive, and each buffer that drains
 * returns its credits in a flow-control packet. */
#pragma once

#include "models/link/transmit.h"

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

static inline void port_release(Shard *shard, Port *port, unsigned vl, unsigned blocks)
{
    if (G_UNLIKELY(vl == MANAGEMENT_VL)) {
        port->cold->vl15_held--;
        return;
    }
    credits_drain(&port->lanes[vl].credits, blocks);
    port->owing_vls |= 1U << vl;
    if (!port->sending)
        port_send_credits(shard, port);
}

static inline void port_receive_credits(Port *port, CreditNote note)
{
    port->lanes[note.vl].credits.fccl = note.fccl;
    lane_credits_changed(port, note.vl);
}
