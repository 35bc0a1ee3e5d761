/* When to take a reading. One costs time for each hop of each active flow, so readings are spaced
 * by the work that the run has done since the last. They come sooner after an entry of the traffic
 * has started, and as one starts or ends, so that a period rarely mixes two situations. */
#include "tools/explain/congestion.h"

#include "tools/explain/congestion_period.h"
#include "tools/explain/stopwatch.h"

#define LEAST_STEP SIM_US

/* Packets that each active flow sends, on average, between two readings */
enum { FIRST_SPACING = 12, WIDEST_SPACING = 192, SPACING_AT_A_CHANGE = 2 };

/* The end of an entry is noticed within this share of a period. */
enum { STOPS_IN_A_PERIOD = 16 };

struct Congestion {
    Engine *engine;
    const Workload *workload;
    uint32_t *ended_flows; /* of each job, counted up to the first that has not ended */
    CatchUp *catch_up;
    void *context;
    Period *period;
    CongestionTally *tally;
    GArray *starts; /* of SimTime, in order */
    unsigned next_start, spacing;
    SimTime read_at, next_stop;
    uint64_t work_at_reading, reading_cost; /* in packet-hops */
};

static SimTime next_start(const Congestion *congestion)
{
    return congestion->next_start < congestion->starts->len
               ? g_array_index(congestion->starts, SimTime, congestion->next_start)
               : SIM_NEVER;
}

static void plan_stop(Congestion *congestion, SimTime now)
{
    for (; next_start(congestion) <= now; congestion->next_start++)
        congestion->spacing = FIRST_SPACING;
    SimTime step = MAX(LEAST_STEP, (now - congestion->read_at) / STOPS_IN_A_PERIOD);
    congestion->next_stop = now + MIN(step, next_start(congestion) - now);
}

Congestion *congestion_new(const Network *network, const Workload *workload, CatchUp *catch_up,
                           void *context)
{
    SimTime now = engine_now(network->engine);
    Congestion *congestion = g_new(Congestion, 1);
    *congestion = (Congestion){
        .engine = network->engine,
        .workload = workload,
        .ended_flows = g_new0(uint32_t, workload->job_count),
        .catch_up = catch_up,
        .context = context,
        .period = period_new(network, workload),
        .tally = congestion_tally_new(),
        .starts = g_array_new(FALSE, FALSE, sizeof(SimTime)),
        .spacing = FIRST_SPACING,
        .read_at = now,
    };
    for (unsigned i = 0; i < workload->job_count; i++)
        g_array_append_vals(congestion->starts, &(SimTime){now + workload->jobs[i].traffic->start},
                            1);
    g_array_sort(congestion->starts, compare_times);
    plan_stop(congestion, now);
    return congestion;
}

void congestion_free(Congestion *congestion)
{
    if (!congestion)
        return;
    period_free(congestion->period);
    congestion_tally_free(congestion->tally);
    g_array_unref(congestion->starts);
    g_free(congestion->ended_flows);
    g_free(congestion);
}

static void take_reading(Congestion *congestion)
{
    SimTime now = engine_now(congestion->engine);
    congestion->reading_cost =
        period_close(congestion->period, congestion->read_at, now, congestion->tally);
    congestion->read_at = now;
    congestion->work_at_reading = engine_work(congestion->engine);
    congestion->spacing = MIN(2 * congestion->spacing, WIDEST_SPACING);
}

static bool has_ended(const Flow *flow)
{
    return flow->fault || (flow->closed && flow->completed == flow->posted);
}

/* Since it was last asked. */
static bool a_job_has_ended(Congestion *congestion)
{
    bool any = false;
    for (unsigned i = 0; i < congestion->workload->job_count; i++) {
        const Job *job = &congestion->workload->jobs[i];
        uint32_t *ended = &congestion->ended_flows[i];
        while (*ended < job->flow_count && has_ended(&job->flows[*ended]))
            any |= ++*ended == job->flow_count;
    }
    return any;
}

static void stop(Congestion *congestion, SimTime now)
{
    uint64_t work = engine_work(congestion->engine) - congestion->work_at_reading;
    if (work > SPACING_AT_A_CHANGE * congestion->reading_cost) {
        congestion->catch_up(congestion->context, false);
        if (a_job_has_ended(congestion) || next_start(congestion) <= now ||
            work > congestion->spacing * congestion->reading_cost) {
            congestion->catch_up(congestion->context, true);
            take_reading(congestion);
        }
    }
    plan_stop(congestion, now);
}

bool congestion_run(Congestion *congestion, SimTime until)
{
    Engine *engine = congestion->engine;
    SimTime next_stop = MAX(congestion->next_stop, engine_now(engine));
    bool goes_on = engine_run(engine, MIN(next_stop, until));
    if (goes_on && engine_now(engine) == next_stop)
        stop(congestion, next_stop);
    return goes_on;
}

void congestion_finish(Congestion *congestion)
{
    take_reading(congestion);
    congestion_tally_rank(congestion->tally);
}

const GPtrArray *congestion_roots(const Congestion *congestion)
{
    return congestion->tally->roots;
}
