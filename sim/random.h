/* Random streams (SplitMix64). Each is derived from the run's seed and its owner's identity, so
 * no draw depends on the order in which owners run. */
#pragma once

#include <stdint.h>

/* The families of streams that one seed gives. */
enum { TRAFFIC_STREAMS = 1, NOISE_STREAMS };

typedef struct {
    uint64_t state;
} Random;

static inline uint64_t random_next(Random *random)
{
    uint64_t bits = random->state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

/* The stream of one owner among those that share `parent`, which is a seed or a stream's state. */
static inline Random random_stream(uint64_t parent, uint64_t identity)
{
    Random mixer = {parent};
    mixer.state = random_next(&mixer) ^ identity;
    return (Random){random_next(&mixer)};
}

/* Uniform in [0, bound). */
static inline uint32_t random_below(Random *random, uint32_t bound)
{
    return (uint32_t)((unsigned __int128)random_next(random) * bound >> 64);
}
