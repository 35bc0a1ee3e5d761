/* Seeded scenarios that mix everything a scenario can say, on fabrics of a few switches. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char *text;
    bool may_deadlock; /* its switches form loops */
    bool impatient;    /* some ACK timeout is so short that a flow may run out of retries */
} RandomScenario;

RandomScenario random_scenario(uint64_t seed);
