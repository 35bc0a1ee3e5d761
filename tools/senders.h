/* What observers need to know of the workload: who sent a packet, and when a message arrives. */
#pragma once

#include "models/workload/workload.h"

typedef struct Senders Senders;

Senders *senders_new(void);
/* The workload must run no further. */
void senders_free(Senders *senders);
/* Call once the job has started. */
void senders_add(Senders *senders, const Job *job);

/* NULL for a packet that belongs to no flow. */
const Endpoint *sender_of(const Senders *senders, const Packet *packet);

/* The time is receiver->qp.shard->now. It only looks. */
typedef void DeliveryListener(void *context, const Endpoint *receiver, SimTime posted);
void senders_listen(Senders *senders, DeliveryListener *listener, void *context);
