/* What the summary says of multicast. */
#pragma once

#include "tools/summary/parts.h"

/* A table of the multicast groups, and why any host is not in one that it asked to join. */
void print_groups(Screen screen, json_t *groups);
/* One line on what the members got of a multicast flow. */
void print_copies(Screen screen, const char *name, const json_t *flow);
