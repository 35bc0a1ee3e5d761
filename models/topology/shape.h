/* The shape of a fabric, as its cabling shows it. Each array that is returned is owned, and is
 * indexed by node. */
#pragma once

#include "models/topology/graph.h"

/* The cables that lead from a switch to hosts. */
unsigned switch_host_count(const Topology *topology, uint32_t node);

/* Leaf switches are tier 1, and a switch n cables from the nearest leaf is tier n + 1. Other nodes
 * are tier 0. A leaf is a switch with hosts, unless a leaf next to it has over twice as many: a
 * few management hosts on a spine do not make it one. A switch with no hosts beneath it takes the
 * tier of one that is cabled as it is. */
uint32_t *topology_tiers(const Topology *topology, uint32_t *top_tier);

/* Numbers the groups of nodes that cables join, from 0, in the order of their first nodes. */
uint32_t *topology_islands(const Topology *topology, uint32_t *count);
/* The same without the switches above tier 2, which are TOPO_NONE. */
uint32_t *topology_pods(const Topology *topology, const uint32_t *tiers);
