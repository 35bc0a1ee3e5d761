/* A user's traffic, read from CSV: rows that send, receive or compute, and what each waits for. */
#pragma once

#include "models/topology/names.h"
#include "models/workload/csv_number.h"

enum { MOST_TRACE_MIB = 256, MOST_TRACE_WAITS = 16000000 };

typedef enum { ROW_SEND, ROW_RECEIVE, ROW_COMPUTE } RowType;
extern const char *const row_type_names[];

typedef struct {
    SimTime start;
    int64_t amount;      /* bytes to send, or time to compute */
    const char *id;      /* may be NULL */
    const char *after;   /* as typed; may be NULL */
    uint32_t rank, peer; /* who does it, and the other end of its message */
    uint32_t tag;        /* the same for the same text */
    int line;
    RowType type;
    bool is_unsent; /* a receive that no send matches */
} TraceRow;

typedef struct {
    PortRef port;
    uint32_t number; /* its place in the entry's `hosts`, or TOPO_NONE */
    const char *host;
    uint32_t first, count; /* its rows in `schedule` */
} TraceRank;

/* Row `waiter`, of `rank`, waits for row `awaited`. */
typedef struct {
    uint32_t awaited, rank, waiter;
    bool is_match; /* a receive and its send */
} TraceWait;

typedef struct {
    const char *path;
    GStringChunk *text;
    GArray *rows;  /* of TraceRow, in the file's order */
    GArray *ranks; /* of TraceRank: those that the rows name */

    /* Set by replay_trace_link */
    GArray *waits;        /* of TraceWait, in the order of their fields */
    uint32_t *first_wait; /* for each row and one more, where the waits for it begin */
    uint32_t *schedule;   /* the rows, by rank and then by start */
    uint32_t unsent;      /* receives */
} ReplayTrace;

typedef struct {
    const Names *names;
    const GArray *hosts; /* of PortRef, by rank */
    DecimalMark decimal;
    GPtrArray *warnings;
} TraceSetting;

/* In both, an error names the file and the line. */
ReplayTrace *replay_trace_read(const char *path, const char *text, const TraceSetting *setting,
                               GError **error);
/* With `in_order`, each row also waits for its rank's row before it. */
bool replay_trace_link(ReplayTrace *trace, bool in_order, GError **error);
void replay_trace_free(ReplayTrace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReplayTrace, replay_trace_free)

static inline TraceRow *trace_row(const ReplayTrace *trace, uint32_t index)
{
    return &g_array_index(trace->rows, TraceRow, index);
}

static inline TraceRank *trace_rank(const ReplayTrace *trace, uint32_t index)
{
    return &g_array_index(trace->ranks, TraceRank, index);
}

static inline const TraceWait *trace_wait(const ReplayTrace *trace, uint32_t index)
{
    return &g_array_index(trace->waits, TraceWait, index);
}

/* The rank that first knows that the row has ended. */
static inline uint32_t row_witness(const TraceRow *row)
{
    return row->type == ROW_SEND ? row->peer : row->rank;
}
