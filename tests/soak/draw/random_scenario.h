/* Seeded scenarios on fabrics of a few switches. A seed first draws which features it has, so that
 * each is met both alone and with any of the others. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* What a scenario with a `replay` entry reads, from its own folder. */
#define RANDOM_TRACE_FILE "trace.csv"

typedef struct {
    char *text;
    char *trace; /* NULL unless it replays one */
} RandomScenario;

RandomScenario random_scenario(uint64_t seed);
void random_scenario_clear(RandomScenario *scenario);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RandomScenario, random_scenario_clear)

/* With no feature: writes and sends over RC and UD, on a sound fabric of mixed links. */
char *plain_random_scenario(uint64_t seed);
