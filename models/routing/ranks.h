/* Ranks order the switches from the top down, and so say which way is up on each trunk. */
#pragma once

#include "models/routing/routing.h"
#include "models/routing/switch_graph.h"

/* A lower rank stands higher. Of two equals, the switch with the lower number does. */
typedef uint32_t Rank;

/* By switch: the trunks between it and the nearest one that is marked. An island with no mark has
 * one rank throughout, the number of switches. */
Rank *rank_by_distance(const SwitchGraph *graph, const bool *marked);

/* The same from the request's roots. Those that the fabric lacks, as after a failure, are passed
 * over; if it lacks all, `engine` refuses. */
Rank *rank_from_roots(const SwitchGraph *graph, const RoutingRequest *request, const char *engine,
                      GError **error);

/* By trunk: whether it leads up. */
bool *upward_by_rank(const SwitchGraph *graph, const Rank *ranks);

/* Whether none of a switch's trunks leads up. */
bool is_top_switch(const SwitchGraph *graph, const bool *upward, uint32_t at);
