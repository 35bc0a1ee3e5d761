/* Segmentation, pacing, acknowledgements and go-back-N. */
#include "models/link/lane.h"
#include "models/transport/internal.h"

/* Every message of a flow is written to the start of one buffer at its peer. */
enum { REMOTE_ADDRESS = 0x10000000 };

static Opcode opcode_for(const QueuePair *qp, const Message *message, bool first, bool last)
{
    if (qp->settings->transport == TRANSPORT_UD)
        return UD_SEND_ONLY + message->immediate;
    Opcode send = !last   ? (first ? RC_SEND_FIRST : RC_SEND_MIDDLE)
                  : first ? RC_SEND_ONLY + message->immediate
                          : RC_SEND_LAST + message->immediate;
    return message->op == OP_WRITE ? send + RC_WRITE_FIRST : send;
}

static void fill_next_packet(QueuePair *qp, Packet *packet)
{
    Requester *requester = &qp->requester;
    const WorkRequest *request = requester->current;
    uint64_t number = requester->next++;
    bool first = number == request->first, last = requester->next == request->end;
    if (last)
        requester->current = request->next;

    qp_address(qp, packet, opcode_for(qp, &request->message, first, last), number);
    packet->posted = request->posted;
    packet_set_payload(packet,
                       last ? request->message.size - (number - request->first) * qp->path.mtu
                            : qp->path.mtu);
    if (qp->settings->transport == TRANSPORT_UD) {
        packet->deth.qkey = qp->settings->qkey;
        packet->deth.source_qp = qp->number;
        return;
    }
    packet->reth.address = REMOTE_ADDRESS;
    packet->reth.key = qp->peer_number;
    packet->reth.length = request->message.size;
    if (++requester->since_ack_request >= qp->settings->ack_every || last) {
        packet->flags |= PACKET_ACK_REQUEST;
        requester->since_ack_request = 0;
    }
}

static void queue_next_packet(QueuePair *qp);

static void pace_timer_expired(Timer *timer)
{
    QueuePair *qp = TIMER_OWNER(timer, QueuePair, requester.pace_timer);
    qp->requester.pace_timer_set = false;
    queue_next_packet(qp);
}

static bool held_by_pacing(QueuePair *qp)
{
    Requester *requester = &qp->requester;
    requester->not_before = MAX(requester->not_before, requester->current->posted);
    if (requester->not_before <= qp->shard->now)
        return false;
    if (!requester->pace_timer_set) {
        requester->pace_timer_set = true;
        requester->pace_timer.expire = pace_timer_expired;
        timer_set(qp->shard, qp->port->node, &requester->pace_timer, requester->not_before);
    }
    return true;
}

static void queue_next_packet(QueuePair *qp)
{
    Requester *requester = &qp->requester;
    if (requester->queued || !requester->current ||
        requester->next - requester->acked >= PSN_WINDOW)
        return;
    if (qp->settings->pace > 0 && held_by_pacing(qp))
        return;
    requester->queued = pool_take(&qp->shard->pools[POOL_PACKETS]);
    fill_next_packet(qp, requester->queued);
    lane_append(qp->port, qp_vl(qp), requester->queued);
}

void qp_post(QueuePair *qp, Message message)
{
    Requester *requester = &qp->requester;
    g_assert(requester->status == WC_SUCCESS);
    WorkRequest *request = pool_take(&qp->shard->pools[POOL_WORK_REQUESTS]);
    *request =
        (WorkRequest){.message = message, .posted = qp->shard->now, .first = requester->posted};
    requester->posted += message.size ? (message.size - 1) / qp->path.mtu + 1 : 1;
    request->end = requester->posted;
    *(requester->oldest ? &requester->newest->next : &requester->oldest) = request;
    requester->newest = request;
    if (!requester->current)
        requester->current = request;
    queue_next_packet(qp);
}

unsigned qp_withdraw(QueuePair *qp)
{
    Requester *requester = &qp->requester;
    uint64_t begun = MAX(requester->next, requester->sent);
    WorkRequest **link = &requester->oldest;
    for (; *link && (*link)->first < begun; link = &(*link)->next)
        requester->newest = *link;
    if (!*link)
        return 0;
    requester->posted = (*link)->first;
    if (requester->current == *link)
        requester->current = NULL;
    unsigned withdrawn = 0;
    for (WorkRequest *request = g_steal_pointer(link), *next; request;
         request = next, withdrawn++) {
        next = request->next;
        pool_give(&qp->shard->pools[POOL_WORK_REQUESTS], request);
    }
    return withdrawn;
}

static void complete_oldest(QueuePair *qp, WcStatus status)
{
    WorkRequest *request = qp->requester.oldest;
    qp->requester.oldest = request->next;
    pool_give(&qp->shard->pools[POOL_WORK_REQUESTS], request);
    qp->settings->on_completion(qp, status);
}

void qp_packet_sent(QueuePair *qp)
{
    qp->requester.acked++;
    complete_oldest(qp, WC_SUCCESS);
}

static void enter_error_state(QueuePair *qp, WcStatus cause)
{
    Requester *requester = &qp->requester;
    requester->status = cause;
    requester->current = NULL;
    requester->awaited = 0;
    for (WcStatus status = cause; requester->oldest; status = WC_WR_FLUSH_ERR)
        complete_oldest(qp, status);
}

static void ack_timer_expired(Timer *timer);

/* One event at most is pending: if it comes before the deadline, it waits again. */
static void wait_until(QueuePair *qp, SimTime deadline)
{
    Requester *requester = &qp->requester;
    requester->deadline = deadline;
    if (!requester->ack_timer_set && qp->settings->ack_timeout) {
        requester->ack_timer_set = true;
        requester->ack_timer.expire = ack_timer_expired;
        timer_set(qp->shard, qp->port->node, &requester->ack_timer, deadline);
    }
}

static void restart_ack_timer(QueuePair *qp)
{
    wait_until(qp, qp->shard->now + qp->settings->ack_timeout);
}

static void go_back(QueuePair *qp)
{
    Requester *requester = &qp->requester;
    if (requester->retries_left == 0) {
        enter_error_state(qp, WC_RETRY_EXC_ERR);
        return;
    }
    requester->retries_left--;
    requester->next = requester->acked;
    requester->current = requester->oldest;
    restart_ack_timer(qp);
    if (requester->queued) {
        fill_next_packet(qp, requester->queued);
        lane_head_changed(qp->port, qp_vl(qp));
    }
    queue_next_packet(qp);
}

static void ack_timer_expired(Timer *timer)
{
    QueuePair *qp = TIMER_OWNER(timer, QueuePair, requester.ack_timer);
    Requester *requester = &qp->requester;
    requester->ack_timer_set = false;
    if (requester->acked >= requester->awaited)
        return;
    if (qp->shard->now < requester->deadline) {
        wait_until(qp, requester->deadline);
        return;
    }
    /* The first packet asks for an ACK, or a slow flow would time out again before any did. */
    requester->since_ack_request = qp->settings->ack_every;
    go_back(qp);
}

void requester_packet_leaves(QueuePair *qp, const Packet *packet)
{
    Requester *requester = &qp->requester;
    requester->queued = NULL;
    uint64_t through = requester->sent + 1 - ((requester->sent - packet->psn) & PSN_MASK);
    if (through > requester->sent)
        requester->sent = through;
    else
        requester->retransmits++;
    if (requester->status != WC_SUCCESS) /* it was in the lane already */
        return;

    if (packet->flags & PACKET_ACK_REQUEST && through > requester->awaited) {
        if (requester->acked >= requester->awaited)
            restart_ack_timer(qp);
        requester->awaited = through;
    }
    if (qp->settings->pace > 0) {
        SimTime gap = (SimTime)(packet->payload * qp->settings->pace);
        requester->not_before = MAX(requester->not_before + gap, qp->shard->now);
    }
    queue_next_packet(qp);
}

static void note_progress(QueuePair *qp, uint64_t acked)
{
    Requester *requester = &qp->requester;
    requester->acked = acked;
    requester->retries_left = qp->settings->retries;
    if (acked < requester->awaited)
        restart_ack_timer(qp);
    /* After a needless timeout, an ACK can cover what was about to be sent again. */
    requester->next = MAX(requester->next, acked);
    while (requester->current && requester->current->end <= acked)
        requester->current = requester->current->next;
    while (requester->oldest && requester->oldest->end <= acked)
        complete_oldest(qp, WC_SUCCESS);
}

/* An ACK covers its own PSN, and a NAK the ones before its own. */
void requester_receive_ack(QueuePair *qp, const Packet *ack)
{
    Requester *requester = &qp->requester;
    bool is_nak = ack->aeth.syndrome == AETH_NAK_SEQUENCE;
    uint64_t acked = requester->acked + ((ack->psn + !is_nak - requester->acked) & PSN_MASK);
    if (acked > requester->sent)
        return;
    if (acked > requester->acked)
        note_progress(qp, acked);
    if (is_nak && acked < requester->sent)
        go_back(qp);
    else
        queue_next_packet(qp);
}
