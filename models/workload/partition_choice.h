/* Which partition a connection uses, from the P_Key tables of its two ports. */
#pragma once

#include "models/workload/flow.h"

/* Gives both queue pairs their port's key for the partition of `pkey`. If that is 0 it takes the
 * default partition, unless the two can talk only in another. Returns false if the near port is no
 * member. */
bool choose_partition(Connection *connection, uint16_t pkey);

/* Why the far end will never get the near one's packets, or NULL. */
char *partition_obstacle(const Connection *connection);
