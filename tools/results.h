/* The results of a run, as JSON. Beyond the keys of the interface:
 *
 *   end:        {reason: "done" | "until" | "stalled" | "deadlock" | "no-subnet", at_ns, cause};
 * `cause` is a sentence, or null when the reason is "done" or "until" sm:         see results_sm.h
 *   flows.NAME: flows (how many it sums), receives, acks; error (if failed); flow_gbps (patterns);
 *               per_flow (on request): [{from, to, status, messages, bytes, finish_ns, gbps, ...}]
 *   totals:     bytes, retransmits
 *   errors:     [{port, counter, count}] for each error counter that is not 0
 *   time_zero_ns: from power-on, the clock of captures and traces
 *   congestion, flows.NAME.latency_split: see docs/explanations.md
 *   degraded:   see results_cables.h */
#pragma once

#include <jansson.h>

#include "tools/simulation.h"

/* All keys but `expect`; `ports` only on request, as it is large. Before simulation_run it gives
 * the same shape, with zeros, and without `error` and the entries of lists. */
json_t *results_json(const Simulation *simulation, bool with_ports);
