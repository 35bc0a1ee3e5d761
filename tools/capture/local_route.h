/* The GRH of a packet that stays in its subnet. Its descriptor holds only LIDs, which mean
 * something only in that subnet. */
#pragma once

#include "models/fabric/fabric.h"

typedef struct {
    const Fabric *fabric;
    GHashTable *guids; /* by subnet and LID; made when the first GRH is seen */
} LocalRoutes;

/* `port` is one that has sent the packet. */
GlobalRoute local_route(LocalRoutes *routes, PortRef port, const Packet *packet);
void local_routes_clear(LocalRoutes *routes);
