/* The `sm` part of the results; docs/management.md lists its keys. */
#pragma once

#include <jansson.h>

#include "tools/run/simulation.h"

json_t *sm_json(const Simulation *simulation);
/* A sentence on why the subnet never came up. */
json_t *no_subnet_json(const Simulation *simulation);
