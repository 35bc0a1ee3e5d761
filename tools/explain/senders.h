/* What observers need to know of the workload: who sent a packet, and when a message arrives. */
#pragma once

#include "models/workload/workload.h"

typedef struct Senders Senders;

/* It learns from a tap on each adapter, so it must come before the taps that ask it. The network
 * must run no further once it is freed. */
Senders *senders_new(Network *network, Workload *workload);
void senders_free(Senders *senders);

/* For a packet that `port` sends. NULL for one that belongs to no flow. */
const Endpoint *sender_of(const Senders *senders, const Port *port, const Packet *packet);

void senders_listen(Senders *senders, DeliveryListener *listener, void *context);

/* The index of an endpoint's entry in the traffic. */
static inline size_t job_of(const Workload *workload, const Endpoint *endpoint)
{
    return endpoint->flow->traffic - workload->jobs[0].traffic;
}

static inline const Endpoint *other_end(const Endpoint *endpoint)
{
    const Connection *all = endpoint->flow->connections;
    if (endpoint->flow->listeners)
        return &all->near;
    const Connection *own = &all[((const char *)endpoint - (const char *)all) / sizeof *all];
    return endpoint == &own->near ? &own->far : &own->near;
}
