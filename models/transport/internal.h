/* What the two halves of a queue pair share. */
#pragma once

#include "models/transport/queue_pair.h"

/* Clears a packet, except for its place in a lane, and addresses it to the peer. */
static inline void qp_address(QueuePair *qp, Packet *packet, Opcode opcode, uint32_t psn)
{
    *packet = (Packet){
        .next = packet->next,
        .sender = qp,
        .flags = qp->settings->grh ? PACKET_GRH : 0,
        .sl = qp->path.sl,
        .opcode = opcode,
        .dlid = qp->path.dlid,
        .slid = qp->path.slid,
        .pkey = qp->pkey,
        .dest_qp = qp->peer_number,
        .psn = psn & PSN_MASK,
    };
}

enum { PSN_WINDOW = 1 << 23 };

void requester_packet_leaves(QueuePair *qp, const Packet *packet);
void requester_receive_ack(QueuePair *qp, const Packet *ack);
void responder_receive(QueuePair *qp, const Packet *packet);
