/* All that ranks tell each other of their nodes; see sim/mirror.h. */
#pragma once

#include "sim/mirror.h"
#include "tools/run/simulation.h"

/* Both take a Simulation. The first is for a control step, and the second for the end of a run. */
Reflection reflect_step, reflect_end;

/* Brings what this rank knows of the others up to date. */
void catch_up(Simulation *simulation, Reflection *reflect);
CatchUp catch_up_for_congestion;

/* What the rank that ran `shard` would send now, for the caller to free. */
Mailbox reflection_bytes(Reflection *reflect, Simulation *simulation, unsigned shard);
