/* A sweep's outcome as CSV, in which no text can pass for a spreadsheet's formula. */
#pragma once

#include "tools/output/json.h"

/* Both commit the output. */
bool write_runs_csv(json_t *outcome, Output *output, GError **error);
bool write_means_csv(json_t *outcome, Output *output, GError **error);
