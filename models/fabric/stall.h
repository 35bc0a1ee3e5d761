/* Finds packets that can never move again, and why. These are control steps. */
#pragma once

#include "models/node/network.h"

typedef struct {
    PortRef port;
    uint8_t vl;
} LaneRef;

/* The first lane that holds packets although no arbitration entry serves it. */
bool find_unserved_lane(const Network *network, LaneRef *lane);

typedef struct {
    GArray *cycle; /* of LaneRef: each output waits for buffer that the next one's packets hold */
    SimTime since; /* when the last of its ports stopped */
} Deadlock;

bool find_deadlock(const Network *network, Deadlock *deadlock);
