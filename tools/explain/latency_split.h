/* The parts of a message's latency, and their sums over the messages of one entry of the traffic.
 * docs/report.md defines each part. */
#pragma once

#include "models/workload/workload.h"

typedef enum {
    PART_HOST,
    PART_SERIALISATION,
    PART_FLIGHT,
    PART_SWITCHING,
    PART_ARBITRATION,
    PART_CREDITS,
    PART_COUNT
} LatencyPart;

extern const char *const latency_part_names[PART_COUNT];

typedef struct {
    SimTime parts[PART_COUNT];
    SimTime total;    /* as the receiver measured it */
    const Port *port; /* where most of the waiting was; NULL if there was none */
    SimTime port_wait;
} Split;

/* For arbitration and credits, at one port. */
typedef struct {
    const Port *port;
    SimTime time;
} Wait;

typedef struct {
    Split split;
    const Endpoint *sender, *receiver;
    SimTime posted;
} MessageSplit;

typedef __int128 TimeSum;

/* Starts as all zeros. */
typedef struct {
    uint64_t messages;
    TimeSum total, parts[PART_COUNT];
    GHashTable *waits; /* from Port to TimeSum */
    MessageSplit slowest;
} SplitSum;

void split_sum_clear(SplitSum *sum);
/* `waits` holds Wait, and gives the message its `port`. The order of messages does not matter. */
void split_sum_add(SplitSum *sum, MessageSplit message, const GArray *waits);
/* Its parts are rounded so that they still add up to its total. */
Split split_sum_mean(const SplitSum *sum);
