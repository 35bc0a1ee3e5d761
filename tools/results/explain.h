/* The explanations in the results, which docs/report.md describes. */
#pragma once

#include <jansson.h>

#include "tools/run/simulation.h"

enum { ROOTS_IN_SUMMARY = 3 };

/* Unless `in_full` or an expectation reads them, the roots that no summary shows are only named. */
json_t *congestion_json(const Simulation *simulation, bool in_full);
json_t *latency_split_json(const Simulation *simulation, unsigned job);
