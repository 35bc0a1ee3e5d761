#include "tools/run/simulation.h"

#include "models/topology/partition.h"
#include "models/workload/tally.h"
#include "sim/error.h"
#include "sim/halt.h"
#include "tools/capture/trace.h"
#include "tools/run/loop.h"
#include "tools/run/reflection.h"

enum { EVENTS_WORTH_THREADS = 32 }; /* in one window */

static Simulation *build(const Scenario *scenario, Shards shards, bool may_change)
{
    Simulation *simulation = g_new0(Simulation, 1);
    simulation->scenario = scenario;
    SwitchConfig switches = scenario->switches;
    switches.seed = scenario->seed; /* which a command may have replaced since it was loaded */
    simulation->fabric = fabric_new(&(FabricParts){
        .topology = scenario->topology,
        .links = &scenario->links,
        .switches = &switches,
        .policy = &scenario->sm,
        .shards = shards,
    });
    host_plan_equip(&scenario->hosts, simulation->fabric);
    for (unsigned i = 0; i < scenario->audiences->len; i++)
        audience_gather(scenario->audiences->pdata[i], simulation->fabric);
    simulation->workload = workload_new(scenario->traffic, scenario->seed, may_change);
    return simulation;
}

Simulation *simulation_new(const Scenario *scenario, unsigned shards)
{
    return build(scenario, (Shards){shards, NULL}, scenario->events->len > 0);
}

static Simulation *build_in_parts(const Scenario *scenario, unsigned count)
{
    g_autofree uint16_t *parts = topology_partition(scenario->topology, count);
    return build(scenario, (Shards){count, parts}, scenario->events->len > 0);
}

Simulation *simulation_new_threaded(const Scenario *scenario, unsigned threads)
{
    Simulation *simulation = build_in_parts(scenario, threads);
    engine_use_threads(simulation->fabric->network->engine, EVENTS_WORTH_THREADS);
    return simulation;
}

Simulation *simulation_new_ranked(const Scenario *scenario, Ranks *ranks)
{
    Simulation *simulation = build_in_parts(scenario, ranks->count);
    simulation->ranks = ranks;
    return simulation;
}

Simulation *simulation_new_live(const Scenario *scenario)
{
    return build(scenario, (Shards){1, NULL}, true);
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
    Progress progress = {.subnet_up = fabric->is_running, .packet_hops = engine_work(engine)};
    progress.now =
        engine_now(engine) - (fabric->is_running ? fabric->time_zero : fabric->manager_start);
    if (fabric->is_running) {
        double of_traffic = workload_progress(simulation->workload, progress.now);
        progress.fraction =
            MAX(of_traffic, (double)progress.now / MAX(simulation->scenario->until, 1));
    }
    return progress;
}

char *describe_unserved_lane(const Simulation *simulation)
{
    LaneRef lane;
    if (!find_unserved_lane(simulation->fabric->network, &lane))
        return NULL;
    g_autofree char *port = port_name(simulation->scenario->names, lane.port);
    return g_strdup_printf("packets wait on VL%u of %s, which no arbitration entry serves", lane.vl,
                           port);
}

/* An entry warns of its senders' ports as it starts. This covers the rest of its paths. */
static void warn_of_unserved_lane(const Simulation *simulation, GPtrArray *warnings)
{
    for (unsigned i = 0; i < simulation->workload->job_count; i++)
        if (simulation->workload->jobs[i].is_unserved)
            return;
    char *warning = describe_unserved_lane(simulation);
    if (warning)
        g_ptr_array_add(warnings, warning);
}

static bool splits_latency(const Simulation *simulation, const Observers *observers)
{
    return simulation->scenario->explain || observers->splits_latency;
}

void simulation_start_explaining(Simulation *simulation, const Observers *observers)
{
    Network *network = simulation->fabric->network;
    simulation->congestion =
        congestion_new(network, simulation->workload, catch_up_for_congestion, simulation);
    if (splits_latency(simulation, observers))
        simulation->latency = latency_start(network, simulation->workload, simulation->senders);
    if (observers->sampler)
        engine_sample(network->engine, observers->sampler);
}

bool simulation_bring_up(Simulation *simulation, GError **error)
{
    if (!fabric_bring_up(simulation->fabric, error))
        return locate_error(error, simulation->scenario->sm_origin, 0);
    network_start_noise(simulation->fabric->network, simulation->scenario->seed);
    return true;
}

static bool run(Simulation *simulation, const Observers *observers, GPtrArray *warnings,
                GError **error)
{
    if (!simulation_bring_up(simulation, error))
        return false;
    if (!halts(simulation, observers) && simulation->ranks) {
        management_spread(simulation->fabric->management);
        engine_spread(simulation->fabric->network->engine, simulation->ranks);
    }
    simulation_start_explaining(simulation, observers);
    bool ran = run_to_the_end(simulation, observers, warnings, error);
    congestion_finish(simulation->congestion);
    warn_of_unserved_lane(simulation, warnings);
    return ran;
}

typedef struct {
    const Observers *observers;
    const Simulation *simulation;
} Watch;

static void look(void *context, SimTime now G_GNUC_UNUSED)
{
    const Watch *watch = context;
    const Observers *observers = watch->observers;
    if (observers->on_progress)
        observers->on_progress(observers->context, watch->simulation);
    if (observers->must_stop && observers->must_stop(observers->context, watch->simulation))
        engine_halt(watch->simulation->fabric->network->engine);
}

bool simulation_run(Simulation *simulation, const Observers *observers, GPtrArray *warnings,
                    GError **error)
{
    const Scenario *scenario = simulation->scenario;
    Network *network = simulation->fabric->network;
    Watch watch = {observers, simulation};
    engine_watch(network->engine, look, &watch);
    if (splits_latency(simulation, observers) || observers->trace ||
        (observers->pcap && scenario->capture.jobs))
        simulation->senders = senders_new(network, simulation->workload);
    CaptureFilter filter = {&scenario->capture, simulation->fabric, simulation->workload,
                            simulation->senders};
    Capture *capture = NULL;
    if (observers->pcap)
        capture = capture_start(filter, observers->pcap);
    if (capture && simulation->ranks && simulation->ranks->own > 0)
        capture_defer(capture);
    Trace *trace = observers->trace ? trace_start(scenario, filter, observers->trace) : NULL;
    bool ran = run(simulation, observers, warnings, error);
    engine_unwatch(network->engine, &watch);
    if (capture)
        capture_finish(capture);
    if (trace)
        trace_finish(trace, warnings);
    return ran;
}
