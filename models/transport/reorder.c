#include "models/transport/reorder.h"

#include "models/transport/internal.h"

enum { REORDER_WINDOW = 4096 }; /* packets */

/* What has come early, of the requests or of the responses. */
typedef struct {
    Timer timer;
    QueuePair *qp;
    void (*report_gap)(QueuePair *qp);
    PacketQueue early; /* in order of `place_of` */
    SimTime deadline;
    bool timer_set;
} Backlog;

struct Reorder {
    Backlog requests, responses;
};

/* The sender goes back to the gap, so all that came after it will come again. */
static void give_up(Backlog *backlog)
{
    QueuePair *qp = backlog->qp;
    while (backlog->early.head)
        packet_free(qp->shard, packet_queue_pop(&backlog->early));
    if (qp->state != QP_ERROR)
        backlog->report_gap(qp);
}

static void watch(Backlog *backlog)
{
    if (!backlog->timer_set)
        timer_set(backlog->qp->shard, backlog->qp->port->node, &backlog->timer, backlog->deadline);
    backlog->timer_set = true;
}

static void timer_expired(Timer *timer)
{
    Backlog *backlog = (Backlog *)timer;
    backlog->timer_set = false;
    if (!backlog->early.head)
        return;
    if (backlog->qp->shard->now < backlog->deadline)
        watch(backlog);
    else
        give_up(backlog);
}

Reorder *reorder_new(QueuePair *qp)
{
    Reorder *reorder = g_new(Reorder, 1);
    *reorder = (Reorder){{.timer = {timer_expired}, .qp = qp, .report_gap = responder_report_gap},
                         {.timer = {timer_expired}, .qp = qp, .report_gap = requester_ask_again}};
    return reorder;
}

/* Counted from half the PSN space before `origin`. An ACK follows all else that has its PSN. */
static uint32_t place_of(const Packet *packet, uint32_t origin)
{
    bool is_ack = packet->opcode == RC_ACKNOWLEDGE && packet->aeth.syndrome < AETH_RNR_NAK;
    return 2 * ((packet->psn - origin + PSN_WINDOW) & PSN_MASK) + is_ack;
}

static void hold(Backlog *backlog, const Packet *packet, uint32_t expected_psn)
{
    Shard *shard = backlog->qp->shard;
    PacketQueue *early = &backlog->early;
    if (((packet->psn - expected_psn) & PSN_MASK) > REORDER_WINDOW) {
        give_up(backlog);
        return;
    }
    if (!early->head) {
        backlog->deadline = shard->now + REORDER_PATIENCE;
        watch(backlog);
    }
    uint32_t place = place_of(packet, expected_psn);
    if (!early->head || place_of(early->tail, expected_psn) < place) {
        packet_queue_append(early, packet_copy(shard, packet));
        return;
    }
    Packet **link = &early->head;
    while (place_of(*link, expected_psn) < place)
        link = &(*link)->next;
    if (place_of(*link, expected_psn) == place)
        return;
    Packet *copy = packet_copy(shard, packet);
    copy->next = *link;
    *link = copy;
}

void reorder_hold(Reorder *reorder, const Packet *packet)
{
    hold(&reorder->requests, packet, reorder->requests.qp->responder.expected_psn);
}

void reorder_catch_up(Reorder *reorder)
{
    QueuePair *qp = reorder->requests.qp;
    PacketQueue *early = &reorder->requests.early;
    reorder->requests.deadline = qp->shard->now + REORDER_PATIENCE;
    while (early->head && qp->state != QP_ERROR &&
           !psn_is_before(qp->responder.expected_psn, early->head->psn)) {
        Packet *packet = packet_queue_pop(early);
        if (packet->psn == qp->responder.expected_psn)
            responder_execute(qp, packet);
        packet_free(qp->shard, packet);
    }
}

void reorder_hold_response(Reorder *reorder, const Packet *response)
{
    const QueuePair *qp = reorder->responses.qp;
    hold(&reorder->responses, response, qp->requester.acked + qp->settings->first_psn);
}

void reorder_catch_up_responses(Reorder *reorder)
{
    QueuePair *qp = reorder->responses.qp;
    PacketQueue *early = &reorder->responses.early;
    reorder->responses.deadline = qp->shard->now + REORDER_PATIENCE;
    while (early->head && qp->state != QP_ERROR && requester_take_early(qp, early->head))
        packet_free(qp->shard, packet_queue_pop(early));
}
