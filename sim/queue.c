#include "sim/queue.h"

#include <string.h>

enum { LONGEST_WALK = 256 }; /* an actor with more events out of order has the window sorted */

typedef struct {
    SimTime time;
    uint64_t sequence;
    Event event;
} FarEvent;

void queue_init(EventQueue *queue, SimTime lookahead, uint32_t actors)
{
    g_assert(lookahead > 0 && actors <= EVENT_MAX_ACTORS);
    memset(queue, 0, sizeof *queue);
    queue->bucket_bits = MIN(g_bit_storage(lookahead) - 1, EVENT_OFFSET_BITS);
    queue->last_slots = g_new0(uint32_t, actors);
    queue->horizon = WHEEL_BUCKETS * queue_bucket_length(queue);
    queue->overflow = g_array_new(FALSE, FALSE, sizeof(FarEvent));
    pool_init(&queue->chunks, sizeof(Chunk));
}

void queue_clear(EventQueue *queue)
{
    g_free(queue->slots);
    g_free(queue->earlier_slots);
    g_free(queue->last_slots);
    g_array_unref(queue->overflow);
    pool_clear(&queue->chunks);
}

static bool is_sooner(const FarEvent *a, const FarEvent *b)
{
    return a->time != b->time ? a->time < b->time : a->sequence < b->sequence;
}

void queue_push_overflow(EventQueue *queue, SimTime time, Event event)
{
    FarEvent added = {time, queue->overflow_sequence++, event};
    size_t hole = queue->overflow->len;
    FarEvent *heap = (FarEvent *)g_array_set_size(queue->overflow, hole + 1)->data;
    for (; hole > 0 && is_sooner(&added, &heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = added;
}

static SimTime overflow_next_time(const EventQueue *queue)
{
    return queue->overflow->len ? g_array_index(queue->overflow, FarEvent, 0).time : SIM_NEVER;
}

static FarEvent overflow_pop(EventQueue *queue)
{
    FarEvent *heap = (FarEvent *)queue->overflow->data;
    FarEvent soonest = heap[0];
    size_t count = queue->overflow->len - 1;
    size_t hole = 0;
    for (size_t child = 1; child < count; hole = child, child = 2 * hole + 1) {
        child += child + 1 < count && is_sooner(&heap[child + 1], &heap[child]);
        if (!is_sooner(&heap[child], &heap[count]))
            break;
        heap[hole] = heap[child];
    }
    heap[hole] = heap[count];
    g_array_set_size(queue->overflow, count);
    return soonest;
}

void queue_extend_bucket(EventQueue *queue, Bucket *bucket)
{
    Chunk *chunk = pool_take(&queue->chunks);
    chunk->next = NULL;
    if (bucket->chunks++ > 0) {
        ((Chunk *)(bucket->limit - CHUNK_EVENTS))->next = chunk;
    } else {
        size_t index = bucket - queue->wheel;
        queue->occupied[index / 64] |= UINT64_C(1) << index % 64;
        bucket->first = chunk;
    }
    bucket->cursor = chunk->events;
    bucket->limit = chunk->events + CHUNK_EVENTS;
}

SimTime queue_next_bucket(const EventQueue *queue)
{
    if (queue->chunks.in_use == 0) {
        SimTime far = overflow_next_time(queue);
        return far == SIM_NEVER ? far : far & ~(queue_bucket_length(queue) - 1);
    }
    uint64_t number = queue->bucket_start >> queue->bucket_bits;
    uint64_t ahead;
    while (!(ahead = queue->occupied[number % WHEEL_BUCKETS / 64] >> number % 64))
        number = (number | 63) + 1;
    return (SimTime)(number + __builtin_ctzll(ahead)) << queue->bucket_bits;
}

static size_t bucket_size(const Bucket *bucket)
{
    return bucket->chunks * CHUNK_EVENTS - (bucket->limit - bucket->cursor);
}

size_t queue_bucket_size(const EventQueue *queue, SimTime bucket_start)
{
    return bucket_size(&queue->wheel[bucket_start >> queue->bucket_bits & (WHEEL_BUCKETS - 1)]);
}

static void reserve_slots(EventQueue *queue, size_t count)
{
    if (count <= queue->slot_count && queue->slots)
        return;
    queue->slot_count = 2 * count + 1;
    queue->slots = g_renew(Event, queue->slots, queue->slot_count);
    queue->earlier_slots = g_renew(uint32_t, queue->earlier_slots, queue->slot_count);
}

/* Moves the events of the open bucket into the slots, and returns how many they are. */
static size_t take_bucket(EventQueue *queue)
{
    size_t index = queue->bucket_start >> queue->bucket_bits & (WHEEL_BUCKETS - 1);
    Bucket *bucket = &queue->wheel[index];
    size_t count = bucket_size(bucket), taken = 0;
    reserve_slots(queue, count);
    for (Chunk *chunk = bucket->first, *next; chunk; chunk = next, taken += CHUNK_EVENTS) {
        next = chunk->next;
        memcpy(queue->slots + taken, chunk->events,
               MIN(count - taken, CHUNK_EVENTS) * sizeof(Event));
        pool_give(&queue->chunks, chunk);
    }
    *bucket = (Bucket){0};
    queue->occupied[index / 64] &= ~(UINT64_C(1) << index % 64);
    return count;
}

/* A control step can fall inside a bucket. What lies at or after it goes back to wait. */
static size_t return_late_events(EventQueue *queue, size_t count)
{
    size_t kept = 0;
    for (const Event *at = queue->slots; at < queue->slots + count; at++) {
        if (queue_time_of(queue, *at) < queue->window_end)
            queue->slots[kept++] = *at;
        else
            queue_append(queue, queue->bucket_start, *at);
    }
    return kept;
}

/* Whether `key` is of the same actor as `other`, and comes before it. One comparison does both. */
static inline bool must_precede(uint64_t key, uint64_t other)
{
    uint64_t last_key = key | ((UINT64_C(1) << EVENT_ACTOR_SHIFT) - 1);
    return other - key - 1 < last_key - key;
}

/* Chains `slot` to its actor's latest, which it returns. An actor that has none in this window
 * gives a stale slot: one that holds another's event, or else `slot` itself. */
static inline uint32_t chain(const EventQueue *queue, uint32_t slot)
{
    uint32_t *last = &queue->last_slots[event_actor(queue->slots[slot])];
    uint32_t earlier = MIN(*last, slot);
    *last = slot;
    return queue->earlier_slots[slot] = earlier;
}

/* An insertion sort among one actor's slots from `first` on. Returns how far the event moved. */
static inline size_t walk_back(const EventQueue *queue, uint32_t slot, uint32_t first)
{
    Event *slots = queue->slots, event = slots[slot];
    size_t steps = 0;
    for (uint32_t earlier; (earlier = queue->earlier_slots[slot]) >= first && earlier != slot &&
                           must_precede(event.key, slots[earlier].key);
         slot = earlier, steps++)
        slots[slot] = slots[earlier];
    slots[slot] = event;
    return steps;
}

/* Gives up on a crowded actor, for which insertion would take quadratic time. */
static bool order_each_actor(const EventQueue *queue, size_t count)
{
    const Event *slots = queue->slots;
    for (uint32_t slot = 0; slot < count; slot++)
        if (G_UNLIKELY(must_precede(slots[slot].key, slots[chain(queue, slot)].key)) &&
            walk_back(queue, slot, 0) > LONGEST_WALK)
            return false;
    return true;
}

static int compare_keys(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    uint64_t left = ((const Event *)a)->key, right = ((const Event *)b)->key;
    return (left > right) - (left < right);
}

void queue_open(EventQueue *queue, SimTime bucket_start, SimTime end)
{
    queue->bucket_start = bucket_start;
    queue->window_end = end;
    queue->horizon = bucket_start + WHEEL_BUCKETS * queue_bucket_length(queue);
    while (overflow_next_time(queue) < queue->horizon) {
        FarEvent far = overflow_pop(queue);
        queue_append(queue, far.time, far.event);
    }

    size_t count = take_bucket(queue);
    if (end < bucket_start + queue_bucket_length(queue))
        count = return_late_events(queue, count);
    while (!order_each_actor(queue, count))
        g_qsort_with_data(queue->slots, count, sizeof(Event), compare_keys, NULL);
    queue->next = queue->slots;
    queue->last = queue->slots + count;
}

void queue_push_window(EventQueue *queue, Event event)
{
    size_t first = queue->next - queue->slots, slot = queue->last - queue->slots;
    reserve_slots(queue, slot + 1);
    queue->next = queue->slots + first;
    queue->last = queue->slots + slot + 1;
    queue->slots[slot] = event;
    chain(queue, slot);
    walk_back(queue, slot, first);
}
