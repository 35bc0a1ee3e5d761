/* The two tasks of a coupling link. The system holds the subchannels and keeps the figures; the
 * facility only answers. */
#pragma once

#include "models/workload/coupling/coupling.h"

typedef enum { REQUEST_LOCK, REQUEST_READ, REQUEST_WRITE, REQUEST_TIMING } RequestType;

typedef struct {
    Histogram spread;
    double sum;
} Durations;

typedef struct {
    uint32_t subchannel_count;
    SimTime *taken_at; /* for each subchannel */
    GQueue idle;       /* their numbers, the longest idle first */
    uint64_t waiting;  /* requests without a subchannel */
    bool is_closed;    /* no more requests will come */
    bool is_timing_paused;
    SimTime timing_sent;

    uint64_t offered, found_busy, rejected;
    Durations service, lock_service, cache_service, timing_round_trips;
    SimTime worst_clock_error;
    /* Integrals over time, up to `counted_to` */
    SimTime counted_to, all_busy_time;
    double busy_time, waiting_time;
} CouplingSystem;

void coupling_plan(Program *program);
void coupling_release(Program *program);
void coupling_begin(Task *task);
void coupling_on_message(Task *task, Link *link, const Delivery *delivery);
char *coupling_describe_wait(const Task *task);

static inline CouplingSystem *coupling_system(const Program *program)
{
    return program_task(program, 0)->state;
}
