#include "models/workload/tally.h"

#include "models/workload/program.h"

static void tally_add(Tally *sum, Tally part)
{
    sum->status = MAX(sum->status, part.status);
    if (!sum->failed) {
        sum->failed = part.failed;
        sum->completion_error = part.completion_error;
    }
    if (!sum->receive_error)
        sum->receive_error = part.receive_error;
    sum->flushed += part.flushed;
    sum->rnr_naks += part.rnr_naks;
    sum->corrupt += part.corrupt;
    sum->migrations += part.migrations;
    sum->swaps += part.swaps;
    sum->messages += part.messages;
    sum->unannounced += part.unannounced;
    sum->bytes += part.bytes;
    sum->packets += part.packets;
    sum->retransmits += part.retransmits;
    sum->receives += part.receives;
    sum->acks += part.acks;
    sum->last_delivery = MAX(sum->last_delivery, part.last_delivery);
    sum->last_completion = MAX(sum->last_completion, part.last_completion);
}

static Tally endpoint_tally(const Endpoint *endpoint)
{
    const Requester *requester = &endpoint->qp.requester;
    const Responder *responder = &endpoint->qp.responder;
    bool failed = requester->status != WC_SUCCESS;
    return (Tally){
        .status = failed ? STATUS_FAILED : STATUS_DONE,
        .failed = failed ? endpoint->flow : NULL,
        .completion_error = requester->status,
        .receive_error = responder->status,
        .flushed = requester->flushed,
        .rnr_naks = responder->rnr_naks,
        .corrupt = responder->corrupt,
        .messages = responder->messages,
        .unannounced = responder->unannounced,
        .bytes = responder->bytes,
        .packets = requester->sent,
        .retransmits = requester->retransmits,
        .receives = responder->receives,
        .acks = responder->acks,
        .last_delivery = responder->last_delivery,
    };
}

Tally flow_tally(const Flow *flow, bool drained)
{
    if (flow->fault)
        return (Tally){
            .status = STATUS_FAILED, .failed = flow, .last_completion = flow->last_completion};
    Tally tally = {.last_completion = flow->last_completion, .swaps = flow->swaps};
    for (uint32_t i = 0; i < flow->connection_count; i++) {
        tally_add(&tally, endpoint_tally(&flow->connections[i].near));
        tally_add(&tally, endpoint_tally(&flow->connections[i].far));
        if (handshake_has_failed(flow->connections[i].handshake))
            tally_add(&tally, (Tally){.status = STATUS_FAILED, .failed = flow});
        tally.migrations += qp_has_migrated(&flow->connections[i].near.qp);
    }
    bool is_awaited = flow->listener_count == 0 && tally.messages < flow->posted;
    for (uint32_t i = 0; i < flow->listener_count; i++) {
        const GroupListener *listener = &flow->listeners[i];
        tally_add(&tally, endpoint_tally(&listener->endpoint));
        is_awaited |= listener->subscription && listener->subscription->is_member &&
                      listener->endpoint.qp.responder.messages < flow->posted;
    }
    bool all_sent = flow->closed && flow->completed == flow->posted;
    if (!flow->traffic->kind && (!all_sent || tally.unannounced || (!drained && is_awaited)))
        tally.status = MAX(tally.status, STATUS_UNFINISHED);
    return tally;
}

Tally job_tally(const Job *job, bool drained)
{
    Tally tally = {0};
    for (uint32_t i = 0; i < job->flow_count; i++)
        tally_add(&tally, flow_tally(&job->flows[i], drained));
    for (uint32_t i = 0; job->program && i < job->program->tasks->len; i++) {
        const Task *task = program_task(job->program, i);
        tally_add(&tally, (Tally){.status = task->has_finished ? STATUS_DONE : STATUS_UNFINISHED,
                                  .last_completion = task->finish});
    }
    return tally;
}

Tally workload_tally(const Workload *workload, bool drained)
{
    Tally tally = {0};
    for (unsigned i = 0; i < workload->job_count; i++)
        tally_add(&tally, job_tally(&workload->jobs[i], drained));
    return tally;
}

void flow_latency(const Flow *flow, Histogram *latency)
{
    for (uint32_t i = 0; i < flow->connection_count && flow->connections[i].near.latency; i++) {
        histogram_merge(latency, flow->connections[i].near.latency);
        histogram_merge(latency, flow->connections[i].far.latency);
    }
}

void job_latency(const Job *job, Histogram *latency)
{
    for (size_t i = 0; i < job->latency_count; i++)
        histogram_merge(latency, &job->latencies[i]);
}

uint64_t workload_deliveries(const Workload *workload)
{
    uint64_t count = 0;
    for (const Job *job = workload->jobs; job < workload->jobs + workload->job_count; job++)
        for (size_t i = 0; i < job->latency_count; i++)
            count += job->latencies[i].count;
    return count;
}

static double job_progress(const Job *job, SimTime now)
{
    const Traffic *traffic = job->traffic;
    if (traffic->duration)
        return (double)(now - traffic->start) / traffic->duration;
    if (job->program)
        return (double)program_finished_tasks(job->program) / job->program->tasks->len;
    Tally tally = job_tally(job, false);
    double messages =
        (double)traffic->count * job->flow_count * (traffic->pattern == PATTERN_PING_PONG ? 2 : 1);
    messages *= MAX(job->flows[0].listener_count, 1);
    uint32_t size = job->flows[0].message.size;
    return size ? tally.bytes / (messages * size) : tally.messages / messages;
}

double workload_progress(const Workload *workload, SimTime now)
{
    double sum = 0;
    for (unsigned i = 0; i < workload->job_count; i++) {
        double progress = job_progress(&workload->jobs[i], now);
        sum += CLAMP(progress, 0, 1);
    }
    return workload->job_count ? sum / workload->job_count : 1;
}
