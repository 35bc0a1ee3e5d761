/* The parts of the results that come from the physical layer. */
#pragma once

#include <jansson.h>

#include "tools/run/simulation.h"

/* [{ports: [a, b], speed, width, cause, why}] for each cable that is down or runs below par as the
 * run ends. `cause` is a word for scripts, and `why` a phrase for people. */
json_t *degraded_json(const Simulation *simulation);

/* Adds speed, width, cable, length_m and fec to a port's results. */
void add_physical_layer(json_t *json, const Port *port, SimTime now);

/* An owned phrase, as in `degraded`. */
char *why_cable_is_down(const Simulation *simulation, uint32_t index);
