/* Unicast LIDs for a graph. */
#pragma once

#include "models/topology/graph.h"

/* Gives each switch and each cabled port of another node one LID (LMC 0). A LID that is already
 * there stays if it is valid and no port with a lower GUID holds it. The outcome does not depend
 * on the order of the nodes. Fails if the subnet needs more LIDs than there are. */
bool topology_assign_lids(Topology *topology, GError **error);
