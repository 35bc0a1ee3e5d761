/* How the work of a run's traffic phase falls on its parts, and what passes between them: what
 * `--statistics` prints. As many ranks would have the same parts as these threads. */
#pragma once

#include "sim/census.h"
#include "tools/run/simulation.h"

typedef struct {
    Census census;
    Simulation *simulation;
    uint64_t windows, events;
    uint64_t fullest_events; /* the sum, over windows, of those in the fullest shard */
    uint64_t mailed_events, mailed_bytes;
    MirrorCount mirrors; /* that all shards would write */
} Workings;

/* Before the run. */
void workings_start(Workings *workings, Simulation *simulation);
void workings_print(const Workings *workings, FILE *stream);
