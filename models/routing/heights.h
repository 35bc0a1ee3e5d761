/* Which of two neighbouring switches is the higher. The one that is nearer to the hosts as a whole
 * is: that puts spines over leaves and cores over spines, even where leaves are empty, cables are
 * missing or a few hosts sit on spines. */
#pragma once

#include "models/routing/switch_graph.h"

/* By trunk: whether it leads up. No cycle leads only up. Fails where most neighbours stand level,
 * as in a ring or a torus. */
bool *find_upward_trunks(const SwitchGraph *graph, GError **error);

/* Sets `error` to say that `ftree` stops at a switch. Returns false. */
bool fail_not_a_tree(GError **error, const SwitchGraph *graph, uint32_t at, const char *cause);
