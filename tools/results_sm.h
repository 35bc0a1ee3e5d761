/* The `sm` part of the results. */
#pragma once

#include <jansson.h>

#include "tools/simulation.h"

json_t *sm_json(const Simulation *simulation);
