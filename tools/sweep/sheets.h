/* A sweep's outcome as CSV, in which no text can pass for a spreadsheet's formula. */
#pragma once

#include <jansson.h>

void sheet_write_runs(json_t *outcome, FILE *stream);
void sheet_write_means(json_t *outcome, FILE *stream);
