#include "models/transport/internal.h"
#include "models/transport/reorder.h"
#include "models/transport/replies.h"
#include "models/transport/throttle.h"

void qp_aim(QueuePair *qp, Path path, uint32_t peer_number)
{
    const QpSettings *settings = qp->settings;
    qp->path = path;
    qp->peer_number = peer_number;
    qp->packet_flags = qp_grh_flag(qp);
    qp->state = QP_RTS;
    qp->requester.retries_left = settings->retries;
    qp->requester.rnr_retries_left = settings->rnr_retries;
    qp->requester.is_paced |= settings->pace > 0 || qp->host;
    qp->responder.expected_psn = settings->first_psn;
    if (throttle_is_needed_at_once(qp))
        throttle_start(qp);
}

void qp_connect(QueuePair *a, QueuePair *b, const Path paths[2])
{
    qp_aim(a, paths[0], b->number);
    qp_aim(b, paths[1], a->number);
}

void qp_expose(QueuePair *qp, MemoryRegion *region, bool serves_reads)
{
    qp->responder.region = region;
    if (serves_reads && !qp->responder.replies)
        qp->responder.replies = replies_new(qp);
}

void qp_allow_reordering(QueuePair *sender, QueuePair *receiver)
{
    sender->packet_flags |= PACKET_ADAPTIVE;
    receiver->responder.reorder = reorder_new(receiver);
}

void qp_set_state(QueuePair *qp, QpState state)
{
    qp->state = state;
    qp->requester.is_paced = true;
    if (state == QP_ERROR)
        qp_fail(qp, WC_RETRY_EXC_ERR);
    else
        requester_queue_next(qp);
}

void qp_clear(QueuePair *qp)
{
    g_free(qp->responder.replies);
    g_free(qp->responder.reorder);
    g_free(qp->alternate);
    g_free(qp->throttle);
}

void qp_add_route(const QueuePair *qp, Packet *packet)
{
    packet_annex(qp->shard, packet, PACKET_ROUTED)->route = *qp->path.route;
}

void qp_recall(QueuePair *qp, Packet **queued)
{
    if (!*queued)
        return;
    for (unsigned vls = port_waiting_data_vls(qp->port); vls; vls &= vls - 1)
        lane_remove(qp->port, __builtin_ctz(vls), *queued);
    packet_free(qp->shard, g_steal_pointer(queued));
}

void qp_fail(QueuePair *qp, WcStatus cause)
{
    Requester *requester = &qp->requester;
    qp->state = QP_ERROR;
    requester->current = NULL;
    requester->awaited = 0;
    for (WcStatus status = cause; requester->oldest; status = WC_WR_FLUSH_ERR)
        requester_complete_oldest(qp, status);
}

void qp_receive(QueuePair *qp, const Packet *packet)
{
    if (G_UNLIKELY(qp->state != QP_RTS)) {
        if (qp->state != QP_RTR)
            return;
        qp_set_state(qp, QP_RTS); /* a packet tells as much as the RTU that it has overtaken */
    }
    if (G_UNLIKELY(packet->flags & (PACKET_FECN | PACKET_BECN))) {
        throttle_receive(qp, packet);
        return;
    }
    if (G_UNLIKELY(qp->packet_flags & PACKET_ARMED)) /* both paths may end at one port */
        qp_follows_migration(qp, qp->port, packet);
    if (opcodes[packet->opcode].traits & IS_RESPONSE)
        requester_receive(qp, packet);
    else if (G_LIKELY(qp->settings->transport == TRANSPORT_RC))
        responder_receive(qp, packet);
    else
        unreliable_receive(qp, packet);
}

bool qp_packet_leaves(QueuePair *qp, const Packet *packet)
{
    unsigned traits = opcodes[packet->opcode].traits;
    if (!(traits & IS_RESPONSE)) {
        requester_packet_leaves(qp, packet);
        return qp->settings->transport != TRANSPORT_RC && traits & ENDS_MESSAGE;
    }
    if (G_UNLIKELY(packet->opcode != RC_ACKNOWLEDGE)) {
        if (packet->opcode == CNP)
            throttle_cnp_leaves(qp);
        else
            replies_packet_leaves(qp->responder.replies);
        return false;
    }
    qp->responder.acks++;
    if (qp->responder.queued_ack == packet)
        qp->responder.queued_ack = NULL;
    return false;
}
