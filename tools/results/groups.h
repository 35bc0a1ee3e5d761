/* The `groups` part of the results. */
#pragma once

#include <jansson.h>

#include "tools/run/simulation.h"

/* Each multicast group of the scenario, and how its members fared when they joined. */
json_t *groups_json(const Simulation *simulation);
