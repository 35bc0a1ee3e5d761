/* Where the time goes at a queue pair, from a message's posting until its last packet leaves. */
#pragma once

#include "tools/explain/latency_split.h"
#include "tools/explain/stopwatch.h"

/* Starts as all zeros. */
typedef struct {
    Stopwatch arbitration, credits; /* run while one of its packets waits at the port */
    SimTime eligible;               /* its next packet cannot wait at the port before this */
    bool next_is_queued;
    uint64_t retransmits;
    SimTime sending, last_sending; /* the link time of a message's packets but the last */
} Source;

void source_free(Source *source);

/* Notes a request that starts to leave at `start`. `starved` is its lane's wait for credits. */
void source_note(Source *source, const QueuePair *qp, const Packet *packet, SimTime start,
                 const Stopwatch *starved);
/* The parts up to `start`, of the message whose last packet has just been noted. */
Split source_split(const Source *source, const Packet *packet, SimTime start);

/* Appends the past times at which a queue pair may yet read a stopwatch. `source` is NULL if it has
 * sent nothing. */
void source_list_times(const Source *source, const QueuePair *qp, GArray *times);
