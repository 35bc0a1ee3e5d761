/* The `flows` part of the results. */
#pragma once

#include <jansson.h>

#include "tools/simulation.h"

json_t *flows_json(const Simulation *simulation);

/* The node alone, for its lowest cabled port. */
json_t *host_json(const Simulation *simulation, PortRef port);
/* Rounded to six decimals. */
json_t *rate_json(double gbps);

static inline json_t *nanoseconds_json(SimTime time)
{
    return json_real(sim_to_ns(time));
}
