/* Writes a timeline in the JSON Trace Event Format, which Perfetto opens. It knows nothing of
 * InfiniBand. Names and arguments are JSON text already. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

#include "sim/time.h"

typedef struct {
    FILE *stream;
    int64_t room;   /* for further events */
    SimTime cut_at; /* the time of the first event that found no room, or SIM_NEVER */
    bool is_empty;
} TraceWriter;

/* Viewers call them process and thread. Both count from 1. */
typedef struct {
    uint32_t group, row;
} Track;

/* Any bytes, as an owned JSON string. */
char *trace_quote(const char *text);

TraceWriter trace_writer_open(FILE *stream, int64_t most_events);
void trace_writer_close(TraceWriter *writer);

/* These two take plain text. Viewers show groups and rows in order of their numbers. */
void trace_name_group(TraceWriter *writer, uint32_t group, const char *text);
void trace_name_row(TraceWriter *writer, Track track, const char *text);

/* The slices of a track must not overlap. `arguments` are the members of an object. */
void trace_slice(TraceWriter *writer, Track track, const char *name, SimTime from, SimTime to,
                 const char *arguments);
/* Spans may overlap. Those of one name share a track. */
void trace_span(TraceWriter *writer, uint32_t group, const char *name, SimTime from, SimTime to,
                const char *arguments);
void trace_instant(TraceWriter *writer, Track track, const char *name, SimTime time);
void trace_counter(TraceWriter *writer, uint32_t group, const char *name, SimTime time,
                   const char *unit, uint32_t value);
