/* Where a page's commands run: the test's folder, made to look like a built checkout. */
#pragma once

#include "tests/support/test.h"

/* Runs a line of bash, and gives standard error as part of `out`. Variables that it exports and
 * the folder that it moves to hold for the next line, as in a reader's shell. */
Process desk_run(const char *command, const char *input);
void desk_save(const char *name, const char *contents);
