/* Runs a scenario file in several ways, which must give the same bytes. Each function returns an
 * owned sentence on the first difference, or NULL. */
#pragma once

#include <jansson.h>

/* Of the results alone, without observers. */
char *difference_on_shards(const char *path, unsigned shards, const json_t *expected);
/* Of results, capture and trace: on 1 and 7 shards with observers and without, on 2 threads, and
 * on 3 ranks if it can. The threads share the windows that have `busy` events or more. */
char *difference_between_splits(const char *path, size_t busy);
