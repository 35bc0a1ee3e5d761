/* The `flows` part of the results. */
#pragma once

#include <jansson.h>

#include "models/workload/kind.h"
#include "tools/run/simulation.h"

json_t *flows_json(const Simulation *simulation);

/* The node alone, for its lowest cabled port. */
json_t *host_json(const Simulation *simulation, PortRef port);
