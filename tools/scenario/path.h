/* The paths that --set and `expect` share: flows.a.gbps, traffic[0].size, ports["leaf0:3"]. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Reads a path from valid UTF-8 and moves past it. Returns its steps, at least one, as owned
 * strings. */
GPtrArray *path_scan(const char **text, GError **error);
/* Reads what stands between a pair of " or ', which has no escapes, and moves past it. */
char *quoted_scan(const char **text, GError **error);
/* Whether a step is a position in a list. */
bool path_step_index(const char *step, unsigned *index);
