/* The paths that an engine allows towards a batch of target switches. A search runs backwards from
 * up to 64 targets at once, with one bit for each. An engine extends it once or several times, over
 * the trunks of its choice; a switch keeps the next hops with which it was first reached. */
#pragma once

#include "models/routing/switch_graph.h"

enum { MAX_TARGETS = 64 };

typedef uint64_t TargetSet;
#define ALL_TARGETS UINT64_MAX

/* A switch was reached from these targets, `hops` trunks into an extension. */
typedef struct {
    uint32_t at, hops;
    TargetSet targets;
} PathStep;

typedef struct {
    const SwitchGraph *graph;
    const uint32_t *targets;
    unsigned target_count;
    TargetSet *reached;  /* by switch */
    TargetSet *leads_to; /* by trunk: the targets for which it is a next hop */
    GArray *steps;       /* of PathStep, each after those of its next hops; the targets are first */
    TargetSet *arriving; /* by switch; empty between rounds */
} Paths;

Paths *paths_new(const SwitchGraph *graph);
void paths_free(Paths *paths);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Paths, paths_free)

/* Forgets the last batch. `targets` must last as long as this one. */
void paths_start(Paths *paths, const uint32_t *targets, unsigned count);

/* Gives more switches their shortest ways to one that is already reached. */
void paths_extend(Paths *paths);
/* The same, where a packet may take a trunk only towards the targets in `open[kinds[trunk]]`. */
void paths_extend_over(Paths *paths, const uint8_t *kinds, const TargetSet *open);

static inline TargetSet target_bit(unsigned target)
{
    return (TargetSet)1 << target;
}

/* Removes the lowest member of a set, and returns it. */
static inline unsigned take_target(TargetSet *set)
{
    unsigned target = __builtin_ctzll(*set);
    *set &= *set - 1;
    return target;
}
