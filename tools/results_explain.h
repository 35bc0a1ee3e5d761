/* The explanations in the results, which docs/explanations.md describes. */
#pragma once

#include <jansson.h>

#include "tools/simulation.h"

json_t *congestion_json(const Simulation *simulation);
json_t *latency_split_json(const Simulation *simulation, unsigned job);
