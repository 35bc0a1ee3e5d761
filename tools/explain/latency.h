/* The observer that splits latencies. A side record follows the last packet of each message from
 * tap to tap, and every picosecond between posting and delivery is booked to one part. */
#pragma once

#include "tools/explain/latency_split.h"
#include "tools/explain/senders.h"

typedef struct Latency Latency;

/* Call at time zero. The network must run no further once it is freed. */
Latency *latency_start(Network *network, const Workload *workload, Senders *senders);
void latency_free(Latency *latency);

const SplitSum *latency_sum(const Latency *latency, unsigned job);
