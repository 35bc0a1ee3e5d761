/* The pending events of one shard: a timing wheel, with a heap for what lies beyond it.
 *
 * A bucket is never longer than the lookahead, so nothing that one actor does within it can reach
 * another within it. A bucket that comes due therefore needs no sorting as a whole: only each
 * actor's own events must be in order, and most actors have one. Events stay in the slots in which
 * they came, and those of one actor trade slots where they must. */
#pragma once

#include <stdbool.h>

#include "sim/event.h"
#include "sim/pool.h"
#include "sim/time.h"

enum { WHEEL_BUCKETS = 4096, CHUNK_EVENTS = 63 };

typedef struct Chunk Chunk;
struct Chunk {
    Event events[CHUNK_EVENTS];
    Chunk *next;
};

typedef struct {
    Event *cursor, *limit; /* within the last chunk */
    Chunk *first;
    size_t chunks;
} Bucket;

typedef struct {
    /* The open window: its events lie from `next` to `last`. */
    Event *next, *last;
    SimTime bucket_start, window_end;

    SimTime horizon; /* where the wheel ends */
    unsigned bucket_bits;
    Event *slots;
    size_t slot_count;
    uint32_t *earlier_slots; /* by slot: the one before it of the same actor */
    uint32_t *last_slots;    /* by actor */
    Pool chunks;
    GArray *overflow;
    uint64_t overflow_sequence;
    uint64_t occupied[WHEEL_BUCKETS / 64];
    Bucket wheel[WHEEL_BUCKETS];
} EventQueue;

void queue_init(EventQueue *queue, SimTime lookahead, uint32_t actors);
void queue_clear(EventQueue *queue);

/* The start of the earliest bucket that holds an event, or SIM_NEVER. */
SimTime queue_next_bucket(const EventQueue *queue);
/* The events that the wheel holds for that bucket. */
size_t queue_bucket_size(const EventQueue *queue, SimTime bucket_start);
/* Opens a window on the events of that bucket, or of an earlier one, that lie before `end`. */
G_GNUC_NO_INLINE void queue_open(EventQueue *queue, SimTime bucket_start, SimTime end);

G_GNUC_NO_INLINE void queue_extend_bucket(EventQueue *queue, Bucket *bucket);
G_GNUC_NO_INLINE void queue_push_window(EventQueue *queue, Event event);
G_GNUC_NO_INLINE void queue_push_overflow(EventQueue *queue, SimTime time, Event event);

static inline SimTime queue_bucket_length(const EventQueue *queue)
{
    return (SimTime)1 << queue->bucket_bits;
}

static inline Event queue_stamp(SimTime time, Event event)
{
    event.key |= (uint64_t)(time & EVENT_OFFSET_MASK) << EVENT_TAG_BITS;
    return event;
}

/* The time of an event in the open window. */
static inline SimTime queue_time_of(const EventQueue *queue, Event event)
{
    return (queue->bucket_start & ~(SimTime)EVENT_OFFSET_MASK) | event_offset(event);
}

ALWAYS_INLINE void queue_append(EventQueue *queue, SimTime time, Event stamped)
{
    Bucket *bucket = &queue->wheel[time >> queue->bucket_bits & (WHEEL_BUCKETS - 1)];
    if (G_UNLIKELY(bucket->cursor == bucket->limit))
        queue_extend_bucket(queue, bucket);
    *bucket->cursor++ = stamped;
}

/* For an event that is known to lie beyond the open window. */
ALWAYS_INLINE void queue_push_later(EventQueue *queue, SimTime time, Event event)
{
    if (G_LIKELY(time < queue->horizon))
        queue_append(queue, time, queue_stamp(time, event));
    else
        queue_push_overflow(queue, time, queue_stamp(time, event));
}

ALWAYS_INLINE void queue_push(EventQueue *queue, SimTime time, Event event)
{
    if (G_UNLIKELY(time < queue->window_end))
        queue_push_window(queue, queue_stamp(time, event));
    else
        queue_push_later(queue, time, event);
}
