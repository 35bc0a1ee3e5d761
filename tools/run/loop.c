#include "tools/run/loop.h"

#include "models/workload/program.h"
#include "models/workload/tally.h"
#include "sim/halt.h"
#include "tools/run/ranks_agree.h"
#include "tools/run/reflection.h"
#include "tools/run/steps.h"

/* The search for deadlock runs at doubling intervals, up to a quarter of RC's default timeout. */
#define FIRST_SEARCH_INTERVAL (100 * SIM_US)
#define LONGEST_SEARCH_INTERVAL (16 * SIM_MS)
/* A link that fails and retrains for ever keeps events coming while no payload moves. */
#define MOST_BARREN_INTERVALS 10000

SimTime latest_start(const Scenario *scenario)
{
    SimTime latest = 0;
    for (unsigned i = 0; i < scenario->traffic->len; i++)
        latest = MAX(latest, g_array_index(scenario->traffic, Traffic, i).start);
    for (unsigned i = 0; i < scenario->events->len; i++)
        latest = MAX(latest, g_array_index(scenario->events, FabricEvent, i).at);
    return latest;
}

/* When the engine must next stop. Periodic management counts only while the run goes on anyway. */
static SimTime next_step(const Steps *steps)
{
    const Simulation *simulation = steps->simulation;
    const Fabric *fabric = simulation->fabric;
    SimTime next = steps_next(steps);
    bool goes_on = next != SIM_NEVER || simulation->scenario->until != SIM_NEVER ||
                   engine_next_time(fabric->network->engine) != SIM_NEVER;
    return goes_on ? MIN(next, management_routine_time(fabric->management)) : SIM_NEVER;
}

bool halts(const Simulation *simulation, const Observers *observers)
{
    Engine *engine = simulation->fabric->network->engine;
    if (!observers->must_stop)
        return false;
    bool stops = observers->must_stop(observers->context, simulation) || engine_is_halted(engine);
    if (simulation->ranks)
        stops = any_rank(simulation->ranks, stops);
    if (stops)
        engine_halt(engine);
    return stops;
}

/* Runs to `stop`, with the control steps. Returns false once nothing is left to happen. */
static bool run_to(Steps *steps, const Observers *observers, SimTime stop)
{
    Engine *engine = steps->simulation->fabric->network->engine;
    while (!halts(steps->simulation, observers) && steps_take(steps)) {
        SimTime next = next_step(steps);
        if (engine_next_time(engine) == SIM_NEVER && next == SIM_NEVER)
            return false;
        if (engine_now(engine) == stop)
            return true;
        steps_run_engine(steps, MIN(next, stop));
    }
    return false;
}

/* No packet and its answer spend longer on cables than they would to cross every one. */
static SimTime longest_round_trip(const Fabric *fabric)
{
    SimTime sum = 0;
    for (uint32_t cable = 0; cable < fabric->topology->cable_count; cable++)
        sum += fabric_port(fabric, fabric->topology->cables[cable].ends[0])->delay;
    return MIN(2 * sum, LONGEST_SEARCH_INTERVAL);
}

/* Grows while any flow moves. A message of 0 bytes makes no packet-hop. */
static uint64_t movement(const Simulation *simulation)
{
    return engine_work(simulation->fabric->network->engine) +
           workload_deliveries(simulation->workload);
}

/* A flow with a low rate can be silent this long and still be moving. */
static SimTime longest_pause(const Workload *workload)
{
    double pace = 0;
    for (unsigned i = 0; i < workload->job_count; i++)
        pace = MAX(pace, workload->jobs[i].qp_settings.pace);
    return (SimTime)(pace * MAX_MTU);
}

/* A task that computes, or waits for a time, moves no payload and is not stuck. */
static SimTime last_due(const Workload *workload)
{
    SimTime latest = 0;
    for (const Job *job = workload->jobs; job < workload->jobs + workload->job_count; job++)
        for (uint32_t i = 0; job->program && i < job->program->tasks->len; i++)
            latest = MAX(latest, program_task(job->program, i)->last_due);
    return latest;
}

/* Returns whether it was `until` that ended the run. A deadlock ends it once nothing else moves,
 * so that it is not mistaken for the retries that it would exhaust. */
static bool run_traffic(Steps *steps, const Observers *observers)
{
    Simulation *simulation = steps->simulation;
    Network *network = simulation->fabric->network;
    Engine *engine = network->engine;
    SimTime zero = simulation->fabric->time_zero;
    SimTime until = zero + MIN(simulation->scenario->until, LONGEST_RUN);
    SimTime last_start = zero + latest_start(simulation->scenario);
    unsigned barren = 0;
    SimTime pause = longest_pause(simulation->workload) + longest_round_trip(simulation->fabric);
    SimTime last_moved = zero;
    for (SimTime interval = FIRST_SEARCH_INTERVAL;;
         interval = MIN(2 * interval, LONGEST_SEARCH_INTERVAL)) {
        uint64_t moved = movement(simulation);
        SimTime begin = engine_now(engine);
        if (!simulation->deadlock.cycle || begin <= last_start)
            begin = MIN(engine_next_time(engine), next_step(steps));
        bool more = run_to(steps, observers, begin < until - interval ? begin + interval : until);
        if (engine_is_halted(engine))
            return false;
        bool deadlocked =
            simulation->deadlock.cycle || find_deadlock(network, &simulation->deadlock);
        if (moved != movement(simulation))
            last_moved = engine_now(engine);
        barren = begin > last_start && engine_now(engine) - last_moved > pause ? barren + 1 : 0;
        if (barren > MOST_BARREN_INTERVALS && last_due(simulation->workload) > last_start) {
            last_start = last_due(simulation->workload);
            barren = 0;
        }
        if (!more || barren > (deadlocked ? 0 : MOST_BARREN_INTERVALS))
            return false;
        if (engine_now(engine) == until)
            return true;
    }
}

static SimTime last_transmission(const Fabric *fabric)
{
    SimTime last = fabric->time_zero;
    for (uint32_t cable = 0; cable < fabric->topology->cable_count; cable++)
        for (int end = 0; end < 2; end++)
            last =
                MAX(last, fabric_port(fabric, fabric->topology->cables[cable].ends[end])->free_at);
    return last;
}

/* Their sum would not do: one that failed would hide the rest. */
static bool has_unfinished_entry(const Workload *workload)
{
    for (unsigned i = 0; i < workload->job_count; i++)
        if (job_tally(&workload->jobs[i], true).status == STATUS_UNFINISHED)
            return true;
    return false;
}

static void settle_interruption(Simulation *simulation)
{
    simulation->reason = END_INTERRUPTED;
    simulation->counted_to = simulation->end = engine_now(simulation->fabric->network->engine);
}

/* Stale timers run the clock on, so the end is when something last happened. */
void settle_end(Simulation *simulation, bool cut_short)
{
    const Fabric *fabric = simulation->fabric;
    catch_up(simulation, reflect_end);
    simulation->drained = engine_records_in_use(fabric->network->engine, POOL_PACKETS) == 0;
    Tally tally = workload_tally(simulation->workload, simulation->drained);
    bool unfinished = !simulation->drained || has_unfinished_entry(simulation->workload);
    simulation->reason = !management_is_up(fabric->management) ? END_NO_SUBNET
                         : simulation->deadlock.cycle          ? END_DEADLOCK
                         : !unfinished                         ? END_DONE
                         : cut_short                           ? END_UNTIL
                                                               : END_STALLED;
    SimTime last_done = MAX(fabric->time_zero, MAX(tally.last_delivery, tally.last_completion));
    SmOutcome sm = management_outcome(fabric->management);
    bool only_traffic_was_sent = sm.counts.mads == sm.up_mads;
    simulation->end =
        unfinished || only_traffic_was_sent ? MAX(last_transmission(fabric), last_done) : last_done;
    if (cut_short && unfinished)
        simulation->end = engine_now(fabric->network->engine);
    SimTime until = simulation->scenario->until;
    simulation->counted_to = until == SIM_NEVER ? simulation->end : fabric->time_zero + until;
}

bool run_to_the_end(Simulation *simulation, const Observers *observers, GPtrArray *warnings,
                    GError **error)
{
    g_auto(Steps) steps = steps_new(simulation, warnings);
    steps_start_scenario(&steps);
    settle_end(simulation, run_traffic(&steps, observers));
    if (engine_is_halted(simulation->fabric->network->engine))
        settle_interruption(simulation);
    return steps_succeeded(&steps, error);
}
