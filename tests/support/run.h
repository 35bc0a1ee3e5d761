/* Runs scenario text in process, and judges the results with lines in the language of `expect`. */
#pragma once

#include <jansson.h>

#include "tests/support/test.h"
#include "tools/run/simulation.h"

typedef struct {
    Scenario *scenario;
    Simulation *simulation;
    GPtrArray *warnings;
    json_t *results;
} Run;

void run_clear(Run *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

/* On one shard, without observers. Bad input fails the test. */
Run run_scenario(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The same in two steps, between which a test can attach taps. */
Run run_prepare(const char *text, unsigned shards);
void run_to_end(Run *run, const Observers *observers);

/* What a path, or a sum of paths, comes to. */
double run_number(const Run *run, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* NULL if the line holds; else an owned sentence with the values. */
char *run_objection(const Run *run, const char *format, ...) G_GNUC_PRINTF(2, 3);

#define assert_that(run, ...)                                                                      \
    do {                                                                                           \
        g_autofree char *objection = run_objection(run, __VA_ARGS__);                              \
        ck_assert_msg(!objection, "%s", objection);                                                \
    } while (0)
