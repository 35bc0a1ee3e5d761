/* A sweep's outcome as SVG: a panel for each result that is a number, with the first axis of the
 * grid along x and a line for each setting of the others. */
#pragma once

#include <jansson.h>

enum { MOST_LINES = 24 };

void plot_write(json_t *outcome, FILE *stream);
