/* The summary's tables of subnets and routers. */
#pragma once

#include "tools/summary/parts.h"

/* Prints nothing for a fabric that is one subnet. */
void print_subnets(Screen screen, const json_t *results);
