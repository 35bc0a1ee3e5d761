/* What the summary says of subnet management. */
#pragma once

#include "tools/summary/parts.h"

void add_subnet(TextTable *facts, json_t *sm);
/* Prints nothing if nothing has changed. */
void print_timeline(Screen screen, const json_t *sm);
