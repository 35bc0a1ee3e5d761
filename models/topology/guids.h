/* GUIDs for fabrics whose source states none. */
#pragma once

#include "models/topology/graph.h"

/* Gives a GUID to each node, system image and port in use that has none, and never one that is
 * taken. The numbering is ibsim's, so that tables routed on ibsim fit the same fabric here. */
void topology_assign_guids(Topology *topology);
