#include "tests/soak/receipts.h"

#include <math.h>

#include "models/workload/job.h"

/* Of one endpoint. */
typedef struct {
    uint32_t deliveries, last_tag;
    GHashTable *tags; /* without RC, which may come in any order after a reroute */
    SimTime least_latency;
    uint32_t completions, successes;
    bool has_failed;
} Receipt;

struct Receipts {
    const Trial *trial;
    GHashTable *by_endpoint;
    QpSettings of_flows; /* the callbacks that it stands in front of */
};

/* A queue pair's callbacks take no context. */
static Receipts *open_receipts;

static Receipt *receipt_of(const Endpoint *endpoint)
{
    Receipt *receipt = g_hash_table_lookup(open_receipts->by_endpoint, endpoint);
    if (!receipt) {
        receipt = g_new(Receipt, 1);
        *receipt = (Receipt){.tags = g_hash_table_new(NULL, NULL), .least_latency = SIM_NEVER};
        g_hash_table_insert(open_receipts->by_endpoint, (void *)endpoint, receipt);
    }
    return receipt;
}

static void receipt_free(void *receipt)
{
    g_hash_table_unref(((Receipt *)receipt)->tags);
    g_free(receipt);
}

/* A copy that is under way as its tree changes is passed on along the new one too. */
static bool may_repeat(const Traffic *traffic)
{
    return traffic->audience && trial_has(open_receipts->trial, UPSETS);
}

static void see_delivery(QueuePair *qp, const Delivery *delivery)
{
    const Flow *flow = ((Endpoint *)qp)->flow;
    const Traffic *traffic = flow->traffic;
    Receipt *receipt = receipt_of((Endpoint *)qp);
    bool is_reliable = traffic->transport == TRANSPORT_RC;
    Invariant invariant = is_reliable ? EXACTLY_ONCE : AT_MOST_ONCE;
    require(invariant, delivery->size == flow->message.size, "'%s' delivers %u bytes of %u",
            traffic->name, delivery->size, flow->message.size);
    bool is_in_turn = is_reliable
                          ? delivery->tag == receipt->last_tag + 1
                          : g_hash_table_add(receipt->tags, GUINT_TO_POINTER(delivery->tag));
    require(invariant, is_in_turn || traffic->op == OP_COMPARE_SWAP || may_repeat(traffic),
            "'%s' delivers message %u after %u", traffic->name, delivery->tag, receipt->last_tag);
    require(ORDER_KEPT,
            is_reliable || delivery->tag > receipt->last_tag ||
                trial_has(open_receipts->trial, UPSETS),
            "'%s' delivers message %u after %u", traffic->name, delivery->tag, receipt->last_tag);
    receipt->deliveries++;
    receipt->last_tag = delivery->tag;
    receipt->least_latency = MIN(receipt->least_latency, qp->shard->now - delivery->posted);
    open_receipts->of_flows.on_message(qp, delivery);
}

static void see_completion(QueuePair *qp, WcStatus status, uint32_t tag)
{
    const Traffic *traffic = ((Endpoint *)qp)->flow->traffic;
    Receipt *receipt = receipt_of((Endpoint *)qp);
    receipt->completions++;
    require(EXACTLY_ONCE, tag == receipt->completions || traffic->op == OP_COMPARE_SWAP,
            "'%s' completes message %u in place of %u", traffic->name, tag, receipt->completions);
    require(EXACTLY_ONCE, !receipt->has_failed || status == WC_WR_FLUSH_ERR,
            "'%s' completes message %u with %s after a failure", traffic->name, tag,
            wc_status_name(status));
    receipt->has_failed |= status != WC_SUCCESS;
    receipt->successes += status == WC_SUCCESS;
    open_receipts->of_flows.on_completion(qp, status, tag);
}

Receipts *receipts_new(const Trial *trial)
{
    Receipts *receipts = open_receipts = g_new(Receipts, 1);
    *receipts = (Receipts){.trial = trial,
                           .by_endpoint = g_hash_table_new_full(NULL, NULL, NULL, receipt_free)};
    flow_bind(&receipts->of_flows);
    const Workload *workload = trial->simulation->workload;
    for (Job *job = workload->jobs; job < workload->jobs + workload->job_count; job++) {
        if (job->program)
            continue;
        job->qp_settings.on_message = see_delivery;
        job->qp_settings.on_completion = see_completion;
    }
    return receipts;
}

void receipts_free(Receipts *receipts)
{
    g_hash_table_unref(receipts->by_endpoint);
    g_free(receipts);
    open_receipts = NULL;
}

/* As much of the way as is certain: all of it within a subnet whose routes never vary, and else
 * nothing but that no link is faster than 12x NDR. */
static Way certain_way(const Trial *trial, const QueuePair *from)
{
    if (trial_has(trial, UPSETS) || from->alternate)
        return (Way){.slowest_gbps = link_data_gbps(SPEED_NDR, WIDTH_12X)};
    if (from->packet_flags & PACKET_ADAPTIVE || trial->fabric->network->adaptive_sls)
        return (Way){
            .slowest_gbps = link_data_gbps(from->port->cold->speed, from->port->cold->width),
            .flight = link_delay(&from->port->cold->config, from->port->cold->peer_config)};
    return follow_tables(trial, from->port, from->path.dlid);
}

static void check_speed(const Trial *trial, const Endpoint *source, const Endpoint *sink)
{
    const Flow *flow = sink->flow;
    const Receipt *receipt = receipt_of(sink);
    if (receipt->deliveries == 0)
        return;
    Way way = certain_way(trial, &source->qp);
    double bits = 8.0 * flow->message.size;
    double least_ns = sim_to_ns(way.flight) + bits / way.slowest_gbps;
    require(SPEED_LIMIT, sim_to_ns(receipt->least_latency) >= least_ns,
            "a message of '%s' took %.3f ns, where its way takes %.3f", flow->traffic->name,
            sim_to_ns(receipt->least_latency), least_ns);
    least_ns = receipt->deliveries * bits / way.slowest_gbps;
    if (flow->traffic->rate > 0)
        least_ns = fmax(least_ns, (receipt->deliveries - 1) * bits / flow->traffic->rate * 1e9);
    double took_ns = sim_to_ns(sink->qp.responder.last_delivery - flow->start);
    require(SPEED_LIMIT, took_ns >= least_ns, "%u messages of '%s' took %.3f ns, and need %.3f",
            receipt->deliveries, flow->traffic->name, took_ns, least_ns);
}

static void check_counts(const Endpoint *sender, const Endpoint *sink)
{
    const Traffic *traffic = sender->flow->traffic;
    uint32_t deliveries = receipt_of(sink)->deliveries, successes = receipt_of(sender)->successes;
    require(COUNTERS_TRUE, sink->qp.responder.messages == deliveries,
            "'%s' counts %lu messages of %u", traffic->name, sink->qp.responder.messages,
            deliveries);
    require(AT_MOST_ONCE, deliveries <= sender->numbered || may_repeat(traffic),
            "'%s' delivered %u messages of %u", traffic->name, deliveries, sender->numbered);
    /* A real host tells its program after it has sent the ACK. */
    bool is_on_bus = sink->qp.host && !open_receipts->trial->is_idle;
    require(EXACTLY_ONCE,
            traffic->transport != TRANSPORT_RC || successes <= deliveries || is_on_bus,
            "'%s' completed %u messages, and delivered %u", traffic->name, successes, deliveries);
}

static void close_flow(const Trial *trial, const Flow *flow)
{
    for (uint32_t i = 0; i < flow->listener_count; i++)
        check_counts(&flow->connections->near, &flow->listeners[i].endpoint);
    for (uint32_t i = 0; i < flow->connection_count && !flow->listeners; i++) {
        const Endpoint *near = &flow->connections[i].near, *far = &flow->connections[i].far;
        bool fetches = op_fetches(flow->traffic->op);
        check_counts(near, fetches ? near : far);
        if (flow->is_two_way)
            check_counts(far, near);
        check_speed(trial, fetches ? far : near, fetches ? near : far);
    }
}

void receipts_close(const Receipts *receipts)
{
    const Workload *workload = receipts->trial->simulation->workload;
    for (const Job *job = workload->jobs; job < workload->jobs + workload->job_count; job++)
        for (uint32_t i = 0; !job->program && i < job->flow_count; i++)
            if (job->flows[i].start && !job->flows[i].fault)
                close_flow(receipts->trial, &job->flows[i]);
}
