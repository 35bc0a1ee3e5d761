/* A replay under way: each rank is a task that starts its rows as their waits end. */
#pragma once

#include "models/workload/program.h"
#include "models/workload/replay_trace.h"

typedef struct {
    char *file;
    bool in_order, per_row;
    DecimalMark decimal;

    /* Set by `check` */
    ReplayTrace *trace;
    GArray *pairs;     /* of Pair: the ranks that talk, in the order of their links */
    GHashTable *links; /* from pair_key to an index in `pairs` */
} ReplayConfig;

typedef struct {
    uint32_t a, b;
} Pair;

/* `end` is its witness's to write, and the rest its own rank's. */
typedef struct {
    SimTime begin, end; /* SIM_NEVER until then */
    uint32_t obstacles; /* its start, and the rows that it waits for */
    bool lacks_message; /* of a receive */
} Progress;

typedef struct {
    uint32_t due;    /* rows of its schedule whose start has come */
    uint32_t closed; /* rows that need nothing more of it */
    uint64_t notices;
} RankState;

void replay_begin(Task *task);
void replay_on_message(Task *task, Link *link, const Delivery *delivery);

static inline void *pair_key(uint32_t a, uint32_t b)
{
    size_t high = MAX(a, b);
    return GSIZE_TO_POINTER(high * (high + 1) / 2 + MIN(a, b));
}

/* The sender of a message has its ACK, and the receiver the message. Others must be told. */
static inline bool needs_notice(const TraceRow *awaited, uint32_t rank)
{
    return rank != awaited->rank && rank != row_witness(awaited);
}

static inline const ReplayConfig *config_of(const Program *program)
{
    return program->traffic->config;
}

static inline Progress *progress_of(const Program *program, uint32_t row)
{
    return (Progress *)program->state + row;
}

static inline const ReplayTrace *trace_of(const Task *task)
{
    return config_of(task->program)->trace;
}
