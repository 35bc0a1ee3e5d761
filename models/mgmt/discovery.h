/* Discovery by directed routes. Each answer plans the next questions, which are asked in the next
 * round; so the search is breadth first and finds shortest routes, whatever the timing. */
#pragma once

#include "models/mgmt/subnet.h"

/* Plans the first request, to the manager's own node. */
bool discovery_begin(Subnet *subnet, GError **error);

/* A light sweep's request to a known node. It fails if a port of a switch has changed state. */
void discovery_plan_check(Subnet *subnet, uint32_t node);
