/* The results of `route` as an operator reads them. Long lists are cut short. */
#pragma once

#include <jansson.h>

#include "tools/output/text_table.h"

/* `all` has the results of each router. Several stand side by side in one table. */
void print_route_summary(Screen screen, const json_t *all);
