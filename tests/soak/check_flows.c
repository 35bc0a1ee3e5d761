/* How each entry of the traffic ended, and what it delivered. */
#include "models/workload/tally.h"
#include "tests/soak/trial.h"

enum { DEFAULT_TIMEOUT = 14 };

/* It starts when the managers have dealt with every upset, on a fabric that is whole again. */
static bool meets_whole_fabric(const Trial *trial, const Traffic *traffic)
{
    if (traffic->start < trial->premises.settled_at)
        return false;
    const Topology *topology = trial->scenario->topology;
    for (uint32_t end = 0; end < 2 * topology->cable_count; end++)
        if (fabric_port(trial->fabric, topology->cables[end / 2].ends[end % 2])->state !=
            PORT_ACTIVE)
            return false;
    for (size_t i = 0; i < trial->scenario->sm.seat_count; i++)
        if (trial->scenario->sm.seats[i].running &&
            management_state(trial->fabric->management, trial->scenario->sm.seats[i].port.node) ==
                SM_NOT_ACTIVE)
            return false;
    return true;
}

/* Those that can touch the entry. A credit loop does only if it has locked. */
static unsigned hazards_for(const Trial *trial, const Traffic *traffic)
{
    unsigned hazards = trial->premises.hazards;
    if (!trial->simulation->deadlock.cycle)
        hazards &= ~CREDIT_LOOPS;
    if (!traffic->audience)
        hazards &= ~GROUP_GAPS;
    return meets_whole_fabric(trial, traffic) ? hazards & ~UPSETS : hazards;
}

static bool may_time_out(unsigned hazards, const Traffic *traffic)
{
    return hazards & (LOSSES | HOLD_UPS) || traffic->timeout < DEFAULT_TIMEOUT;
}

static bool may_complete_with(WcStatus status, unsigned hazards, const Flow *flow)
{
    const Traffic *traffic = flow->traffic;
    switch (status) {
    case WC_SUCCESS:
        return true;
    case WC_RETRY_EXC_ERR: /* also when the peer has failed, and answers no more */
        return may_time_out(hazards, traffic) ||
               (flow->is_two_way && traffic->rnr_retry < RNR_RETRY_FOR_EVER);
    case WC_RNR_RETRY_EXC_ERR:
        return traffic_counts_receives(traffic) && traffic->rnr_retry < RNR_RETRY_FOR_EVER;
    case WC_WR_FLUSH_ERR: /* it was in the Error state before it had a request out */
        return traffic_may_be_refused(traffic) || (traffic->cm && may_time_out(hazards, traffic));
    case WC_REM_ACCESS_ERR:
    case WC_REM_INV_REQ_ERR:
        return traffic_may_be_refused(traffic);
    default:
        return false;
    }
}

static bool may_fault(FlowFault fault, unsigned hazards)
{
    static const unsigned causes[] = {
        [FLOW_NO_PATH] = UPSETS | PARTITIONS,
        [FLOW_NO_ANSWER] = LOSSES | HOLD_UPS,
        [FLOW_NO_MEMBER] = PARTITIONS,
        [FLOW_NOT_JOINED] = LOSSES | HOLD_UPS,
        [FLOW_NO_ALTERNATE] = UPSETS | PARTITIONS,
    };
    return hazards & causes[fault];
}

/* What a receiver has taken is the start of the stream, and holds all that was acknowledged. */
static void check_sequence(const Flow *flow, const QueuePair *from, const QueuePair *to)
{
    const Requester *requester = &from->requester;
    uint64_t taken = (to->responder.expected_psn - to->settings->first_psn) & PSN_MASK;
    require(EXACTLY_ONCE, requester->acked <= taken && taken <= requester->sent,
            "'%s' has %lu packets acknowledged, %lu taken and %lu sent", flow->traffic->name,
            requester->acked, taken, requester->sent);
}

static void check_flow(const Flow *flow, unsigned hazards)
{
    const char *name = flow->traffic->name;
    if (flow->fault) {
        require(FAILURE_HAS_CAUSE, may_fault(flow->fault, hazards), "'%s' has FlowFault %d", name,
                flow->fault);
        return;
    }
    for (uint32_t i = 0; flow->start && !flow->listeners && i < 2 * flow->connection_count; i++) {
        const Connection *connection = &flow->connections[i / 2];
        const QueuePair *ends[] = {&connection->near.qp, &connection->far.qp}, *own = ends[i % 2];
        require(FAILURE_HAS_CAUSE, may_complete_with(own->requester.status, hazards, flow),
                "'%s' fails with %s", name, wc_status_name(own->requester.status));
        if (own->settings->transport == TRANSPORT_RC)
            check_sequence(flow, own, ends[!(i % 2)]);
    }
}

static bool may_lose_messages(unsigned hazards, const Traffic *traffic)
{
    return traffic->transport != TRANSPORT_RC &&
           (hazards & (LOSSES | HOLD_UPS) || traffic_counts_receives(traffic) ||
            traffic_may_be_refused(traffic) || traffic_has(traffic, "qkey"));
}

/* RC with a timeout ends one way or the other, unless it waits for its peer's turn. */
static bool may_stall(unsigned hazards, const Traffic *traffic)
{
    if (hazards & HOLD_UPS)
        return true;
    if (traffic->kind)
        return hazards & LOSSES;
    if (traffic->transport == TRANSPORT_RC)
        return traffic->timeout == 0 && (hazards & LOSSES || traffic->cm);
    return (traffic->pattern == PATTERN_PING_PONG && may_lose_messages(hazards, traffic)) ||
           (traffic->cm && hazards & LOSSES);
}

static uint64_t messages_asked_for(const Job *job)
{
    const Traffic *traffic = job->traffic;
    uint64_t hosts = traffic->members->len, receivers = 0;
    if (traffic->pattern == PATTERN_ALL_TO_ALL)
        return hosts * (hosts - 1) * traffic->count;
    if (traffic->pattern != PATTERN_MULTICAST)
        return hosts * traffic->count * (traffic->pattern == PATTERN_PING_PONG ? 2 : 1);
    for (uint32_t i = 0; i < job->flows->listener_count; i++)
        receivers += job->flows->listeners[i].subscription->is_member;
    return receivers * traffic->count;
}

static void check_amounts(const Job *job, const Tally *tally, const json_t *results)
{
    const Traffic *traffic = job->traffic;
    require(ALL_DELIVERED, traffic->duration || tally->messages == messages_asked_for(job),
            "'%s' delivered %lu messages of %lu", traffic->name, tally->messages,
            messages_asked_for(job));
    require(ALL_DELIVERED,
            !traffic_has(traffic, "size") || tally->bytes == tally->messages * traffic->size,
            "'%s' delivered %lu bytes in %lu messages", traffic->name, tally->bytes,
            tally->messages);
    uint64_t steps = traffic->op == OP_FETCH_ADD ? tally->messages : tally->swaps;
    double value = traffic->op >= OP_FETCH_ADD ? number_in(results, "atomic_value") : 0;
    require(EXACTLY_ONCE, value == steps, "'%s' left %.0f in its words after %lu steps",
            traffic->name, value, steps);
}

static void check_job(const Trial *trial, const Job *job)
{
    const Traffic *traffic = job->traffic;
    const json_t *results =
        json_object_get(json_object_get(trial->results, "flows"), traffic->name);
    unsigned hazards = hazards_for(trial, traffic);
    Tally tally = job_tally(job, trial->simulation->drained);
    for (uint32_t i = 0; i < job->flow_count; i++)
        check_flow(&job->flows[i], hazards);
    require(EXACTLY_ONCE, tally.corrupt == 0, "'%s' placed %lu packets wrongly", traffic->name,
            tally.corrupt);
    require(LOSS_HAS_CAUSE,
            tally.retransmits == 0 || may_time_out(hazards, traffic) || tally.rnr_naks > 0 ||
                trial->fabric->network->adaptive_sls,
            "'%s' sent %lu packets again", traffic->name, tally.retransmits);
    require(FAILURE_HAS_CAUSE,
            (tally.status == STATUS_FAILED) == json_is_string(json_object_get(results, "error")),
            "the status of '%s' and its error do not go together", traffic->name);
    EndReason reason = trial->simulation->reason;
    require(END_HAS_CAUSE,
            tally.status != STATUS_UNFINISHED ||
                (reason == END_STALLED ? may_stall(hazards, traffic) || !trial->is_idle
                                       : reason != END_DONE),
            "'%s' is unfinished", traffic->name);
    if (tally.status == STATUS_DONE && !job->program && !may_lose_messages(hazards, traffic))
        check_amounts(job, &tally, results);
}

void check_flows(const Trial *trial)
{
    const Workload *workload = trial->simulation->workload;
    for (unsigned i = 0; i < workload->job_count; i++)
        check_job(trial, &workload->jobs[i]);
}
