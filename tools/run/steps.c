#include "tools/run/steps.h"

#include "tools/run/reflection.h"

Steps steps_new(Simulation *simulation, GPtrArray *warnings)
{
    return (Steps){.simulation = simulation, .workloads = g_ptr_array_new(), .warnings = warnings};
}

void steps_clear(Steps *steps)
{
    g_clear_pointer(&steps->timeline, timeline_free);
    g_clear_pointer(&steps->workloads, g_ptr_array_unref);
    g_clear_error(&steps->error);
}

void steps_start_scenario(Steps *steps)
{
    const Simulation *simulation = steps->simulation;
    steps->timeline = timeline_new(simulation->scenario->events, simulation->fabric);
    g_ptr_array_add(steps->workloads, simulation->workload);
}

bool steps_take(Steps *steps)
{
    Fabric *fabric = steps->simulation->fabric;
    if (steps->error)
        return false;
    if (steps->timeline)
        timeline_step(steps->timeline);
    management_step(fabric->management);
    for (unsigned i = 0; i < steps->workloads->len; i++)
        for (Job *job; (job = workload_take_due(steps->workloads->pdata[i], fabric));)
            if (!job_start(job, fabric, steps->warnings, &steps->error))
                return false;
    return true;
}

bool steps_succeeded(Steps *steps, GError **error)
{
    if (!steps->error)
        return true;
    g_propagate_error(error, g_steal_pointer(&steps->error));
    return false;
}

SimTime steps_next(const Steps *steps)
{
    const Fabric *fabric = steps->simulation->fabric;
    SimTime next = management_deadline(fabric->management);
    if (steps->timeline)
        next = MIN(next, timeline_next(steps->timeline));
    for (unsigned i = 0; i < steps->workloads->len; i++)
        next = MIN(next, workload_next(steps->workloads->pdata[i], fabric));
    return next;
}

void steps_run_engine(const Steps *steps, SimTime until)
{
    Simulation *simulation = steps->simulation;
    const Management *management = simulation->fabric->management;
    Engine *engine = simulation->fabric->network->engine;
    if (engine_next_time(engine) == SIM_NEVER) {
        engine_skip_to(engine, until);
        return;
    }
    bool is_quiet = management_is_ready(management) && management_deadline(management) == SIM_NEVER;
    bool goes_on = simulation->congestion ? congestion_run(simulation->congestion, until)
                                          : engine_run(engine, until);
    /* Most stops are the search for congestion's, and leave the other steps nothing to do. */
    if (!is_quiet || !goes_on || engine_now(engine) == until || engine_is_pausing(engine))
        catch_up(simulation, reflect_step);
}
