/* The summary's lines on adaptive routing and congestion control, where they are on. */
#pragma once

#include "tools/summary/parts.h"

void add_switching(TextTable *facts, const json_t *results);
