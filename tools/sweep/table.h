/* A sweep's outcome on the terminal. */
#pragma once

#include <jansson.h>

#include "tools/output/text_table.h"
#include "tools/sweep/point.h"

/* A row for each point. Results that do not fit beside each other go to further tables. */
void print_sweep_tables(Screen screen, json_t *outcome);

typedef struct {
    unsigned of[RUN_MISSING + 1];
} StatusCounts;

/* Says what is wrong with the first few runs that are not ok, and counts all runs. */
StatusCounts print_sweep_faults(Screen screen, json_t *outcome);
