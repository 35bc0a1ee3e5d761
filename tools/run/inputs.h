/* Keeps an output from replacing a file that the scenario was read from. */
#pragma once

#include "tools/scenario/scenario.h"

/* `path` may be NULL. */
bool check_is_no_input(const Scenario *scenario, const char *path, GError **error);
