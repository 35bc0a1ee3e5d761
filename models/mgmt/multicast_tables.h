/* Brings the switches' multicast tables in line with the roster, block by block.
 *
 * Every switch loses the branches that are to go before any gets a new one. At each moment the
 * tables therefore hold a part of the old tree or a part of the new, and never a loop. */
#pragma once

#include "models/mgmt/errand.h"

/* A phase of each heavy sweep, before ports are armed. It sends nothing, but makes every tree stale
 * and forgets what new ports and switches were once told. */
void multicast_note_node(Subnet *subnet, uint32_t node);

/* Asks new ports to register their groups, and then writes the trees that are stale. */
extern const Phase multicast_phases[];
