#include "tools/results/flows.h"

#include <math.h>

#include "models/workload/pattern.h"
#include "models/workload/tally.h"
#include "tools/output/json.h"
#include "tools/results/blame.h"
#include "tools/results/explain.h"
#include "tools/results/fabric.h"

static const char *const status_names[] = {"done", "unfinished", "failed"};

static SimTime finish_of(const Simulation *simulation, const Tally *tally)
{
    return tally->last_delivery ? tally->last_delivery - simulation->fabric->time_zero : 0;
}

static double gbps_of(const Simulation *simulation, const Traffic *traffic, const Tally *tally)
{
    if (tally->bytes == 0)
        return 0;
    return 8.0 * tally->bytes / sim_to_ns(finish_of(simulation, tally) - traffic->start);
}

static json_t *failure_json(const Simulation *simulation, const Tally *tally)
{
    const Names *names = simulation->scenario->names;
    const Flow *flow = tally->failed;
    g_autofree char *from = port_name(names, flow->from);
    g_autofree char *to = port_name(names, flow->to);
    switch (flow->fault) {
    case FLOW_NO_PATH: {
        g_autofree char *blame = blame_no_path(simulation, flow->from, flow->to);
        return json_sprintf("no path from %s to %s%s", from, to, blame);
    }
    case FLOW_NO_ANSWER:
        return json_sprintf("the subnet administrator did not answer %s's request for a path to %s",
                            from, to);
    case FLOW_NO_MEMBER:
        return json_sprintf("%s is no member of the partition '%s'", from,
                            flow->traffic->partition);
    case FLOW_NOT_JOINED: {
        const Audience *audience = flow->traffic->audience;
        g_autofree char *fault = subscription_fault(
            audience_subscription(audience, simulation->fabric, flow->from, JOIN_SEND_ONLY));
        return json_sprintf("%s could not join the group '%s'%s%s", from, audience->name,
                            fault ? ": " : " in time", fault ? fault : "");
    }
    case FLOW_NO_ALTERNATE:
        return json_sprintf("no alternate path from %s to %s", from, to);
    case FLOW_SL_DROPPED:
        return json_sprintf("SL%d is mapped to VL15 between %s and %s, which drops it",
                            flow->connections[0].near.qp.path.sl, from,
                            flow->listeners ? "its group" : to);
    default:
        for (uint32_t i = 0; i < flow->connection_count; i++) {
            if (!handshake_has_failed(flow->connections[i].handshake))
                continue;
            g_autofree char *peer = port_name(names, pattern_peer(flow, &flow->connections[i]));
            return json_sprintf("%s did not answer %s's request for a connection", peer, from);
        }
        return json_string(wc_status_name(tally->completion_error));
    }
}

/* Takes the histogram's memory. */
static void add_figures(json_t *json, const Simulation *simulation, const Traffic *traffic,
                        const Tally *tally, Histogram *latency)
{
    json_object_set_new(json, "status", json_string(status_names[tally->status]));
    if (tally->failed)
        json_object_set_new(json, "error", failure_json(simulation, tally));
    if (tally->receive_error)
        json_object_set_new(json, "receive_error",
                            json_string(wc_status_name(tally->receive_error)));
    add_count(json, "messages", tally->messages);
    add_count(json, "bytes", tally->bytes);
    add_count(json, "packets", tally->packets);
    add_count(json, "retransmits", tally->retransmits);
    add_count(json, "acks", tally->acks);
    add_count(json, "receives", tally->receives);
    add_count(json, "flushed", tally->flushed);
    add_count(json, "rnr_naks", tally->rnr_naks);
    if (traffic->verify)
        add_count(json, "corrupt", tally->corrupt);
    if (traffic->migrate)
        add_count(json, "migrations", tally->migrations);
    if (traffic->op == OP_COMPARE_SWAP)
        add_count(json, "swaps", tally->swaps);
    json_object_set_new(json, "finish_ns", nanoseconds_json(finish_of(simulation, tally)));
    json_object_set_new(json, "gbps", rate_json(gbps_of(simulation, traffic, tally)));
    json_object_set_new(json, "latency_ns", latency_json(latency));
    histogram_clear(latency);
}

json_t *host_json(const Simulation *simulation, PortRef port)
{
    const Names *names = simulation->scenario->names;
    if (port.port == node_first_cabled_port(&simulation->scenario->topology->nodes[port.node]))
        return json_string(node_name(names, port.node));
    return port_name_json(names, port);
}

static json_t *per_flow_json(const Simulation *simulation, const Job *job)
{
    json_t *list = json_array();
    for (const Flow *flow = job->flows; flow < job->flows + job->flow_count; flow++) {
        json_t *json =
            json_pack("{so so}", "from", host_json(simulation, flow->from), "to",
                      flow->connection_count == 1 ? host_json(simulation, flow->to) : json_null());
        Tally tally = flow_tally(flow, simulation->drained);
        Histogram latency = {0};
        flow_latency(flow, &latency);
        add_figures(json, simulation, job->traffic, &tally, &latency);
        json_array_append_new(list, json);
    }
    return list;
}

static json_t *members_json(const Simulation *simulation, const Flow *flow)
{
    json_t *members = json_object();
    for (uint32_t i = 0; i < flow->listener_count; i++) {
        const Responder *responder = &flow->listeners[i].endpoint.qp.responder;
        Tally tally = {.bytes = responder->bytes, .last_delivery = responder->last_delivery};
        json_auto_t *name = host_json(simulation, flow->listeners[i].port);
        json_object_set_new(members, json_string_value(name),
                            json_pack("{sI sI so so}", "messages", (json_int_t)responder->messages,
                                      "bytes", (json_int_t)tally.bytes, "finish_ns",
                                      nanoseconds_json(finish_of(simulation, &tally)), "gbps",
                                      rate_json(gbps_of(simulation, flow->traffic, &tally))));
    }
    return members;
}

static json_t *spread_json(const Simulation *simulation, const Job *job)
{
    double min = INFINITY, max = 0, sum = 0;
    for (uint32_t i = 0; i < job->flow_count; i++) {
        Tally tally = flow_tally(&job->flows[i], simulation->drained);
        double gbps = gbps_of(simulation, job->traffic, &tally);
        min = fmin(min, gbps);
        max = fmax(max, gbps);
        sum += gbps;
    }
    return json_pack("{so so so}", "min", rate_json(min), "mean", rate_json(sum / job->flow_count),
                     "max", rate_json(max));
}

static uint64_t sum_of_words(const Job *job)
{
    uint64_t sum = 0;
    GHashTableIter regions;
    g_hash_table_iter_init(&regions, job->regions);
    for (void *region; g_hash_table_iter_next(&regions, NULL, &region);)
        sum += ((const MemoryRegion *)region)->word;
    return sum;
}

/* Of the end that sends first. */
static json_t *qp_state_json(const Job *job, const Tally *tally)
{
    const Flow *flow = tally->failed ? tally->failed : job->flows;
    QpState state = flow->connections[0].near.qp.state;
    return json_string(qp_state_name(tally->completion_error ? QP_ERROR : state));
}

static void add_pattern_figures(json_t *json, const Simulation *simulation, const Job *job,
                                const Tally *tally)
{
    json_object_set_new(json, "qp_state", qp_state_json(job, tally));
    if (job->traffic->op >= OP_FETCH_ADD)
        add_count(json, "atomic_value", sum_of_words(job));
    if (job->traffic->audience)
        json_object_set_new(json, "members", members_json(simulation, job->flows));
    else if (job->traffic->pattern != PATTERN_SINGLE)
        json_object_set_new(json, "flow_gbps", spread_json(simulation, job));
}

static json_t *job_json(const Simulation *simulation, const Job *job)
{
    json_t *json = json_object();
    Tally tally = job_tally(job, simulation->drained);
    Histogram latency = {0};
    job_latency(job, &latency);
    add_figures(json, simulation, job->traffic, &tally, &latency);
    json_object_set_new(json, "flows", json_integer(job->flow_count));
    if (job->program && tally.failed && job->flow_count > 1 && tally.completion_error)
        json_object_set_new(json, "failed_between",
                            json_pack("[oo]", host_json(simulation, tally.failed->from),
                                      host_json(simulation, tally.failed->to)));
    if (job->program) {
        json_object_set_new(json, "workload", json_string(job->traffic->kind->key));
        json_object_update_new(json, job->traffic->kind->report(job->program));
    } else {
        add_pattern_figures(json, simulation, job, &tally);
    }
    if (simulation->scenario->explain)
        json_object_set_new(json, "latency_split",
                            latency_split_json(simulation, job - simulation->workload->jobs));
    if (job->traffic->per_flow)
        json_object_set_new(json, "per_flow", per_flow_json(simulation, job));
    return json;
}

json_t *flows_json(const Simulation *simulation)
{
    json_t *flows = json_object();
    for (unsigned i = 0; i < simulation->workload->job_count; i++) {
        const Job *job = &simulation->workload->jobs[i];
        json_object_set_new(flows, job->traffic->name, job_json(simulation, job));
    }
    return flows;
}
