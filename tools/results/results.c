#include "tools/results/results.h"

#include "models/workload/tally.h"
#include "tools/results/cables.h"
#include "tools/results/explain.h"
#include "tools/results/fabric.h"
#include "tools/results/flows.h"
#include "tools/results/groups.h"
#include "tools/results/ports.h"
#include "tools/results/profiles.h"
#include "tools/results/sm.h"
#include "tools/results/subnets.h"
#include "tools/results/switching.h"

enum { RESULTS_VERSION = 1 };

static json_t *totals_json(const Simulation *simulation)
{
    Tally tally = workload_tally(simulation->workload, simulation->drained);
    return json_pack("{sI sI sI sI sI}", "packets", (json_int_t)tally.packets, "packet_hops",
                     (json_int_t)engine_work(simulation->fabric->network->engine), "dropped",
                     (json_int_t)packets_dropped(simulation), "bytes", (json_int_t)tally.bytes,
                     "retransmits", (json_int_t)tally.retransmits);
}

static json_t *deadlock_json(const Simulation *simulation)
{
    const Deadlock *deadlock = &simulation->deadlock;
    if (!deadlock->cycle)
        return json_null();
    json_t *cycle = json_array();
    for (unsigned i = 0; i < deadlock->cycle->len; i++) {
        LaneRef lane = g_array_index(deadlock->cycle, LaneRef, i);
        json_array_append_new(cycle,
                              json_pack("{so si}", "port",
                                        port_name_json(simulation->scenario->names, lane.port),
                                        "vl", lane.vl));
    }
    return json_pack("{so so}", "at_ns",
                     nanoseconds_json(deadlock->since - simulation->fabric->time_zero), "cycle",
                     cycle);
}

#define LOST_PACKET "a flow waits for a packet that was lost, and nothing will send it again"

static json_t *cause_json(const Simulation *simulation)
{
    if (simulation->deadlock.cycle && simulation->reason != END_NO_SUBNET)
        return json_sprintf("a credit loop: each of %u ports waits for buffer that the next one's "
                            "packets hold",
                            simulation->deadlock.cycle->len);
    if (simulation->reason == END_NO_SUBNET)
        return no_subnet_json(simulation);
    if (simulation->reason != END_STALLED)
        return json_null();
    g_autofree char *cause = describe_unserved_lane(simulation);
    const Workload *workload = simulation->workload;
    for (unsigned i = 0; !cause && i < workload->job_count; i++)
        if (workload->jobs[i].program && !job_tally(&workload->jobs[i], true).failed)
            cause = program_describe_wait(workload->jobs[i].program, simulation->scenario->names);
    return json_string(cause ? cause : LOST_PACKET);
}

/* The end has room for one cause, and each entry that has stalled may have its own. */
static json_t *with_causes(const Simulation *simulation, json_t *flows)
{
    if (simulation->reason != END_STALLED)
        return flows;
    g_autofree char *lane = describe_unserved_lane(simulation);
    const Workload *workload = simulation->workload;
    for (const Job *job = workload->jobs; job < workload->jobs + workload->job_count; job++) {
        if (job_tally(job, simulation->drained).status != STATUS_UNFINISHED)
            continue;
        g_autofree char *wait =
            job->program ? program_describe_wait(job->program, simulation->scenario->names) : NULL;
        json_object_set_new(json_object_get(flows, job->traffic->name), "cause",
                            json_string(lane   ? lane
                                        : wait ? wait
                                               : LOST_PACKET));
    }
    return flows;
}

static json_t *end_json(const Simulation *simulation)
{
    static const char *const reasons[] = {"done",     "until",     "stalled",
                                          "deadlock", "no-subnet", "interrupted"};
    SimTime until = simulation->scenario->until;
    return json_pack("{ss so so so}", "reason", reasons[simulation->reason], "at_ns",
                     nanoseconds_json(simulation->end - simulation->fabric->time_zero), "cause",
                     cause_json(simulation), "until_ns",
                     until == SIM_NEVER ? json_null() : nanoseconds_json(until));
}

json_t *results_json(const Simulation *simulation, bool with_ports)
{
    return json_pack(
        "{si so* so so* so so* so* so so so* so so so so* so* so so so so}", "version",
        RESULTS_VERSION, "partial", simulation->reason == END_INTERRUPTED ? json_true() : NULL,
        "fabric", fabric_json(simulation->scenario->topology), "profiles",
        profiles_json(simulation->scenario), "sm", sm_json(simulation), "subnets",
        subnets_json(simulation), "routers", routers_json(simulation), "groups",
        groups_json(simulation), "flows", with_causes(simulation, flows_json(simulation)), "ports",
        with_ports ? ports_json(simulation) : NULL, "errors", port_errors_json(simulation),
        "degraded", degraded_json(simulation), "congestion",
        congestion_json(simulation, with_ports), "adaptive_routing",
        adaptive_routing_json(simulation), "congestion_control",
        congestion_control_json(simulation), "totals", totals_json(simulation), "deadlock",
        deadlock_json(simulation), "end", end_json(simulation), "time_zero_ns",
        nanoseconds_json(simulation->fabric->time_zero));
}
