/* A part of a graph, as a graph of its own. */
#pragma once

#include "models/topology/graph.h"

/* A copy without the cables that are gone, and without the nodes that are left with none. The rest
 * keep their order, and ports their GUIDs and LIDs. `is_gone` goes by cable. */
Topology *topology_without_cables(const Topology *whole, const bool *is_gone);
