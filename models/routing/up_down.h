/* Up/down routing over ranked switches: a path climbs and then descends, so no credit loop closes.
 *
 * Ranks with several top switches may leave pairs with no such path, as adapters on two spines. One
 * switch of the island, the summit, is then lifted above all, and the others are ranked anew so
 * that each has a way up to it. They keep their old order as far as that allows. */
#pragma once

#include "models/routing/ranks.h"

/* Reaches every pair of endpoints that is connected. May change `ranks`. */
void route_up_then_down(const SwitchGraph *graph, Rank *ranks, Routes *routes);
