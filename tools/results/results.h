/* The results of a run, as JSON. docs/scenarios.md lists the keys. */
#pragma once

#include <jansson.h>

#include "tools/run/simulation.h"

/* All keys but `expect`; `ports` only on request, as it is large. Before simulation_run it gives
 * the same shape, with zeros, and without `error` and the entries of lists. */
json_t *results_json(const Simulation *simulation, bool with_ports);
