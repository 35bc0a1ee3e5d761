/* Simulated time: a whole number of picoseconds, good for 106 days. */
#pragma once

#include <stdint.h>

typedef int64_t SimTime;

#define SIM_NS INT64_C(1000)
#define SIM_US (1000 * SIM_NS)
#define SIM_MS (1000 * SIM_US)
#define SIM_SECOND (1000 * SIM_MS)
#define SIM_NEVER INT64_MAX

static inline double sim_to_ns(SimTime time)
{
    return (double)time / SIM_NS;
}
