/* Why two ports have no path: a subnet that is not joined or not up, or a cable that is down. */
#pragma once

#include "tools/run/simulation.h"

/* An owned clause to append, on the likeliest cause, or "". Two ports of all zeros ask why a
 * manager's sweep has not ended. */
char *blame_no_path(const Simulation *simulation, PortRef from, PortRef to);
