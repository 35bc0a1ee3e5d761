/* The parts of the results that come from ports. */
#pragma once

#include <jansson.h>

#include "tools/run/simulation.h"

json_t *ports_json(const Simulation *simulation);
/* [{port, counter, count}] for each error counter that has moved. */
json_t *port_errors_json(const Simulation *simulation);
uint64_t packets_dropped(const Simulation *simulation);
