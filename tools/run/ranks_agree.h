/* What ranks settle among them, so that none waits for one that has left or gone another way. */
#pragma once

#include "sim/ranks.h"
#include "tools/scenario/scenario.h"

/* Refuses what needs one process to see every node. */
bool check_fit_for_ranks(const Scenario *scenario, GError **error);

/* Every rank calls it, with its scenario and any error so far. Afterwards all have an error, which
 * names the rank if it was not the first, or none has. Arguments or files that differ are an error
 * too. */
bool ranks_agree(Ranks *ranks, const char *arguments, const char *scenario_path,
                 const Scenario *scenario, GError **error);

/* Every rank calls it, and learns whether any has said yes. */
bool any_rank(Ranks *ranks, bool own);
