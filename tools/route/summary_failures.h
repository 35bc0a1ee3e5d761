/* The summary's part on `--fail`: the cases, from the worst on. */
#pragma once

#include <jansson.h>

#include "tools/output/text_table.h"

void print_failures(Screen screen, const json_t *failures);
