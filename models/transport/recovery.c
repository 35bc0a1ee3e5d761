/* What an RC requester makes of responses and of silence: progress, go-back-N, waiting out an RNR
 * NAK, and failure. */
#include "models/transport/internal.h"
#include "models/transport/reorder.h"
#include "models/transport/stamp.h"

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

void requester_restart_ack_timer(QueuePair *qp)
{
    wait_until(qp, qp->shard->now + qp->settings->ack_timeout);
}

G_GNUC_NO_INLINE static void retry(QueuePair *qp)
{
    Requester *requester = &qp->requester;
    if (requester->retries_left > 0) {
        requester->retries_left--;
        requester_restart_ack_timer(qp);
        requester_rewind(qp);
    } else if (!qp_migrate(qp)) {
        qp_fail(qp, WC_RETRY_EXC_ERR);
    }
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
    retry(qp);
}

static void note_progress(QueuePair *qp, uint64_t acked)
{
    Requester *requester = &qp->requester;
    requester->acked = acked;
    requester->retries_left = qp->settings->retries;
    requester->rnr_retries_left = qp->settings->rnr_retries;
    requester->has_asked_again = false;
    if (acked < requester->awaited)
        requester_restart_ack_timer(qp);
    /* After a needless timeout, an ACK can cover what was about to be sent again. */
    requester->next = MAX(requester->next, acked);
    while (requester->current && requester->current->end <= acked)
        requester->current = requester->current->next;
    while (requester->oldest && requester->oldest->end <= acked)
        requester_complete_oldest(qp, WC_SUCCESS);
}

/* Takes all packets before `number` as acknowledged. Only its own answer completes a read or an
 * atomic, so it returns false if one lies in between. */
ALWAYS_INLINE bool acknowledge_before(QueuePair *qp, uint64_t number)
{
    Requester *requester = &qp->requester;
    uint64_t reach = number;
    for (const WorkRequest *request = requester->oldest; request && request->first < reach;
         request = request->next)
        if (G_UNLIKELY(op_fetches(request->message.op)))
            reach = MAX(request->first, requester->acked);
    if (reach > requester->acked)
        note_progress(qp, reach);
    return reach == number;
}

/* Every later response shows the same gap, and must not cost a retry each. */
void requester_ask_again(QueuePair *qp)
{
    if (qp->requester.has_asked_again)
        return;
    qp->requester.has_asked_again = true;
    retry(qp);
}

static void wait_for_receiver(QueuePair *qp, unsigned timer_code)
{
    Requester *requester = &qp->requester;
    if (requester->next == requester->acked && qp->shard->now < requester->not_before)
        return; /* it waits already, and the NAK is for another copy of the packet */
    if (requester->rnr_retries_left == 0) {
        qp_fail(qp, WC_RNR_RETRY_EXC_ERR);
        return;
    }
    requester->rnr_retries_left -= requester->rnr_retries_left != RNR_RETRY_FOR_EVER;
    requester->retries_left = qp->settings->retries; /* the peer is alive */
    requester->awaited = requester->acked;
    requester->is_paced = true;
    requester->not_before = qp->shard->now + rnr_wait_of_code(timer_code);
    qp_recall(qp, &requester->queued);
    requester_rewind(qp);
}

G_GNUC_NO_INLINE static void take_nak(QueuePair *qp, unsigned syndrome)
{
    if (syndrome == AETH_NAK_SEQUENCE)
        retry(qp);
    else if (syndrome < AETH_NAK_SEQUENCE)
        wait_for_receiver(qp, syndrome - AETH_RNR_NAK);
    else
        qp_fail(qp, syndrome == AETH_NAK_ACCESS ? WC_REM_ACCESS_ERR : WC_REM_INV_REQ_ERR);
}

G_GNUC_NO_INLINE static void take_answer(QueuePair *qp, const Packet *answer, uint64_t number)
{
    const WorkRequest *request = qp->requester.oldest;
    const Message *message = &request->message;
    Responder *inbound = &qp->responder;
    bool is_atomic = message->op != OP_READ;
    inbound->bytes += is_atomic ? ATOMIC_BYTES : answer->payload;
    inbound->last_delivery = qp->shard->now;
    if (qp->settings->verifies && !is_atomic)
        inbound->corrupt +=
            !stamp_matches(answer, 0, message->offset + (number - request->first) * qp->path.mtu);
    if (number + 1 == request->end)
        qp_deliver(qp,
                   &(Delivery){request->posted, answer->arrived, message->size, message->tag,
                               (uint64_t)answer->aeth.original_high << 32 | answer->immediate,
                               false},
                   false);
    note_progress(qp, number + 1);
}

typedef enum { TAKEN, TAKEN_ANSWER, BEYOND_GAP } Reception;

/* An ACK covers its own PSN. A NAK, or an answer with data, covers those before its own. */
ALWAYS_INLINE Reception take_response(QueuePair *qp, const Packet *response)
{
    Requester *requester = &qp->requester;
    bool is_answer = response->opcode != RC_ACKNOWLEDGE;
    bool is_ack = !is_answer && response->aeth.syndrome < AETH_RNR_NAK;
    uint32_t psn = response->psn + is_ack - qp->settings->first_psn;
    uint64_t number = requester->acked + ((psn - requester->acked) & PSN_MASK);
    if (number + !is_ack > requester->sent)
        return TAKEN;
    if (G_UNLIKELY(!acknowledge_before(qp, number)))
        return BEYOND_GAP;
    if (G_UNLIKELY(is_answer)) {
        take_answer(qp, response, number);
        return TAKEN_ANSWER;
    }
    if (G_UNLIKELY(!is_ack))
        take_nak(qp, response->aeth.syndrome);
    return TAKEN;
}

bool requester_take_early(QueuePair *qp, const Packet *response)
{
    return take_response(qp, response) != BEYOND_GAP;
}

void requester_receive(QueuePair *qp, const Packet *response)
{
    Reception reception = take_response(qp, response);
    if (G_UNLIKELY(reception != TAKEN)) {
        Reorder *reorder = qp->responder.reorder;
        if (reorder && reception == TAKEN_ANSWER)
            reorder_catch_up_responses(reorder);
        else if (reorder)
            reorder_hold_response(reorder, response);
        else if (reception == BEYOND_GAP)
            requester_ask_again(qp);
    }
    requester_queue_next(qp);
}
