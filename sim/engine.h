/* A conservative discrete-event engine that knows nothing of its model.
 *
 * Actors are spread over shards, each with its own queue and pools. All shards run one window,
 * then trade the events that they sent each other. No actor may reach another sooner than the
 * lookahead, so the outcome does not depend on the sharding.
 *
 * Between calls of engine_run every shard stands still at one time. That is a control step: the
 * caller may then read or change any actor, and schedule events for it. */
#pragma once

#include <pthread.h>

#include "sim/queue.h"
#include "sim/ranks.h"

enum { MAX_SHARDS = 256, SHARD_POOLS = 3 };

typedef struct Engine Engine;

typedef struct {
    _Alignas(CACHE_LINE) SimTime now;
    SimTime lookahead;
    uint64_t work; /* the model's own measure of progress */
    Pool pools[SHARD_POOLS];
    unsigned index;
    bool pausing;
    bool is_running;   /* an event, and no control step */
    bool is_elsewhere; /* another rank runs it, so what is scheduled on it here comes to nothing */
    Mailbox *outboxes; /* by the shard that they are for */
    SimTime earliest_mail;   /* in those */
    pthread_mutex_t *shared; /* NULL on one thread */
    EventQueue queue;
} Shard;

typedef struct {
    void *context;
    size_t record_sizes[SHARD_POOLS];
    /* Takes events with shard_next until there are none. */
    void (*run_window)(void *context, Shard *shard);
    /* Copies what came with an event from another shard into this one's pools. */
    void (*unpack)(Shard *shard, Event *event, const void *parcel);
} Model;

Engine *engine_new(const Model *model, unsigned shards, uint32_t actors, SimTime lookahead);
void engine_free(Engine *engine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Engine, engine_free)

/* Gives each shard a thread. Windows with fewer than `busy` events are not worth waking them for,
 * and still run on the caller's. */
void engine_use_threads(Engine *engine, size_t busy);

/* From now on, runs only the shard that has its rank's number. Every rank must have done the same
 * so far, and make the same calls from here on. A control step must mirror what it reads: see
 * mirror.h. */
void engine_spread(Engine *engine, Ranks *ranks);
/* NULL until it is spread. */
Ranks *engine_ranks(const Engine *engine);

unsigned engine_shard_count(const Engine *engine);
Shard *engine_shard(const Engine *engine, unsigned index);
SimTime engine_now(const Engine *engine);
uint64_t engine_work(const Engine *engine);
size_t engine_records_in_use(const Engine *engine, unsigned pool);
/* No event comes sooner than this. SIM_NEVER if none is pending. */
SimTime engine_next_time(Engine *engine);

/* Runs every event before `until`, and stands at that time. If the events run out first, it stands
 * just after the last one instead, and returns false. */
bool engine_run(Engine *engine, SimTime until);

/* Whether a shard asked for a pause in the last window. */
bool engine_is_pausing(const Engine *engine);

/* Moves the clock on to `time`, before which no event may be pending. */
void engine_skip_to(Engine *engine, SimTime time);

/* Called now and then between windows; everything before `now` has run. It must change nothing. */
typedef void EngineWatcher(void *context, SimTime now);
void engine_watch(Engine *engine, EngineWatcher *watcher, void *context);
void engine_unwatch(Engine *engine, const void *context);

/* Asks for a control step: engine_run returns, as if that were its `until`, when the window ends.
 */
static inline void shard_pause(Shard *shard)
{
    shard->pausing = true;
}

/* Looks at the model at times of its own choosing, and changes nothing. It is called between
 * windows, so the run goes exactly as it would without it. All before `now` has run, and no more.
 */
typedef struct Sampler Sampler;
struct Sampler {
    void (*sample)(Sampler *sampler, SimTime now);
    SimTime due; /* `sample` moves it on, to a multiple of engine_window_length */
};
/* Takes the first sample at once. An engine has at most one sampler. */
void engine_sample(Engine *engine, Sampler *sampler);
SimTime engine_window_length(const Engine *engine);

static inline bool shard_next(Shard *shard, Event *event)
{
    if (shard->queue.next == shard->queue.last)
        return false;
    *event = *shard->queue.next++;
    shard->now = queue_time_of(&shard->queue, *event);
    return true;
}

/* How many events of the window are still to come. */
static inline size_t shard_remaining(const Shard *shard)
{
    return shard->queue.last - shard->queue.next;
}

/* For prefetching: the window's events in the order in which they run. Those of one actor may yet
 * trade places. */
static inline Event shard_peek(const Shard *shard, size_t index)
{
    return shard->queue.slots[index];
}

/* For the running actor itself. */
static inline void shard_schedule(Shard *shard, SimTime time, Event event)
{
    g_assert(time >= shard->now);
    queue_push(&shard->queue, time, event);
}

/* For another actor of the same shard. */
static inline void shard_send(Shard *shard, SimTime time, Event event)
{
    g_assert(time - shard->now >= shard->lookahead);
    queue_push_later(&shard->queue, time, event);
}

/* For an actor of another shard. Returns room for a parcel of `size` bytes, a multiple of 8, which
 * is unpacked there unless it is empty. */
static inline void *shard_mail(Shard *shard, unsigned to, SimTime time, Event event, size_t size)
{
    g_assert(time - shard->now >= shard->lookahead);
    Envelope *envelope = mailbox_extend(&shard->outboxes[to], sizeof *envelope + size);
    *envelope = (Envelope){time, event, size};
    shard->earliest_mail = MIN(shard->earliest_mail, time);
    return envelope + 1;
}

/* Observers keep books on many actors at once, so one shard at a time may call them. */
static inline void shard_begin_observing(const Shard *shard)
{
    if (shard->shared)
        pthread_mutex_lock(shard->shared);
}

static inline void shard_end_observing(const Shard *shard)
{
    if (shard->shared)
        pthread_mutex_unlock(shard->shared);
}
