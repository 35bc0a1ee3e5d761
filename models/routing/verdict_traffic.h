/* How tables serve traffic in which each host sends one flow. Flows on one direction of a cable
 * between switches share it evenly, and all cables count as equal. Hosts stand in the order of
 * their descriptions, h2 before h10, so the order of discovery does not matter. */
#pragma once

#include "models/routing/routing.h"

typedef struct {
    uint32_t hosts;
    /* In a shift, host i sends to host i + by. A large fabric gets a seeded sample of them. */
    uint32_t shifts_tried;
    uint32_t worst_by, worst_flows; /* the most flows on one cable; 0 if none crosses any */
    PortRef worst_port;
    uint32_t pairings;
    double bisection; /* a flow's mean share of line rate, when hosts pair off at random */
} RouteCongestion;

/* The same on any number of threads. */
RouteCongestion routes_congestion(const Routes *routes, const Topology *topology, uint64_t seed,
                                  unsigned threads);
