/* The `subnets` and `routers` parts of the results; docs/subnets.md lists their keys. */
#pragma once

#include <jansson.h>

#include "tools/run/simulation.h"

/* Both are NULL for a fabric that is one subnet. */
json_t *subnets_json(const Simulation *simulation);
json_t *routers_json(const Simulation *simulation);

/* For two ports with no path: an owned clause to append, or NULL if the subnets are not at fault.
 * The second is a guess, for when nothing else is to blame, and gives "" for none. */
char *blame_subnets(const Simulation *simulation, PortRef from, PortRef to);
char *blame_late_subnet(const Simulation *simulation, PortRef from, PortRef to);
