/* The summary's table of cables that are down or run below par. */
#pragma once

#include "tools/summary/parts.h"

/* Prints nothing for an empty list. */
void print_degraded(Screen screen, const json_t *degraded);
