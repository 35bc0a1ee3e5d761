#include "tools/report/port_series.h"

#include <math.h>
#include <stdlib.h>

enum { PER_MILLE = 1000, MOST_LANE_BINS = 600000 };

typedef struct {
    const Recording *recording;
    uint32_t port;
    unsigned vl;
    uint32_t peer_blocks;
} Source;

typedef double Reading(const Source *source, const Frame *frame);

static double busy_on_vl(const Source *source, const Frame *frame)
{
    return frame_lane(frame, source->port, source->vl).busy;
}

static double busy(const Source *source, const Frame *frame)
{
    double sum = 0;
    for (unsigned vl = 0; vl < ALL_VLS; vl++)
        sum += frame_lane(frame, source->port, vl).busy;
    return sum;
}

static double waited(const Source *source, const Frame *frame)
{
    return frame->ports[source->port].waited;
}

static double is_down(const Source *source, const Frame *frame)
{
    return frame->ports[source->port].down;
}

static double buffered(const Source *source, const Frame *frame)
{
    return frame_lane(frame, source->port, source->vl).buffered;
}

static double credits(const Source *source, const Frame *frame)
{
    return source->peer_blocks - frame_lane(frame, source->port, source->vl).lent;
}

/* A reading at the end of each bin. */
static json_t *levels(Series *series, const Source *source, Reading *read)
{
    for (unsigned bin = 0; bin < series->bins; bin++)
        series->values[bin] = (uint64_t)read(source, recording_frame(source->recording, bin + 1));
    return series_add(series);
}

/* The thousandths of each bin by which a time grew. Any growth is at least one. */
static json_t *shares(Series *series, const Source *source, Reading *read)
{
    const Recording *recording = source->recording;
    for (unsigned bin = 0; bin < series->bins; bin++) {
        double growth = read(source, recording_frame(recording, bin + 1)) -
                        read(source, recording_frame(recording, bin));
        SimTime width = recording_edge(recording, bin + 1) - recording_edge(recording, bin);
        double share = round(PER_MILLE * growth / (double)MAX(width, 1));
        series->values[bin] = growth > 0 ? (uint64_t)CLAMP(share, 1, PER_MILLE) : 0;
    }
    return series_add(series);
}

/* Errors from before time zero fall in the first bin. */
static json_t *new_errors(Series *series, const Source *source)
{
    uint32_t seen = 0;
    for (unsigned bin = 0; bin < series->bins; bin++) {
        uint32_t errors = recording_frame(source->recording, bin + 1)->ports[source->port].errors;
        series->values[bin] = MAX(errors, seen) - seen;
        seen = MAX(errors, seen);
    }
    return series_add(series);
}

static uint32_t buffer_blocks(const Subjects *subjects, uint32_t port)
{
    return subjects->meters[port].port->lanes[0].credits.capacity;
}

static unsigned cable_vls(const Subjects *subjects, uint32_t cable)
{
    return subject_vls(subjects, 2 * cable) | subject_vls(subjects, 2 * cable + 1);
}

static json_t *lanes_json(Series *series, Source source)
{
    json_t *lanes = json_array();
    for (unsigned vls = cable_vls(&source.recording->subjects, source.port / 2); vls;
         vls &= vls - 1) {
        source.vl = __builtin_ctz(vls);
        json_t *lane = json_pack("{si}", "vl", source.vl);
        json_object_set_new(lane, "sent", shares(series, &source, busy_on_vl));
        if (source.vl != MANAGEMENT_VL) {
            json_object_set_new(lane, "buffered", levels(series, &source, buffered));
            json_object_set_new(lane, "credits", levels(series, &source, credits));
        }
        json_array_append_new(lanes, lane);
    }
    return lanes;
}

typedef struct {
    uint32_t port;
    double total;
} Ranked;

static int by_falling_total(const void *a, const void *b)
{
    const Ranked *left = a, *right = b;
    if (left->total != right->total)
        return left->total > right->total ? -1 : 1;
    return (int)left->port - (int)right->port;
}

static Ranked *rank_ports(const Recording *recording, Reading *read)
{
    uint32_t count = recording->subjects.port_count;
    const Frame *last = recording_frame(recording, recording_bins(recording));
    Ranked *ranking = g_new(Ranked, count + 1);
    for (uint32_t i = 0; i < count; i++)
        ranking[i] = (Ranked){i, read(&(Source){.port = i}, last)};
    qsort(ranking, count, sizeof *ranking, by_falling_total);
    return ranking;
}

/* By cable: whether its VLs are kept. The most waiting and the busiest take turns. */
static bool *choose_detail(const Recording *recording)
{
    const Subjects *subjects = &recording->subjects;
    g_autofree Ranked *waiting = rank_ports(recording, waited);
    g_autofree Ranked *sending = rank_ports(recording, busy);
    bool *chosen = g_new0(bool, subjects->port_count / 2);
    unsigned lanes_left = MOST_LANE_BINS / recording_bins(recording);
    for (uint32_t turn = 0; turn < 2 * subjects->port_count; turn++) {
        Ranked next = (turn % 2 ? sending : waiting)[turn / 2];
        uint32_t cable = next.port / 2;
        unsigned lanes = 2 * __builtin_popcount(cable_vls(subjects, cable));
        if (chosen[cable] || lanes > lanes_left || (next.total == 0 && turn % 2 == 0))
            continue;
        chosen[cable] = true;
        lanes_left -= lanes;
    }
    return chosen;
}

json_t *port_series_json(const Recording *recording, Series *series)
{
    const Subjects *subjects = &recording->subjects;
    g_autofree bool *detailed = choose_detail(recording);
    json_t *ports = json_array();
    for (uint32_t i = 0; i < subjects->port_count; i++) {
        Source source = {recording, i, .peer_blocks = buffer_blocks(subjects, i ^ 1)};
        json_t *port = json_pack("{si}", "blocks", buffer_blocks(subjects, i));
        json_object_set_new(port, "load", shares(series, &source, busy));
        json_object_set_new(port, "wait", shares(series, &source, waited));
        json_object_set_new(port, "errors", new_errors(series, &source));
        json_object_set_new(port, "down", levels(series, &source, is_down));
        json_object_set_new(port, "lanes",
                            detailed[i / 2] ? lanes_json(series, source) : json_null());
        json_array_append_new(ports, port);
    }
    return ports;
}
