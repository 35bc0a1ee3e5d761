/* The `adaptive_routing` and `congestion_control` parts of the results. Each function returns NULL
 * where the feature is off. */
#pragma once

#include <jansson.h>

#include "tools/run/simulation.h"

json_t *adaptive_routing_json(const Simulation *simulation);
json_t *congestion_control_json(const Simulation *simulation);
json_t *port_congestion_control_json(const Network *network, const Port *port);
