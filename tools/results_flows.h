/* The `flows` part of the results. */
#pragma once

#include <jansson.h>

#include "tools/simulation.h"

json_t *flows_json(const Simulation *simulation);

static inline json_t *nanoseconds_json(SimTime time)
{
    return json_real(sim_to_ns(time));
}
