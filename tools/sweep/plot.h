/* A sweep's outcome as SVG: a panel for each result that is a number, with the first axis of the
 * grid along x and a line for each setting of the others. */
#pragma once

#include "tools/output/json.h"

enum { MOST_LINES = 24 };

/* Commits the output. */
bool write_plot(json_t *outcome, Output *output, GError **error);
