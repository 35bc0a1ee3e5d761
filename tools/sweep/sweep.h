/* A sweep under way: checks its points, takes what the journal has, and does the other runs. What
 * it ends up with does not depend on the order in which runs end, or on where they came from. */
#pragma once

#include "tools/output/status_line.h"
#include "tools/sweep/journal.h"
#include "tools/sweep/point.h"

typedef struct {
    SweepPlan plan;
    json_t **checks; /* by point; NULL for one with no run in this shard */
    json_t **runs;   /* NULL for one of another shard */
    Journal *journal;
    unsigned reused, done, due;
    StatusLine progress;
    GError *error;
} Sweep;

/* Refuses the first point that has bad input. The options must outlive the sweep. */
Sweep *sweep_new(const SweepOptions *options, GError **error);
bool sweep_run(Sweep *sweep, GError **error);
int64_t sweep_seed(const Sweep *sweep, unsigned run);
void sweep_free(Sweep *sweep);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sweep, sweep_free)
