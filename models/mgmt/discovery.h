/* Discovery by directed routes. Each answer plans the next questions, which are asked in the next
 * round; so the search is breadth first and finds shortest routes, whatever the timing. */
#pragma once

#include "models/mgmt/subnet.h"

/* Plans the first request, to the manager's own node. */
bool discovery_begin(Subnet *subnet, GError **error);
