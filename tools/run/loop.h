/* Runs a simulation from time zero: the engine, the control steps between its stretches, and the
 * decision that the run is over. */
#pragma once

#include "tools/run/simulation.h"

/* Fills in what a Simulation knows after the run. */
bool run_to_the_end(Simulation *simulation, const Observers *observers, GPtrArray *warnings,
                    GError **error);
/* The last part of that. `cut_short` says that the clock ended the run. */
void settle_end(Simulation *simulation, bool cut_short);
/* Whether the observers of any rank want the run to stop, in which case it halts the engine. Every
 * rank must ask at the same step. */
bool halts(const Simulation *simulation, const Observers *observers);
/* The last time, from time zero, at which the scenario starts anything. */
SimTime latest_start(const Scenario *scenario);
