#include "tools/simulation.h"

#include "models/workload/tally.h"
#include "sim/error.h"

/* The search for deadlock runs at doubling intervals, up to a quarter of RC's default timeout. */
#define FIRST_SEARCH_INTERVAL (100 * SIM_US)
#define LONGEST_SEARCH_INTERVAL (16 * SIM_MS)
/* A link that fails and retrains for ever keeps events coming while no payload moves. */
#define MOST_BARREN_INTERVALS 10000
/* Short of where SimTime overflows. */
#define LONGEST_RUN (SIM_SECOND * 3600 * 24 * 100)

Simulation *simulation_new(const Scenario *scenario, unsigned shards)
{
    Simulation *simulation = g_new0(Simulation, 1);
    simulation->scenario = scenario;
    simulation->fabric = fabric_new(&(FabricParts){
        .topology = scenario->topology,
        .links = &scenario->links,
        .switches = &scenario->switches,
        .policy = &scenario->sm,
        .manager = scenario->manager,
        .shards = shards,
    });
    simulation->workload = workload_new(scenario->traffic, scenario->seed);
    return simulation;
}

void simulation_free(Simulation *simulation)
{
    if (!simulation)
        return;
    latency_free(simulation->latency);
    congestion_free(simulation->congestion);
    senders_free(simulation->senders);
    workload_free(simulation->workload);
    fabric_free(simulation->fabric);
    g_clear_pointer(&simulation->deadlock.cycle, g_array_unref);
    g_free(simulation);
}

Progress simulation_progress(const Simulation *simulation)
{
    const Fabric *fabric = simulation->fabric;
    const Engine *engine = fabric->network->engine;
    Progress progress = {.subnet_up = fabric->is_up, .packet_hops = engine_work(engine)};
    progress.now = engine_now(engine) - (fabric->is_up ? fabric->time_zero : fabric->manager_start);
    if (fabric->is_up) {
        double of_traffic = workload_progress(simulation->workload, progress.now);
        progress.fraction =
            MAX(of_traffic, (double)progress.now / MAX(simulation->scenario->until, 1));
    }
    return progress;
}

/* The last time at which the scenario starts anything. */
static SimTime latest_start(const Scenario *scenario)
{
    SimTime latest = 0;
    for (unsigned i = 0; i < scenario->traffic->len; i++)
        latest = MAX(latest, g_array_index(scenario->traffic, Traffic, i).start);
    for (unsigned i = 0; i < scenario->events->len; i++)
        latest = MAX(latest, g_array_index(scenario->events, FabricEvent, i).at);
    return latest;
}

/* Runs to `stop`, with the scenario's events. Returns false once nothing is left to happen. */
static bool run_to(Simulation *simulation, Timeline *timeline, SimTime stop)
{
    Engine *engine = simulation->fabric->network->engine;
    for (SimTime step; (step = timeline_next(timeline)) <= stop; timeline_step(timeline))
        if (!congestion_run(simulation->congestion, step))
            engine_skip_to(engine, step);
    if (congestion_run(simulation->congestion, stop))
        return true;
    engine_skip_to(engine, stop);
    return timeline_next(timeline) != SIM_NEVER;
}

/* A flow with a low rate can be silent this long and still be moving. */
static SimTime longest_pause(const Workload *workload)
{
    double pace = 0;
    for (unsigned i = 0; i < workload->job_count; i++)
        pace = MAX(pace, workload->jobs[i].qp_settings.pace);
    return (SimTime)(pace * MAX_MTU);
}

/* Returns whether it was `until` that ended the run. A deadlock ends it once nothing else moves,
 * so that it is not mistaken for the retries that it would exhaust. */
static bool run_traffic(Simulation *simulation)
{
    Network *network = simulation->fabric->network;
    Engine *engine = network->engine;
    SimTime zero = simulation->fabric->time_zero;
    SimTime until = zero + MIN(simulation->scenario->until, LONGEST_RUN);
    SimTime last_start = zero + latest_start(simulation->scenario);
    g_autoptr(Timeline) timeline = timeline_new(simulation->scenario->events, network, zero);
    unsigned barren = 0;
    SimTime pause = longest_pause(simulation->workload), last_moved = zero;
    for (SimTime interval = FIRST_SEARCH_INTERVAL;;
         interval = MIN(2 * interval, LONGEST_SEARCH_INTERVAL)) {
        uint64_t work = engine_work(engine);
        SimTime begin = engine_now(engine);
        if (!simulation->deadlock.cycle || begin <= last_start)
            begin = MIN(engine_next_time(engine), timeline_next(timeline));
        bool more =
            run_to(simulation, timeline, begin < until - interval ? begin + interval : until);
        bool deadlocked =
            simulation->deadlock.cycle || find_deadlock(network, &simulation->deadlock);
        if (work != engine_work(engine))
            last_moved = engine_now(engine);
        barren = begin > last_start && engine_now(engine) - last_moved > pause ? barren + 1 : 0;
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

/* Timers that outlive their purpose run the clock on, so the end is when something last happened.
 */
static void settle_end(Simulation *simulation, bool cut_short)
{
    const Fabric *fabric = simulation->fabric;
    simulation->drained = engine_records_in_use(fabric->network->engine, POOL_PACKETS) == 0;
    Tally tally = workload_tally(simulation->workload, simulation->drained);
    bool unfinished = tally.status == STATUS_UNFINISHED || !simulation->drained;
    simulation->reason = simulation->deadlock.cycle ? END_DEADLOCK
                         : !unfinished              ? END_DONE
                         : cut_short                ? END_UNTIL
                                                    : END_STALLED;
    SimTime last_sent = last_transmission(fabric);
    simulation->end = MAX(last_sent, MAX(tally.last_delivery, tally.last_completion));
    if (cut_short && unfinished)
        simulation->end = engine_now(fabric->network->engine);
    SimTime until = simulation->scenario->until;
    simulation->counted_to = until == SIM_NEVER ? simulation->end : fabric->time_zero + until;
}

static void start_explaining(Simulation *simulation)
{
    Network *network = simulation->fabric->network;
    simulation->congestion = congestion_new(network, simulation->workload);
    if (simulation->senders)
        senders_fill(simulation->senders, simulation->workload);
    if (simulation->scenario->explain)
        simulation->latency = latency_start(network, simulation->workload, simulation->senders);
}

static bool run(Simulation *simulation, GPtrArray *warnings, GError **error)
{
    if (!fabric_bring_up(simulation->fabric, error))
        return locate_error(error, simulation->scenario->sm_origin, 0);
    if (!workload_start(simulation->workload, simulation->fabric, warnings, error))
        return false;
    network_start_noise(simulation->fabric->network, simulation->scenario->seed);
    start_explaining(simulation);
    settle_end(simulation, run_traffic(simulation));
    congestion_finish(simulation->congestion);
    return true;
}

typedef struct {
    const Observers *observers;
    const Simulation *simulation;
} ProgressWatch;

static void report_progress(void *context, SimTime now G_GNUC_UNUSED)
{
    const ProgressWatch *watch = context;
    watch->observers->on_progress(watch->observers->context, watch->simulation);
}

bool simulation_run(Simulation *simulation, const Observers *observers, GPtrArray *warnings,
                    GError **error)
{
    const Scenario *scenario = simulation->scenario;
    Network *network = simulation->fabric->network;
    ProgressWatch watch = {observers, simulation};
    if (observers->on_progress)
        engine_watch(network->engine, report_progress, &watch);
    if (scenario->explain)
        simulation->senders = senders_new();
    Capture *capture = NULL;
    if (observers->pcap)
        capture = capture_start(network, scenario->topology, &scenario->capture,
                                scenario->capture_ports, observers->pcap);
    bool ran = run(simulation, warnings, error);
    if (capture)
        capture_finish(capture);
    return ran;
}
