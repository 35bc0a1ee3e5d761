/* The way from the adapter to the program: on a real host, a notice takes time to cross the bus. */
#include "models/transport/internal.h"

typedef struct {
    Timer timer;
    QueuePair *qp;
    Delivery delivery; /* of a completion, only the tag */
    WcStatus status;
} Notice;

_Static_assert(sizeof(Notice) <= sizeof(WorkRequest), "they share a pool");

static inline void hand_over(QueuePair *qp, const Delivery *delivery)
{
    qp->responder.messages++;
    qp->responder.last_delivery = qp->shard->now;
    qp->settings->on_message(qp, delivery);
}

static Notice take_notice(Timer *timer)
{
    Notice notice = *(Notice *)timer;
    pool_give(&notice.qp->shard->pools[POOL_WORK_REQUESTS], timer);
    return notice;
}

static void delivery_is_due(Timer *timer)
{
    Notice notice = take_notice(timer);
    notice.qp->responder.unannounced--;
    hand_over(notice.qp, &notice.delivery);
}

static void completion_is_due(Timer *timer)
{
    Notice notice = take_notice(timer);
    notice.qp->settings->on_completion(notice.qp, notice.status, notice.delivery.tag);
}

G_GNUC_NO_INLINE static void send_notice(const Notice *notice, SimTime delay)
{
    Shard *shard = notice->qp->shard;
    Notice *copy = pool_take(&shard->pools[POOL_WORK_REQUESTS]);
    *copy = *notice;
    timer_set(shard, notice->qp->port->node, &copy->timer, shard->now + delay);
}

void qp_deliver(QueuePair *qp, const Delivery *delivery, bool is_request)
{
    if (G_LIKELY(!qp->host)) {
        hand_over(qp, delivery);
        return;
    }
    qp->responder.unannounced++;
    bool is_stored = is_request && !qp->settings->bypasses_storage;
    send_notice(&(Notice){{delivery_is_due}, qp, *delivery, WC_SUCCESS},
                qp->host->receive_latency + (is_stored ? qp->host->service_time : 0));
}

void qp_complete(QueuePair *qp, WcStatus status, uint32_t tag)
{
    if (G_UNLIKELY(status != WC_SUCCESS)) {
        qp->requester.flushed += status == WC_WR_FLUSH_ERR;
        if (qp->requester.status == WC_SUCCESS)
            qp->requester.status = status;
    }
    if (G_LIKELY(!qp->host))
        qp->settings->on_completion(qp, status, tag);
    else
        send_notice(&(Notice){{completion_is_due}, qp, {.tag = tag}, status},
                    qp->host->receive_latency);
}
