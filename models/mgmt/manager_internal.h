/* What the parts of a manager share: manager.c takes calls and MADs from outside, and
 * manager_tasks.c goes from one task to the next. */
#pragma once

#include "models/mgmt/manager.h"

/* An errand, and what follows it. */
typedef struct {
    const Phase *phases;
    void (*finish)(Manager *manager, SimTime now);
} Task;

struct Manager {
    const SmPolicy *policy;
    SmMemory memory;
    Subnet *seen;    /* by the latest heavy sweep */
    Subnet *serving; /* see manager_subnet */

    Errand errand;
    const Task *task; /* NULL while idle */
    bool advancing;   /* an answer that comes during a send must not start another */
    SimTime routine_time;
    unsigned failed_polls;

    bool sweep_wanted; /* as soon as the task has ended */
    bool sweep_open;   /* `sweep` is yet to be reported */
    SweepReport sweep; /* while open, its counts are those at its beginning */
    unsigned attempts;
    GArray *reports;
    SmCounts counts;
};

/* Calls off the task in hand. */
void manager_want_sweep(Manager *manager, SweepTrigger trigger, SimTime now);
void manager_step_back(Manager *manager, SmState state);
bool manager_wants_trees(const Manager *manager);
void manager_begin_routine(Manager *manager, SimTime now);
/* Sends what it can, and begins one task after another until one must wait. */
void manager_advance(Manager *manager, SimTime now);
