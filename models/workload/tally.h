/* What flows have done so far. Reading it is a control step, or a watcher's look. */
#pragma once

#include "models/workload/workload.h"

/* From best to worst: a sum has the worst status of its parts. */
typedef enum { STATUS_DONE, STATUS_UNFINISHED, STATUS_FAILED } FlowStatus;

typedef struct {
    FlowStatus status;
    const Flow *failed; /* the first that failed, or NULL */
    WcStatus completion_error, receive_error;
    uint64_t messages, bytes, packets, retransmits, receives, acks;
    uint64_t unannounced; /* messages that have landed, but not yet reached their program */
    uint64_t flushed, rnr_naks, corrupt, migrations, swaps;
    SimTime last_delivery, last_completion; /* 0 if there is none */
} Tally;

/* `drained` says that no packet is left in the fabric, so that a datagram which has not arrived
 * is lost rather than late. */
Tally flow_tally(const Flow *flow, bool drained);
Tally job_tally(const Job *job, bool drained);
Tally workload_tally(const Workload *workload, bool drained);

/* Each merges latencies into an empty histogram. A flow has its own only with `per_flow`. */
void flow_latency(const Flow *flow, Histogram *latency);
void job_latency(const Job *job, Histogram *latency);

/* Messages delivered, without a visit to each queue pair. */
uint64_t workload_deliveries(const Workload *workload);

/* From 0 to 1, at `now` after time zero. */
double workload_progress(const Workload *workload, SimTime now);
