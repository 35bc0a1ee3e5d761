/* The results of a run as a person reads them. Long lists are cut short; the JSON has them all. */
#pragma once

#include <jansson.h>

#include "tools/output/text_table.h"

void print_summary(Screen screen, json_t *results);
/* The sentences of run_faults, each as a line. */
void print_faults(Screen screen, const GPtrArray *faults);
