/* Finds congestion as an operator would: it reads the ports' counters now and then, and lays the
 * flows' paths over them. The packet path pays nothing.
 *
 * A root is a port that is full, is offered more than it can send, and does not wait for credits.
 * Its tree is the lanes that wait for credits on the way to it. The flows that cross the root cause
 * the congestion; the others in the tree are its victims. */
#pragma once

#include "tools/explain/congestion_tally.h"

typedef struct Congestion Congestion;

/* Makes the flows, and the ports if asked, true for nodes that other ranks run. */
typedef void CatchUp(void *context, bool with_ports);

/* Call at time zero. */
Congestion *congestion_new(const Network *network, const Workload *workload, CatchUp *catch_up,
                           void *context);
void congestion_free(Congestion *congestion);

/* Runs the engine to `until` or, if that comes first, to its next stop for a reading. */
bool congestion_run(Congestion *congestion, SimTime until);
/* Takes the last reading. */
void congestion_finish(Congestion *congestion);

/* Of Root, the worst first. */
const GPtrArray *congestion_roots(const Congestion *congestion);
