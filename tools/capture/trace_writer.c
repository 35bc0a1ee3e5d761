#include "tools/capture/trace_writer.h"

#include <inttypes.h>

#include "tools/output/json.h"

/* The format counts microseconds, and Perfetto keeps nanoseconds. Rounding both ends of a slice
 * here keeps neighbours from overlapping there. */
#define MICROSECONDS "%" PRId64 ".%03d"
#define OF_NS(ns) (ns) / 1000, (int)((ns) % 1000)

static int64_t whole_ns(SimTime time)
{
    return (time + SIM_NS / 2) / SIM_NS;
}

char *trace_quote(const char *text)
{
    json_auto_t *string = json_text(text);
    return json_dumps(string, JSON_ENCODE_ANY);
}

TraceWriter trace_writer_open(FILE *stream, int64_t most_events)
{
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", stream);
    return (TraceWriter){stream, most_events, SIM_NEVER, true};
}

void trace_writer_close(TraceWriter *writer)
{
    fputs("\n]}\n", writer->stream);
}

static void begin(TraceWriter *writer, char phase, Track track, const char *name)
{
    fprintf(writer->stream, "%s\n{\"ph\":\"%c\",\"pid\":%u,\"tid\":%u,\"name\":%s",
            writer->is_empty ? "" : ",", phase, track.group, track.row, name);
    writer->is_empty = false;
}

static void begin_at(TraceWriter *writer, char phase, Track track, const char *name, SimTime time)
{
    begin(writer, phase, track, name);
    fprintf(writer->stream, ",\"ts\":" MICROSECONDS, OF_NS(whole_ns(time)));
}

static bool take_room(TraceWriter *writer, SimTime time)
{
    if (writer->room == 0 && writer->cut_at == SIM_NEVER)
        writer->cut_at = time;
    return writer->room > 0 && writer->room--;
}

static void name_track(TraceWriter *writer, Track track, const char *kind, uint32_t order,
                       const char *text)
{
    g_autofree char *name = trace_quote(text);
    g_autofree char *for_name = g_strdup_printf("\"%s_name\"", kind);
    g_autofree char *for_order = g_strdup_printf("\"%s_sort_index\"", kind);
    begin(writer, 'M', track, for_name);
    fprintf(writer->stream, ",\"args\":{\"name\":%s}}", name);
    begin(writer, 'M', track, for_order);
    fprintf(writer->stream, ",\"args\":{\"sort_index\":%u}}", order);
}

void trace_name_group(TraceWriter *writer, uint32_t group, const char *text)
{
    name_track(writer, (Track){group, group}, "process", group, text);
}

void trace_name_row(TraceWriter *writer, Track track, const char *text)
{
    name_track(writer, track, "thread", track.row, text);
}

void trace_slice(TraceWriter *writer, Track track, const char *name, SimTime from, SimTime to,
                 const char *arguments)
{
    if (!take_room(writer, from))
        return;
    begin_at(writer, 'X', track, name, from);
    fprintf(writer->stream, ",\"dur\":" MICROSECONDS ",\"args\":{%s}}",
            OF_NS(whole_ns(to) - whole_ns(from)), arguments);
}

void trace_span(TraceWriter *writer, uint32_t group, const char *name, SimTime from, SimTime to,
                const char *arguments)
{
    if (!take_room(writer, to))
        return;
    for (int end = 0; end < 2; end++) {
        begin_at(writer, end ? 'e' : 'b', (Track){group, group}, name, end ? to : from);
        fprintf(writer->stream,
                ",\"cat\":\"span\",\"id2\":{\"local\":\"0x%" PRIx64 "\"},\"args\":{%s}}",
                writer->room, end ? "" : arguments);
    }
}

void trace_instant(TraceWriter *writer, Track track, const char *name, SimTime time)
{
    if (!take_room(writer, time))
        return;
    begin_at(writer, 'i', track, name, time);
    fputs(",\"s\":\"t\"}", writer->stream);
}

void trace_counter(TraceWriter *writer, uint32_t group, const char *name, SimTime time,
                   const char *unit, uint32_t value)
{
    if (!take_room(writer, time))
        return;
    begin_at(writer, 'C', (Track){group, group}, name, time);
    fprintf(writer->stream, ",\"args\":{\"%s\":%u}}", unit, value);
}
