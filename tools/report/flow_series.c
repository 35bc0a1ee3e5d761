#include "tools/report/flow_series.h"

#include "models/workload/tally.h"
#include "tools/explain/flow_path.h"
#include "tools/explain/port_index.h"
#include "tools/results/explain.h"
#include "tools/results/flows.h"

static json_t *path_json(const Fabric *fabric, const Flow *flow)
{
    json_t *path = json_array();
    const QueuePair *qp = op_fetches(flow->traffic->op) ? &flow->connections[0].far.qp
                                                        : &flow->connections[0].near.qp;
    Hop hops[MOST_HOPS];
    unsigned count = qp->port ? flow_path(fabric->network, qp, hops) : 0;
    for (unsigned i = 0; i < count; i++)
        json_array_append_new(path,
                              json_integer(cable_end(fabric->topology, port_ref_of(hops[i].port))));
    return path;
}

static json_t *member_json(const Recording *recording, Series *series, unsigned index)
{
    const Fabric *fabric = recording->subjects.simulation->fabric;
    const Flow *flow = recording->subjects.flows->pdata[index];
    for (unsigned bin = 0; bin < series->bins; bin++)
        series->values[bin] = recording_frame(recording, bin + 1)->flow_bytes[index] -
                              recording_frame(recording, bin)->flow_bytes[index];
    Tally tally = flow_tally(flow, false);
    SimTime finish = MAX(tally.last_delivery - fabric->time_zero, 0);
    return json_pack("{si si si so so so}", "from", cable_end(fabric->topology, flow->from), "to",
                     cable_end(fabric->topology, flow->to), "peers", flow->connection_count, "path",
                     path_json(fabric, flow), "bytes", series_add(series), "finish",
                     nanoseconds_json(finish));
}

static json_t *percentiles_json(const Job *job)
{
    Histogram latency = {0};
    job_latency(job, &latency);
    json_t *list = json_array();
    for (unsigned percent = 0; latency.count && percent <= 100; percent++)
        json_array_append_new(
            list,
            nanoseconds_json(percent ? histogram_percentile(&latency, percent) : latency.min));
    histogram_clear(&latency);
    return list;
}

static json_t *job_json(const Recording *recording, Series *series, unsigned index)
{
    const Job *job = &recording->subjects.simulation->workload->jobs[index];
    for (unsigned bin = 0; bin < series->bins; bin++)
        series->values[bin] = recording_frame(recording, bin + 1)->job_bytes[index] -
                              recording_frame(recording, bin)->job_bytes[index];
    return json_pack("{ss si so so so so s[]}", "name", job->traffic->name, "sl",
                     (int)job->traffic->sl, "start", nanoseconds_json(job->traffic->start), "bytes",
                     series_add(series), "percentiles", percentiles_json(job), "split",
                     latency_split_json(recording->subjects.simulation, index), "members");
}

json_t *flow_series_json(const Recording *recording, Series *series)
{
    const Workload *workload = recording->subjects.simulation->workload;
    const GPtrArray *flows = recording->subjects.flows;
    json_t *jobs = json_array();
    unsigned next = 0;
    for (unsigned i = 0; i < workload->job_count; i++) {
        json_t *job = job_json(recording, series, i);
        for (; next < flows->len &&
               ((const Flow *)flows->pdata[next])->traffic == workload->jobs[i].traffic;
             next++)
            json_array_append_new(json_object_get(job, "members"),
                                  member_json(recording, series, next));
        json_array_append_new(jobs, job);
    }
    return jobs;
}
