/* The summary's part on `--baseline`: each measure before and now, and the routes that moved. */
#pragma once

#include <jansson.h>

#include "tools/output/text_table.h"

void print_baseline(Screen screen, const json_t *baseline);
