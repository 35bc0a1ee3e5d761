/* Turns the paths that an engine allows into table entries, weighing each path over its whole
 * length. It is slower than the balancer, which sees one hop, and does better on an uneven fabric.
 *
 * For each LID in turn, every switch takes the allowed path whose cables carry the fewest routes so
 * far. The first LIDs choose blindly, so later sweeps move an entry wherever that relieves the
 * busiest cable on its path. With an LMC, each of a port's LIDs is levelled in a round of its own,
 * and keeps off the ways of the earlier ones (see siblings.h). */
#pragma once

#include "models/routing/paths.h"
#include "models/routing/routing.h"

/* Extends freshly started paths. */
typedef void PathRule(Paths *paths, const void *context);

void level_routes(const SwitchGraph *graph, PathRule *rule, const void *context, Routes *routes);
