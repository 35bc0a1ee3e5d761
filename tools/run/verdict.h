/* Decides whether a run held: its `expect` lines, and the troubles that fail it unless a line
 * names them. */
#pragma once

#include "tools/run/simulation.h"

#define NOT_JUDGED "not judged"

/* The results with `expect`, and with `ports` if that is asked for or a line reads them. */
json_t *judged_results(const Simulation *simulation, bool with_ports, GError **error);
/* The same before the run. Results have their shape by then, so a path that does not exist shows at
 * once. */
json_t *results_shape(const Simulation *simulation, bool with_ports, GError **error);

/* Whether a line reads a path that starts with `prefix`, which ends with NULL. */
bool scenario_expects(const Scenario *scenario, const char *const *prefix);
/* Evaluates every line, and adds their rows to the results as `expect`. */
bool add_expectation_rows(const Scenario *scenario, json_t *results, GError **error);
/* The values that a row of `expect` compared: "94.2", or "94.2 against 97". */
char *expectation_values(const json_t *row);
/* For partial results: "interrupted at 3 ms". */
char *describe_interruption(const json_t *results);
/* Checks, as junit.h has them: on deadlock, each flow and each line. The results must hold
 * `expect`. If they are partial, a first check says so and fails, and none holds. */
json_t *run_checks(const Scenario *scenario, json_t *results);
/* One owned sentence for each check that fails, and so for each reason to exit with 1. */
GPtrArray *run_faults(const Scenario *scenario, json_t *results);
