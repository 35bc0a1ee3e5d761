/* The channel dependency graph of one VL: a channel waits for another if some route takes one and
 * then the other. A cycle in it is a credit loop. */
#pragma once

#include "models/routing/verdict_map.h"

/* One for each channel: the ports of the next switch that it waits for. */
typedef struct {
    uint64_t words[(UINT8_MAX + 1) / 64];
} Waits;

static inline void waits_add(Waits *waits, uint8_t port)
{
    waits->words[port / 64] |= UINT64_C(1) << port % 64;
}

/* Appends the ports of a cycle, if there is one, to an array of PortRef. No shorter cycle passes
 * through the first of them. */
void find_credit_loop(const RouteMap *map, const Waits *waits, GArray *loop);
