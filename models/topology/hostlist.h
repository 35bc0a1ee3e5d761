/* Slurm's notation for lists of names: `h[0-3,7]`, `rack[1-2]-n[01-16]`, `a,b`. */
#pragma once

#include <glib.h>

/* The names, in order, as owned strings. A bound's leading zeros set the width of the numbers. */
GPtrArray *hostlist_expand(const char *list, GError **error);
