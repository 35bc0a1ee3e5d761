/* The control steps between the engine's stretches: scenario events, management, and the start of
 * traffic. A run and a live simulation take the same steps, and differ in when they stop. */
#pragma once

#include "tools/run/simulation.h"

typedef struct {
    Simulation *simulation;
    Timeline *timeline;   /* NULL before time zero */
    GPtrArray *workloads; /* borrowed */
    GPtrArray *warnings;
    GError *error;
} Steps;

Steps steps_new(Simulation *simulation, GPtrArray *warnings);
void steps_clear(Steps *steps);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Steps, steps_clear)

/* At time zero: takes on the scenario's events and traffic. */
void steps_start_scenario(Steps *steps);
/* Does all that is due. Fails on traffic that no path could serve. */
bool steps_take(Steps *steps);
/* Hands on the error of a failed step, if there is one. */
bool steps_succeeded(Steps *steps, GError **error);
/* When a step is next due, periodic management apart, or SIM_NEVER. */
SimTime steps_next(const Steps *steps);
/* Moves the clock towards `until`. It may stop sooner, for a step. */
void steps_run_engine(const Steps *steps, SimTime until);
