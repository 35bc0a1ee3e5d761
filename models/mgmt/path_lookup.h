/* Path lookup over the manager's own tables. */
#pragma once

#include "models/mgmt/subnet.h"
#include "models/transport/path.h"

/* With an LMC, `choice` picks one of each port's LIDs, modulo their number. */
typedef struct {
    uint64_t guid;
    unsigned choice;
} PathEnd;

/* Fails unless the routes lead both there and back. The MTU is the least on either way, and so is
 * `mbps`, the nominal rate, which may be NULL. */
bool path_lookup(const Subnet *subnet, PathEnd source, PathEnd destination, Path *path,
                 unsigned *mbps);

/* The rate of a link as records state it: 4x QDR is 40 Gb/s, and 4x EDR 100. */
unsigned nominal_mbps(const uint8_t *port_info);
