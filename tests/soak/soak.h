/* Tries a range of seeds in worker processes. Whatever ends a worker in the middle of a seed is a
 * breach, be it an invariant, an assertion, a crash or the clock. Its scenario is kept and
 * printed, and another worker goes on from there. */
#pragma once

#include "tests/soak/draw/random_scenario.h"
#include "tests/soak/exercise.h"

typedef struct {
    uint64_t first, count;
    unsigned workers;
    unsigned most_breaches;      /* after which it stops early */
    unsigned patience_ms;        /* of processor time for one seed, after which it counts as hung */
    const char *folder;          /* where scenarios are written */
    const char *ibfab, *checker; /* the programs, for the commands that it prints */
    RandomScenario (*draw)(uint64_t seed);
    Sabotage *sabotage; /* may be NULL */
    GPrintFunc print;   /* gets each breach as it is found */
} SoakPlan;

typedef struct {
    uint64_t passed, breaches;
    Exercise exercise;
} SoakOutcome;

SoakOutcome soak(const SoakPlan *plan);
