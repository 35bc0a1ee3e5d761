/* The way that a queue pair's packets take, by the forwarding tables and SL-to-VL maps as they
 * stand. Reading them is a control step. */
#pragma once

#include "models/node/network.h"
#include "models/transport/queue_pair.h"

enum { MOST_HOPS = 64 };

typedef struct {
    const Port *port; /* by which they leave */
    uint8_t vl;
    bool is_sample; /* one of several, over which adaptive routing spreads the packets */
} Hop;

/* Returns how many hops it found, from the queue pair's own port on. The path stops short at a
 * port that is not Active, where a route is missing, and after MOST_HOPS of a loop. */
unsigned flow_path(const Network *network, const QueuePair *qp, Hop hops[MOST_HOPS]);
