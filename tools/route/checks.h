/* Decides whether routing held. Without a baseline, every fault fails. With one, what is worse
 * fails, so a fault that the baseline already had does not. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* Fails if a stored verdict lacks a measure. */
bool check_measures(const json_t *verdict, GError **error);
/* A row for each measure: {"name", "before", "after", "ok"}. */
json_t *compare_measures(const json_t *before, const json_t *after, double tolerance,
                         GPtrArray *warnings);

/* Adds `checks`, as junit.h has them, and `ok`. */
void add_checks(json_t *results);
