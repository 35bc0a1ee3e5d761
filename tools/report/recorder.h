/* Records a run for its page, and changes nothing in it. It takes a frame at the edge of each bin.
 * When the bins run out they merge in pairs, so a longer run needs no more memory. */
#pragma once

#include "tools/report/film.h"
#include "tools/report/frame.h"

typedef struct Recording {
    Subjects subjects;
    GPtrArray *frames; /* the edges of at least one bin */
    SimTime span;      /* where the last bin ends, at its frame or sooner */
    Film *film;        /* NULL on a large fabric */
} Recording;

typedef struct Recorder Recorder;

/* For a simulation that has yet to run, and is to have the sampler among its observers. */
Recorder *recorder_new(const Simulation *simulation);
void recorder_free(Recorder *recorder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recorder, recorder_free)

Sampler *recorder_sampler(Recorder *recorder);
/* Once, after the run. The recording stays the recorder's. */
const Recording *recorder_finish(Recorder *recorder);

static inline unsigned recording_bins(const Recording *recording)
{
    return recording->frames->len - 1;
}

static inline const Frame *recording_frame(const Recording *recording, unsigned edge)
{
    return recording->frames->pdata[edge];
}

static inline SimTime recording_edge(const Recording *recording, unsigned edge)
{
    return MIN(recording_frame(recording, edge)->time, recording->span);
}
