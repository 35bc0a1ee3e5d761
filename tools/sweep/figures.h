/* What a sweep records of each run. */
#pragma once

#include "tools/scenario/expect.h"

/* Of Expectation: one for each --result. `texts` may be NULL. */
GPtrArray *figures_parse(const char *const *texts, GError **error);
bool figures_read_ports(const GPtrArray *figures);
/* Each figure's value under its text, or with no figures the usual ones of these results. */
json_t *figures_evaluate(const GPtrArray *figures, json_t *results, GError **error);
