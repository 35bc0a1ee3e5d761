/* The Sets that take a discovered subnet to Active, but for its VL tables (see qos.h). */
#pragma once

#include "models/mgmt/subnet.h"

/* Decides on LIDs and routes. Sends nothing. */
bool setup_route(Subnet *subnet, GError **error);

/* Each plans the requests for one node. */
void setup_plan_forwarding(Subnet *subnet, uint32_t node);
/* One Set a port gives it its LID and the link's MTU and VLs, and arms it. */
void setup_plan_arming(Subnet *subnet, uint32_t node);
void setup_plan_activation(Subnet *subnet, uint32_t node);
