/* All the traffic of a run. */
#pragma once

#include "models/workload/flow.h"

/* The flows of one entry. */
typedef struct {
    const Traffic *traffic;
    QpSettings qp_settings;
    Flow *flows;
    uint32_t flow_count;
    Histogram *latencies; /* one for each shard; with `per_flow`, one for each endpoint */
    size_t latency_count;
} Job;

typedef struct {
    Job *jobs;
    unsigned job_count;
} Workload;

/* `traffic` holds resolved entries, and must outlive the workload. */
Workload *workload_new(const GArray *traffic, uint64_t seed);
void workload_free(Workload *workload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workload, workload_free)

/* Connects the queue pairs and schedules the flows, in a control step at time zero. A flow with
 * no path fails. An error is a request that no path could serve. */
bool workload_start(Workload *workload, Fabric *fabric, GPtrArray *warnings, GError **error);
