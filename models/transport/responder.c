/* Delivery in order, and the ACKs and NAKs that ask for it. A receive is always posted. */
#include "models/link/lane.h"
#include "models/transport/internal.h"

static void acknowledge(QueuePair *qp, uint32_t psn, uint8_t syndrome)
{
    Responder *responder = &qp->responder;
    Packet *ack = responder->queued_ack;
    bool replaces = ack != NULL;
    if (!replaces)
        ack = pool_take(&qp->shard->pools[POOL_PACKETS]);
    qp_address(qp, ack, RC_ACKNOWLEDGE, psn);
    packet_set_payload(ack, 0);
    ack->aeth.syndrome = syndrome;
    ack->aeth.msn = responder->messages & PSN_MASK;
    if (!replaces)
        lane_insert_response(qp->port, qp_vl(qp), ack);
    /* Nothing may replace a NAK: only one is sent for each gap. */
    responder->queued_ack = syndrome == AETH_NAK_SEQUENCE ? NULL : ack;
}

static bool is_in_sequence(QueuePair *qp, const Packet *packet)
{
    Responder *responder = &qp->responder;
    uint32_t ahead = (packet->psn - responder->expected_psn) & PSN_MASK;
    if (G_LIKELY(ahead == 0)) {
        responder->expected_psn = (packet->psn + 1) & PSN_MASK;
        responder->nak_sent = false;
        return true;
    }
    if (ahead >= PSN_WINDOW) { /* a duplicate */
        if (packet->flags & PACKET_ACK_REQUEST)
            acknowledge(qp, responder->expected_psn - 1, AETH_ACK_UNLIMITED);
    } else if (!responder->nak_sent) {
        responder->nak_sent = true;
        acknowledge(qp, responder->expected_psn, AETH_NAK_SEQUENCE);
    }
    return false;
}

void responder_receive(QueuePair *qp, const Packet *packet)
{
    if (qp->settings->transport == TRANSPORT_RC && !is_in_sequence(qp, packet))
        return;
    Responder *responder = &qp->responder;
    unsigned traits = opcodes[packet->opcode].traits;
    responder->bytes += packet->payload;
    responder->last_delivery = qp->shard->now;
    responder->messages += (traits & ENDS_MESSAGE) != 0;
    responder->receives += (traits & TAKES_RECEIVE) != 0;
    if (packet->flags & PACKET_ACK_REQUEST)
        acknowledge(qp, packet->psn, AETH_ACK_UNLIMITED);
    if (traits & ENDS_MESSAGE)
        qp->settings->on_message(qp, packet->posted);
}
