/* A LID stays with its port even while the port is away, so that no newcomer takes it and a
 * connection outlives a flap. */
#pragma once

#include "models/mgmt/subnet.h"

/* Before routing: gives each port that has no LID, or another's, the one that it had before, or
 * else one that no port has had. If there is none, the port is left without, and routing gives it
 * that of an absent port. */
void lid_memory_apply(Subnet *subnet);
/* After routing. */
void lid_memory_update(const Subnet *subnet);
