/* The performance management agent in each node: ClassPortInfo, PortCounters and
 * PortCountersExtended, from what the ports have really counted.
 *
 * A reset changes what the agent reports, and leaves the port's own counts for a run's results. */
#pragma once

#include "models/mgmt/agent.h"
#include "models/wire/gmp.h"

/* The length of PortXmitWait's tick is left to the device. Ours is one SDR symbol (assumed). */
#define XMIT_WAIT_TICK (4 * SIM_NS)

/* Serves a Get or a Set that came in at `input`, and leaves the attribute in the MAD. */
MadStatus performance_serve(Agent *agent, unsigned input, uint8_t mad[MAD_BYTES]);

/* Whether the agent keeps this field of LAYOUT_COUNTERS or LAYOUT_WIDE_COUNTERS as a counter. */
bool performance_has_counter(Field field);
/* Makes such a counter go on from `value`, and leaves any other field alone. A control step. */
void performance_set_counter(Agent *agent, unsigned port, Field counter, uint64_t value);
