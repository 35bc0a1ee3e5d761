/* Each workload's figures in its own field's terms, in the columns that its kind declares. */
#pragma once

#include "tools/summary/parts.h"

void print_workloads(Screen screen, json_t *flows);
/* The `columns` and `rows` of one entry of `flows`, for the report page to format. */
json_t *workload_table_json(const json_t *flow);
/* Of an entry that failed: "failed", between which hosts if that is known, and its error. */
char *failure_text(const json_t *flow);
