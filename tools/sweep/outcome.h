/* A finished sweep as JSON, from which the tables and the plot are all made. docs/sweep.md lists
 * the keys. */
#pragma once

#include "tools/sweep/sweep.h"

json_t *sweep_outcome(const Sweep *sweep);
/* Of strings that the sweep owns: each warning once, in the order of the runs. */
GPtrArray *sweep_warnings(const Sweep *sweep);
/* "links.speed=EDR links.mtu=256", from a point's `settings`. */
char *describe_settings(json_t *settings);
/* The string at a place in a list. */
const char *text_in(const json_t *list, size_t index);
double number_or_nan(const json_t *object, const char *key);
