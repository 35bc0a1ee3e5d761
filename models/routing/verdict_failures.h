/* Failures to judge routing under: sets of cables and switches, and a fabric without them. */
#pragma once

#include "models/topology/graph.h"

/* A cable, by one of its ends, or a switch, by its port 0. */
typedef PortRef Part;

/* Every switch and every cable, in an order that the order of discovery does not change. */
GArray *fabric_parts(const Topology *topology);

/* The number of sets of `size` among `count` things, which is exact up to 2^53. */
double count_sets(unsigned count, unsigned size);
/* Distinct sets of `size` parts, each an array of Part: all of them, or a seeded `limit`. */
GPtrArray *choose_failures(const GArray *parts, unsigned size, unsigned limit, uint64_t seed);

/* A copy without those parts, and without the nodes that are left with no cable. Ports keep their
 * GUIDs and LIDs. */
Topology *topology_without(const Topology *topology, const GArray *failed);
