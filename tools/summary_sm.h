/* What the summary says of subnet management. */
#pragma once

#include "tools/summary_parts.h"

void add_subnet(TextTable *facts, const json_t *sm);
