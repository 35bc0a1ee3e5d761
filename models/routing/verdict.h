/* Judges forwarding tables, whoever made them. A pair is an ordered pair of cabled adapter ports,
 * and its route is the walk from the first to the LID of the second. Only delivered pairs count
 * towards hops, load and credit loops. */
#pragma once

#include "models/routing/routing.h"

typedef struct {
    uint64_t pairs;
    uint64_t unreachable;  /* the route meets no entry, an uncabled port or a forwarding loop */
    uint64_t misdelivered; /* it ends at another port, or in a switch */
    uint32_t max_hops;     /* in cables */
    double mean_hops;
    uint64_t max_link_load; /* the most routes over one direction of a cable between switches */
    /* Of PortRef: output ports, each of which waits for the next, and the last for the first, when
     * all routes share one VL. Empty if there is no such cycle. */
    GArray *credit_loop;
} Verdict;

Verdict *routes_judge(const Routes *routes, const Topology *topology);
void verdict_free(Verdict *verdict);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verdict, verdict_free)
