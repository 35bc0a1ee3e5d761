/* The state of a run at one instant. What accumulates is held as a running total, so two bins merge
 * when the frame between them is dropped. Floats halve the memory, and are far finer than a page.
 *
 * Ports are numbered by their cable ends: those of cable i are 2i and 2i + 1. */
#pragma once

#include "tools/report/meter.h"
#include "tools/run/simulation.h"

typedef struct {
    float waited; /* picoseconds */
    uint32_t errors : 31;
    bool down : 1;
} PortSample;

/* All zeros is a lane that has never been used. */
typedef struct {
    float busy;        /* picoseconds */
    uint32_t buffered; /* blocks in its receive buffer */
    uint32_t lent;     /* credits that it lacks of its peer's whole buffer */
} LaneSample;

typedef struct {
    SimTime time; /* after time zero */
    PortSample *ports;
    LaneSample *lanes[ALL_VLS]; /* by port; NULL for a VL that no port has used */
    uint64_t *job_bytes, *flow_bytes;
} Frame;

/* What a frame is taken of. */
typedef struct {
    const Simulation *simulation;
    Meter *meters;
    uint32_t port_count;
    GPtrArray *flows; /* the Flows that are followed one by one, in the order of their jobs */
} Subjects;

/* Frames are counted references. */
Frame *frame_take(const Subjects *subjects, SimTime now);
void frame_release(void *frame);

static inline LaneSample frame_lane(const Frame *frame, uint32_t port, unsigned vl)
{
    return frame->lanes[vl] ? frame->lanes[vl][port] : (LaneSample){0};
}

/* The VLs on which anything has waited at a port, left it or been sent to it. */
unsigned subject_vls(const Subjects *subjects, uint32_t port);
