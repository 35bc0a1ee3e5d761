/* Unicast LIDs for a graph. */
#pragma once

#include "models/topology/graph.h"

enum { MAX_LMC = 7 };

/* Gives each switch one LID, and each cabled port of another node 2^lmc, from a multiple of that
 * number. A LID that is already there stays if it is valid and no port with a lower GUID holds any
 * of its run. The outcome does not depend on the order of the nodes. Fails if the subnet needs more
 * LIDs than there are. */
bool topology_assign_lid_ranges(Topology *topology, uint8_t lmc, GError **error);
/* The highest that any port has. */
uint16_t topology_top_lid(const Topology *topology);

static inline unsigned port_lid_count(const TopoPort *port)
{
    return 1U << port->lmc;
}
