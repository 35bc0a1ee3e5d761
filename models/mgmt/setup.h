/* The Sets of PortInfo that take a discovered subnet to Active. Each function plans those for one
 * node, and a port that needs no change gets none. */
#pragma once

#include "models/mgmt/subnet.h"

/* One Set a port gives it its LID and the link's MTU and VLs, and arms it. */
void setup_plan_arming(Subnet *subnet, uint32_t node);
void setup_plan_activation(Subnet *subnet, uint32_t node);

/* Fills `data` for a Set that changes nothing. */
void setup_copy_port_info(const Subnet *subnet, PortRef port, uint8_t *data);
