/* The `profiles` of the results: which hardware a run stood for. */
#pragma once

#include <jansson.h>

#include "tools/scenario/scenario.h"

/* NULL where all hosts are ideal and no switch profile is named. */
json_t *profiles_json(const Scenario *scenario);
