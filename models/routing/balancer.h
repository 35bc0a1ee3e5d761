/* Turns the paths that an engine allows into table entries. For each LID, a switch takes the
 * allowed port that carries the fewest routes so far, where a route is a pair of endpoints.
 * Switches choose from the farthest inwards, so each knows how many routes come through it.
 *
 *     while (balancer_next_batch(balancer)) {
 *         paths_extend(balancer->paths);
 *         balancer_write_batch(balancer);
 *     }
 *
 * With an LMC, all targets come round once for each LID of a port. Each round is balanced by
 * itself, and keeps off the ways that the port's earlier LIDs take (see siblings.h).
 *
 * Within a batch, the targets' endpoints are the columns of small matrices that stay in cache. */
#pragma once

#include "models/routing/paths.h"
#include "models/routing/routing.h"

/* An odd number of cache lines, so that a column spreads over the cache. */
enum { BATCH_COLUMNS = 7 * 64 };

/* An engine may pin a switch, for one column, to a trunk (see balancer_pin), or to any that leads
 * to another pinned switch. */
enum { PIN_NONE = 0, PIN_FOLLOW = UINT8_MAX };

typedef struct Outlet Outlet;

typedef struct {
    Paths *paths;
    Routes *routes;
    const uint32_t *order;
    uint32_t started;    /* how many of `order` have been targets in this round */
    unsigned lid_offset; /* of this round */
    TargetSet with_endpoints, with_consecutive_lids;
    unsigned first_column[MAX_TARGETS + 1];
    uint16_t lids[BATCH_COLUMNS], switch_lids[MAX_TARGETS];
    uint16_t (*inflow)[BATCH_COLUMNS]; /* by switch: routes that come from other switches */
    uint8_t (*pins)[BATCH_COLUMNS];    /* by switch */
    Outlet *outlets;                   /* by exit */
} Balancer;

/* `order` lists every switch, in the order in which their LIDs are to be routed. */
Balancer *balancer_new(const SwitchGraph *graph, const uint32_t *order, Routes *routes);
void balancer_free(Balancer *balancer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Balancer, balancer_free)

/* Starts `paths` at the next targets, unless none is left. */
bool balancer_next_batch(Balancer *balancer);
void balancer_write_batch(Balancer *balancer);

static inline bool balancer_starts_round(const Balancer *balancer)
{
    return balancer->paths->targets == balancer->order;
}

/* The pin for a trunk that leaves the switch `at`. */
static inline uint8_t balancer_pin(const SwitchGraph *graph, uint32_t at, uint32_t trunk)
{
    return graph->trunks[trunk].first_exit - graph->switches[at].first_exit + 1;
}
