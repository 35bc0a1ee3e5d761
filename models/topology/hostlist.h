/* Slurm's notation for lists of names: `h[0-3,7]`, `rack[1-2]-n[01-16]`, `a,b`. */
#pragma once

#include <glib.h>

/* The names, in order, as owned strings. A bound's leading zeros set the width of the numbers. */
GPtrArray *hostlist_expand(const char *list, GError **error);
/* The reverse: sorts `names`, and folds them into one list in which each appears once. */
char *hostlist_fold(GPtrArray *names);

/* Orders names as people do, with h2 before h10. */
int compare_names(const char *a, const char *b);
