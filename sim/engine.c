#include "sim/engine_internal.h"
#include "sim/halt.h"
#include "sim/mirror.h"

enum { WINDOWS_PER_WATCH = 256 };

typedef struct {
    EngineWatcher *call;
    void *context;
} Watch;

Engine *engine_new(const Model *model, unsigned shards, uint32_t actors, SimTime lookahead)
{
    g_assert(shards >= 1 && shards <= MAX_SHARDS);
    Engine *engine = g_new0(Engine, 1);
    engine->model = *model;
    engine->shards = g_aligned_alloc0(shards, sizeof(Shard), CACHE_LINE);
    engine->shard_count = shards;
    engine->watches = g_array_new(FALSE, FALSE, sizeof(Watch));
    engine->mailbox_stride = shards + CACHE_LINE / sizeof(Mailbox) + 1; /* senders share no line */
    for (int set = 0; set < 2; set++)
        engine->mailboxes[set] = g_new0(Mailbox, shards * engine->mailbox_stride);
    for (unsigned i = 0; i < shards; i++) {
        Shard *shard = &engine->shards[i];
        shard->index = i;
        shard->lookahead = lookahead;
        shard->outboxes = boxes_of(engine, 0, i);
        shard->earliest_mail = SIM_NEVER;
        queue_init(&shard->queue, lookahead, actors);
        for (int pool = 0; pool < SHARD_POOLS; pool++)
            pool_init(&shard->pools[pool], model->record_sizes[pool]);
    }
    return engine;
}

void engine_free(Engine *engine)
{
    if (!engine)
        return;
    crew_free(engine->crew);
    for (unsigned i = 0; engine->received && i < engine->shard_count; i++)
        g_free(engine->received[i].bytes);
    g_free(engine->received);
    for (int set = 0; set < 2; set++) {
        for (size_t i = 0; i < engine->shard_count * engine->mailbox_stride; i++)
            g_free(engine->mailboxes[set][i].bytes);
        g_free(engine->mailboxes[set]);
    }
    for (unsigned i = 0; i < engine->shard_count; i++) {
        Shard *shard = &engine->shards[i];
        queue_clear(&shard->queue);
        for (int pool = 0; pool < SHARD_POOLS; pool++)
            pool_clear(&shard->pools[pool]);
    }
    g_array_unref(engine->watches);
    g_aligned_free(engine->shards);
    g_free(engine);
}

void engine_use_threads(Engine *engine, size_t busy)
{
    engine->crew = crew_new(engine->shard_count);
    engine->busy = busy;
    pthread_mutex_init(&engine->shared, NULL);
    for (unsigned i = 0; i < engine->shard_count; i++)
        engine->shards[i].shared = &engine->shared;
}

unsigned engine_shard_count(const Engine *engine)
{
    return engine->shard_count;
}

Shard *engine_shard(const Engine *engine, unsigned index)
{
    return &engine->shards[index];
}

SimTime engine_now(const Engine *engine)
{
    return engine->now;
}

uint64_t engine_work(const Engine *engine)
{
    uint64_t work = 0;
    for (unsigned i = 0; i < engine->shard_count; i++)
        work += engine->shards[i].work;
    return work;
}

void engine_watch(Engine *engine, EngineWatcher *watcher, void *context)
{
    Watch watch = {watcher, context};
    g_array_append_val(engine->watches, watch);
}

void engine_unwatch(Engine *engine, const void *context)
{
    for (unsigned i = engine->watches->len; i-- > 0;)
        if (g_array_index(engine->watches, Watch, i).context == context)
            g_array_remove_index(engine->watches, i);
}

void engine_sample(Engine *engine, Sampler *sampler)
{
    engine->sampler = sampler;
    sampler->sample(sampler, engine->now);
}

void engine_count(Engine *engine, Census *census)
{
    engine->census = census;
}

SimTime engine_window_length(const Engine *engine)
{
    return queue_bucket_length(&engine->shards[0].queue);
}

/* No event is pending before `time`. */
static void sample_up_to(const Engine *engine, SimTime time)
{
    while (engine->sampler && engine->sampler->due <= time)
        engine->sampler->sample(engine->sampler, engine->sampler->due);
}

static SimTime next_bucket(const Engine *engine)
{
    if (engine->ranks)
        return meet_ranks(engine);
    SimTime earliest = SIM_NEVER;
    for (unsigned i = 0; i < engine->shard_count; i++) {
        SimTime next = next_bucket_of(&engine->shards[i]);
        earliest = MIN(earliest, next);
    }
    return earliest;
}

size_t engine_records_in_use(const Engine *engine, unsigned pool)
{
    if (engine->ranks)
        meet_ranks(engine);
    size_t records = 0;
    for (unsigned i = 0; i < engine->shard_count; i++)
        records += engine->shards[i].is_elsewhere ? 0 : engine->shards[i].pools[pool].in_use;
    return engine_total(engine, records);
}

SimTime engine_next_time(Engine *engine)
{
    SimTime next = next_bucket(engine);
    return MAX(next, engine->now);
}

static void run_shard(void *context, unsigned index)
{
    const Engine *engine = context;
    Shard *shard = &engine->shards[index];
    shard->pausing = false;
    shard->earliest_mail = SIM_NEVER;
    shard->outboxes = boxes_of(engine, engine->windows, index);
    if (!engine->ranks)
        collect_mail(engine, engine->windows - 1, shard);
    queue_open(&shard->queue, engine->window_start, engine->window_end);
    if (engine->census)
        engine->census->due[index] = shard_remaining(shard);
    shard->is_running = true;
    engine->model.run_window(engine->model.context, shard);
    shard->is_running = false;
}

static bool is_busy(const Engine *engine, SimTime start)
{
    size_t events = 0;
    for (unsigned i = 0; i < engine->shard_count; i++)
        events += queue_bucket_size(&engine->shards[i].queue, start);
    return events >= engine->busy;
}

static void run_window(Engine *engine, SimTime start, SimTime end)
{
    sample_up_to(engine, start);
    engine->windows++;
    engine->window_start = start;
    engine->window_end = end;
    if (engine->ranks)
        run_shard(engine, engine->ranks->own);
    else if (engine->crew && is_busy(engine, start))
        crew_run(engine->crew, run_shard, engine);
    else
        for (unsigned i = 0; i < engine->shard_count; i++)
            run_shard(engine, i);
    engine->now = end;
    if (engine->census)
        engine->census->on_window(engine->census);
    for (unsigned i = 0; engine->windows % WINDOWS_PER_WATCH == 0 && i < engine->watches->len;
         i++) {
        const Watch *watch = &g_array_index(engine->watches, Watch, i);
        watch->call(watch->context, end);
    }
}

bool engine_is_pausing(const Engine *engine)
{
    bool pausing = false;
    for (unsigned i = 0; i < engine->shard_count; i++)
        pausing |= engine->shards[i].pausing;
    return pausing;
}

void engine_halt(Engine *engine)
{
    engine->is_halted = true;
    for (unsigned i = 0; i < engine->shard_count; i++)
        shard_pause(&engine->shards[i]);
}

bool engine_is_halted(const Engine *engine)
{
    return engine->is_halted;
}

void engine_skip_to(Engine *engine, SimTime time)
{
    sample_up_to(engine, time);
    engine->now = time;
    for (unsigned i = 0; i < engine->shard_count; i++)
        engine->shards[i].now = time;
}

bool engine_run(Engine *engine, SimTime until)
{
    g_assert(until >= engine->now);
    SimTime length = engine_window_length(engine);
    SimTime start = next_bucket(engine);
    while (start < until && engine->now < until) {
        run_window(engine, start, MIN(start + length, until));
        start = next_bucket(engine);
        if (engine_is_pausing(engine))
            until = engine->now;
    }
    if (engine->ranks)
        forget_elsewhere(engine);
    else
        deliver_all_mail(engine);
    engine_skip_to(engine, start != SIM_NEVER ? until : engine->now);
    return start != SIM_NEVER;
}
