/* Judges the time between two readings of the counters: which ports were roots, and for whom. */
#pragma once

#include "tools/explain/congestion_tally.h"

typedef struct Period Period;

Period *period_new(const Network *network, const Workload *workload);
void period_free(Period *period);

/* Reads the counters, in a control step at `now`, and adds to the tally what they show since the
 * last reading. Returns a measure of its own cost: about the hops of the flows that were active. */
uint64_t period_close(Period *period, SimTime since, SimTime now, CongestionTally *tally);
