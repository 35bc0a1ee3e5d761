/* The JSON Schema (draft 7) of a scenario, from the declarations of its keys. Each key is there
 * twice: under its own spelling, which editors offer, and as a pattern for all its spellings. */
#pragma once

#include <jansson.h>

json_t *scenario_schema(void);
