#include "tools/run/live.h"

#include "sim/error.h"
#include "tools/command.h"
#include "tools/run/inputs.h"
#include "tools/run/loop.h"
#include "tools/run/verdict.h"

static void flush_warnings(const Live *live)
{
    if (!live->hides_warnings)
        print_warnings(live->steps.warnings);
    g_ptr_array_set_size(live->steps.warnings, 0);
}

bool is_scenario_file(const char *path)
{
    g_autofree char *folded = g_ascii_strdown(path, -1);
    if (g_str_has_suffix(folded, ".yaml") || g_str_has_suffix(folded, ".yml"))
        return true;
    g_autoptr(Document) document =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? document_read(path, NULL) : NULL;
    return document && doc_find(document->root, "topology");
}

static Scenario *load(const LiveOptions *options, GPtrArray *warnings, GError **error)
{
    if (is_scenario_file(options->fabric))
        return scenario_load(options->fabric, options->assignments, warnings, error);
    return scenario_of_topology(options->fabric, options->assignments, warnings, error);
}

static void remove_managers(Scenario *scenario)
{
    scenario->sm.seat_count = 0;
    for (unsigned i = scenario->events->len; i-- > 0;) {
        Action action = g_array_index(scenario->events, FabricEvent, i).action;
        if (action == ACTION_START_SM || action == ACTION_STOP_SM)
            g_array_remove_index(scenario->events, i);
    }
}

/* Subscriptions point into the array of groups, so it must never move. */
static void allow_more_traffic(Scenario *scenario)
{
    unsigned group_count = scenario->sm.groups->len;
    g_array_set_size(scenario->sm.groups, MULTICAST_TABLE_LIDS);
    g_array_set_size(scenario->sm.groups, group_count);
    scenario->explain = false;
    g_clear_pointer(&scenario->capture.jobs, g_free);
}

Live *live_open(const LiveOptions *options, GError **error)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    Scenario *scenario = load(options, warnings, error);
    if (!scenario)
        return NULL;
    SimTime until = scenario->until;
    scenario->until = SIM_NEVER;
    if (options->external_manager)
        remove_managers(scenario);
    if (options->takes_more_traffic)
        allow_more_traffic(scenario);
    Simulation *simulation = simulation_new_live(scenario);
    if (scenario->explain || scenario->capture.jobs)
        simulation->senders = senders_new(simulation->fabric->network, simulation->workload);
    Live *live = g_new(Live, 1);
    *live = (Live){
        .scenario = scenario,
        .simulation = simulation,
        .fabric = simulation->fabric,
        .until = until,
        .steps = steps_new(simulation, g_steal_pointer(&warnings)),
        .waits_for_manager = options->external_manager ||
                             (options->manager_may_attach && scenario->sm.seat_count == 0),
    };
    flush_warnings(live);
    return live;
}

void live_free(Live *live)
{
    if (!live)
        return;
    g_clear_pointer(&live->capture, capture_finish);
    output_free(live->capture_file);
    g_clear_pointer(&live->capture_config.port_refs, g_array_unref);
    g_ptr_array_unref(live->steps.warnings);
    steps_clear(&live->steps);
    simulation_free(live->simulation);
    scenario_free(live->scenario);
    g_free(live);
}

static void start_scenario(Live *live)
{
    live->waits_for_manager = false;
    live->fabric->time_zero = live_now(live);
    simulation_start_explaining(live->simulation, &(Observers){0});
    steps_start_scenario(&live->steps);
}

bool live_bring_up(Live *live, GError **error)
{
    if (!simulation_bring_up(live->simulation, error))
        return false;
    if (!live->waits_for_manager)
        start_scenario(live);
    return true;
}

bool live_is_idle(const Live *live)
{
    return engine_next_time(live->fabric->network->engine) == SIM_NEVER &&
           steps_next(&live->steps) == SIM_NEVER;
}

static SimTime next_step(const Live *live)
{
    SimTime next = steps_next(&live->steps);
    return MIN(next, management_routine_time(live->fabric->management));
}

SimTime live_next_time(const Live *live)
{
    SimTime event = engine_next_time(live->fabric->network->engine), step = next_step(live);
    return MAX(MIN(event, step), live_now(live));
}

static bool take_steps(Live *live)
{
    if (!steps_take(&live->steps))
        return false;
    if (!live->waits_for_manager || !management_is_ready(live->fabric->management))
        return true;
    start_scenario(live);
    return steps_take(&live->steps);
}

bool live_advance(Live *live, SimTime until, LiveCondition *stop, void *context, GError **error)
{
    SimTime last = MIN(until, LIVE_LAST_TIME);
    while (take_steps(live) && live_now(live) < last && !(stop && stop(context)) &&
           !(until == SIM_NEVER && live_is_idle(live))) {
        SimTime next = next_step(live);
        steps_run_engine(&live->steps, MIN(next, last));
    }
    flush_warnings(live);
    return steps_succeeded(&live->steps, error);
}

void live_apply(Live *live, FabricEvent event)
{
    fabric_act_now(live->fabric, event);
}

void live_set_ber(Live *live, PortRef port, double ber)
{
    live_apply(live, (FabricEvent){.action = ACTION_CHANGE,
                                   .port = port,
                                   .keys = params_bit(&link_params, "ber"),
                                   .values.noise.ber = ber});
}

void live_add_workload(Live *live, Workload *workload)
{
    g_ptr_array_add(live->steps.workloads, workload);
}

Output *live_open_output(const Live *live, const char *path, GError **error)
{
    return check_is_no_input(live->scenario, path, error) ? output_open(path, error) : NULL;
}

bool live_start_capture(Live *live, const char *path, GArray *ports, GError **error)
{
    if (live->capture)
        return fail(error, "a capture is running already");
    live->capture_file = live_open_output(live, path, error);
    if (!live->capture_file)
        return false;
    live->capture_config = live->scenario->capture;
    live->capture_config.port_refs = g_array_ref(ports ? ports : live->scenario->capture.port_refs);
    if (ports) {
        live->capture_config.opens = -1;
        live->capture_config.closes = SIM_NEVER;
    }
    const Simulation *simulation = live->simulation;
    CaptureFilter filter = {&live->capture_config, live->fabric, simulation->workload,
                            simulation->senders};
    live->capture = capture_start(filter, output_stream(live->capture_file));
    return true;
}

bool live_commit(Live *live, Output *other, GError **error)
{
    g_clear_pointer(&live->capture, capture_finish);
    g_clear_pointer(&live->capture_config.port_refs, g_array_unref);
    g_autoptr(Output) file = g_steal_pointer(&live->capture_file);
    return outputs_commit(&(Outputs){{file, other}}, error);
}

bool live_stop_capture(Live *live, GError **error)
{
    return !live->capture || live_commit(live, NULL, error);
}

json_t *live_finish(Live *live, bool with_ports, GError **error)
{
    Simulation *simulation = live->simulation;
    if (live->waits_for_manager)
        start_scenario(live);
    find_deadlock(live->fabric->network, &simulation->deadlock);
    settle_end(simulation, !live_is_idle(live));
    congestion_finish(simulation->congestion);
    return judged_results(simulation, with_ports, error);
}
