#include "tools/report/recorder.h"

enum {
    MOST_BINS = 240,
    FEWEST_BINS = 16,
    MOST_PORT_BINS = 2500000,
    MOST_FOLLOWED_FLOWS = 4096,
    MOST_FILMED_CABLES = 64,
    AFTERMATH = 8, /* a run that got stuck is shown for an eighth longer, standing still */
};

struct Recorder {
    Sampler sampler;
    Recording recording;
    unsigned most_bins;
    SimTime bin_width;
    /* Timers run the clock on long after the last packet. These are the finest frames that cover
     * all that has happened so far, in case nothing more does. */
    GPtrArray *finest;
};

/* Each job gets an equal part of the allowance, and passes on what it does not need. */
static GPtrArray *flows_to_follow(const Workload *workload)
{
    GPtrArray *flows = g_ptr_array_new();
    for (unsigned i = 0; i < workload->job_count; i++) {
        const Job *job = &workload->jobs[i];
        unsigned left = MOST_FOLLOWED_FLOWS - MIN(flows->len, MOST_FOLLOWED_FLOWS);
        unsigned part = MAX(left / (workload->job_count - i), 1);
        for (unsigned flow = 0; flow < MIN(job->flow_count, part); flow++)
            g_ptr_array_add(flows, &job->flows[flow]);
    }
    return flows;
}

static void attach(Recorder *recorder)
{
    Subjects *subjects = &recorder->recording.subjects;
    const Fabric *fabric = subjects->simulation->fabric;
    const Topology *topology = fabric->topology;
    for (uint32_t i = 0; i < subjects->port_count; i++)
        meter_attach(&subjects->meters[i],
                     fabric_port(fabric, topology->cables[i / 2].ends[i % 2]));
    if (topology->cable_count <= MOST_FILMED_CABLES)
        recorder->recording.film = film_start(fabric);
}

static SimTime last_time(const GPtrArray *frames)
{
    return ((const Frame *)frames->pdata[frames->len - 1])->time;
}

static SimTime with_aftermath(SimTime time)
{
    return time + MIN(time / AFTERMATH, SIM_NEVER - time);
}

static SimTime last_arrival(const Subjects *subjects)
{
    SimTime zero = subjects->simulation->fabric->time_zero, last = zero;
    for (uint32_t i = 0; i < subjects->port_count; i++)
        last = MAX(last, subjects->meters[i].data_arrives);
    return last - zero;
}

static void merge_bins(Recorder *recorder)
{
    GPtrArray *fine = recorder->recording.frames;
    recorder->recording.frames = g_ptr_array_new_with_free_func(frame_release);
    for (unsigned edge = 0; edge < fine->len; edge += 2)
        g_ptr_array_add(recorder->recording.frames, g_rc_box_acquire(fine->pdata[edge]));
    recorder->bin_width *= 2;

    SimTime active = last_arrival(&recorder->recording.subjects);
    if (recorder->finest && with_aftermath(active) <= last_time(recorder->finest)) {
        g_ptr_array_unref(fine);
    } else {
        g_clear_pointer(&recorder->finest, g_ptr_array_unref);
        recorder->finest = fine;
    }
}

static void sample(Sampler *sampler, SimTime now)
{
    Recorder *recorder = (Recorder *)sampler;
    Recording *recording = &recorder->recording;
    if (recording->frames->len == 0) {
        attach(recorder);
        sampler->due = now - now % recorder->bin_width;
    }
    if (recording->film)
        film_check(recording->film, now);
    g_ptr_array_add(recording->frames, frame_take(&recording->subjects, now));
    if (recording_bins(recording) == recorder->most_bins)
        merge_bins(recorder);
    sampler->due += MIN(recorder->bin_width, SIM_NEVER - sampler->due);
}

Recorder *recorder_new(const Simulation *simulation)
{
    const Fabric *fabric = simulation->fabric;
    uint32_t ports = 2 * fabric->topology->cable_count;
    Recorder *recorder = g_new(Recorder, 1);
    *recorder = (Recorder){
        .sampler = {.sample = sample},
        .recording.subjects = {simulation, g_new(Meter, ports), ports,
                               flows_to_follow(simulation->workload)},
        .recording.frames = g_ptr_array_new_with_free_func(frame_release),
        .most_bins = CLAMP(MOST_PORT_BINS / MAX(ports, 1), FEWEST_BINS, MOST_BINS) & ~1U,
        .bin_width = engine_window_length(fabric->network->engine),
    };
    return recorder;
}

void recorder_free(Recorder *recorder)
{
    if (!recorder)
        return;
    g_free(recorder->recording.subjects.meters);
    g_ptr_array_unref(recorder->recording.subjects.flows);
    g_ptr_array_unref(recorder->recording.frames);
    g_clear_pointer(&recorder->recording.film, film_free);
    g_clear_pointer(&recorder->finest, g_ptr_array_unref);
    g_free(recorder);
}

Sampler *recorder_sampler(Recorder *recorder)
{
    return &recorder->sampler;
}

const Recording *recorder_finish(Recorder *recorder)
{
    Recording *recording = &recorder->recording;
    const Simulation *simulation = recording->subjects.simulation;
    SimTime end = simulation->end - simulation->fabric->time_zero;
    bool stuck = simulation->reason == END_DEADLOCK || simulation->reason == END_STALLED;
    SimTime wanted = MAX(stuck ? with_aftermath(end) : end, 1);
    if (recorder->finest && wanted <= last_time(recorder->finest)) {
        g_ptr_array_unref(recording->frames);
        recording->frames = g_steal_pointer(&recorder->finest);
    } else {
        g_ptr_array_add(
            recording->frames,
            frame_take(&recording->subjects, engine_now(simulation->fabric->network->engine)));
    }
    wanted = MIN(wanted, last_time(recording->frames));
    unsigned last = 1;
    while (recording_frame(recording, last)->time < wanted)
        last++;
    g_ptr_array_set_size(recording->frames, (int)last + 1);
    recording->span = simulation->reason == END_DONE ? wanted : last_time(recording->frames);
    if (recording->film)
        film_stop(recording->film);
    return recording;
}
