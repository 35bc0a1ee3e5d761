/* The explanations, in words and tables. Each prints nothing if the results hold none. */
#pragma once

#include "tools/summary/parts.h"

void print_latency_splits(Screen screen, json_t *flows);
void print_congestion(Screen screen, const json_t *roots);
