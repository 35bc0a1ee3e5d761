/* All the traffic of a run. */
#pragma once

#include "models/workload/flow.h"

/* The flows of one entry. */
typedef struct {
    const Traffic *traffic;
    QpSettings qp_settings;
    bool fixes_sl, fixes_path; /* the entry gives them */
    unsigned next_path;        /* or else its connections take the paths in turn */
    bool is_unserved;          /* a sender's own port never serves its VL, which drew a warning */
    Flow *flows;
    uint32_t flow_count;
    Histogram *latencies; /* one for each shard; with `per_flow`, one for each endpoint */
    size_t latency_count;
} Job;

typedef struct {
    Job *jobs;
    unsigned job_count;
    bool connects_late;
    GPtrArray *waiting; /* jobs that are yet to connect, the next one last */
} Workload;

/* `traffic` holds resolved entries, and must outlive the workload. With `connects_late`, for a
 * fabric that changes, each gets its paths when it starts rather than at time zero. */
Workload *workload_new(const GArray *traffic, uint64_t seed, bool connects_late);
void workload_free(Workload *workload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workload, workload_free)

/* When the next entry is to connect. SIM_NEVER if all have, and while the subnet is not yet up. */
SimTime workload_next(const Workload *workload, const Fabric *fabric);
/* NULL if none is due. The caller must pass it to job_start. */
Job *workload_take_due(Workload *workload, const Fabric *fabric);
/* Connects the queue pairs and schedules the flows, in a control step. A flow with no path fails.
 * An error is a request that no path could serve. */
bool job_start(Job *job, Fabric *fabric, GPtrArray *warnings, GError **error);
