/* Why the run says that it ended, and what it left behind. */
#include "models/workload/tally.h"
#include "tests/soak/audit.h"

static size_t requests_of(const Endpoint *endpoint)
{
    size_t count = 0;
    for (const WorkRequest *at = endpoint->qp.requester.oldest; at; at = at->next)
        count++;
    return count;
}

/* A queue pair that waits for ever still holds its requests. */
static size_t requests_held(const Job *job)
{
    size_t count = 0;
    for (const Flow *flow = job->flows; flow < job->flows + job->flow_count; flow++)
        for (uint32_t i = 0; i < flow->connection_count; i++)
            count +=
                requests_of(&flow->connections[i].near) + requests_of(&flow->connections[i].far);
    return count;
}

static void check_pools(const Trial *trial)
{
    const Workload *workload = trial->simulation->workload;
    size_t held[SHARD_POOLS] = {0};
    bool holds_steps = false; /* as a task does that waits for ever */
    for (const Job *job = workload->jobs; job < workload->jobs + workload->job_count; job++) {
        FlowStatus status = job_tally(job, true).status;
        /* A ping-pong is done with its last answer, whose ACK may be lost. */
        bool may_wait = status != STATUS_DONE || job->traffic->timeout == 0;
        held[POOL_WORK_REQUESTS] += may_wait ? requests_held(job) : 0;
        holds_steps |= job->program && status != STATUS_DONE;
    }
    for (unsigned pool = 0; pool < SHARD_POOLS; pool++) {
        size_t left = engine_records_in_use(trial->fabric->network->engine, pool);
        require(POOLS_EMPTY, left == held[pool] || (holds_steps && pool == POOL_WORK_REQUESTS),
                "pool %u has %zu records in use, of which %zu are held", pool, left, held[pool]);
    }
}

static void check_cycle(const Trial *trial)
{
    const Deadlock *deadlock = &trial->simulation->deadlock;
    require(DEADLOCK_TRUE, trial_has(trial, CREDIT_LOOPS), "these routes should have no loop");
    for (unsigned i = 0; i < deadlock->cycle->len; i++) {
        LaneRef lane = g_array_index(deadlock->cycle, LaneRef, i);
        LaneRef next = g_array_index(deadlock->cycle, LaneRef, (i + 1) % deadlock->cycle->len);
        const Port *port = fabric_port(trial->fabric, lane.port);
        require(DEADLOCK_TRUE, port->peer_node == next.port.node, "%s does not lead to the next",
                name_of(trial, port));
        if (trial_has(trial, UPSETS)) /* which may have broken it since */
            continue;
        require(DEADLOCK_TRUE, (port->waiting_vls & ~port->ready_vls) >> lane.vl & 1,
                "VL%u of %s is not stuck", lane.vl, name_of(trial, port));
        SimTime last = audit_last_departure(trial->audit, lane);
        require(DEADLOCK_TRUE, last <= deadlock->since, "VL%u of %s sent %.3f ns after it locked",
                lane.vl, name_of(trial, port), sim_to_ns(last - deadlock->since));
    }
}

static bool is_true(const Trial *trial, EndReason reason)
{
    const Simulation *simulation = trial->simulation;
    switch (reason) {
    case END_DONE:
        return simulation->drained;
    case END_UNTIL:
        return simulation->end - trial->fabric->time_zero == trial->scenario->until;
    case END_STALLED:
        /* Only a link that keeps on failing may be given up on while events are left. */
        return trial->is_idle || trial_has(trial, NOISE | UNSERVED_VLS);
    case END_DEADLOCK:
        return simulation->deadlock.cycle;
    default:
        return trial_has(trial, UPSETS);
    }
}

void check_end(const Trial *trial)
{
    const json_t *end = json_object_get(trial->results, "end");
    const char *name = json_string_value(json_object_get(end, "reason"));
    EndReason reason = trial->simulation->reason;
    require(END_HAS_CAUSE, is_true(trial, reason), "it ends as '%s'", name);
    require(END_HAS_CAUSE, json_is_string(json_object_get(end, "cause")) == (reason > END_UNTIL),
            "'%s' and its cause do not go together", name);
    require(END_HAS_CAUSE,
            trial_has(trial, UNSERVED_VLS) || !trial->is_idle ||
                !find_unserved_lane(trial->fabric->network, &(LaneRef){0}),
            "%s", describe_unserved_lane(trial->simulation));
    if (trial->simulation->deadlock.cycle)
        check_cycle(trial);
    if (trial->is_at_rest)
        check_pools(trial);
}
