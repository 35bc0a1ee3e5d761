/* The `subnets` and `routers` parts of the results; docs/subnets.md lists their keys. */
#pragma once

#include <jansson.h>

#include "tools/run/simulation.h"

/* Both are NULL for a fabric that is one subnet. */
json_t *subnets_json(const Simulation *simulation);
json_t *routers_json(const Simulation *simulation);
