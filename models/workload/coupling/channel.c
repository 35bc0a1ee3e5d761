#include "models/workload/coupling/channel.h"

#include <math.h>

enum {
    BLOCK_SIZE = 256, /* of a command, and of a response, without data (assumed) */
    TYPE_BITS = 2,    /* a tag is a subchannel's number and a RequestType */
};

/* Longer than any service time, and than RC's retries by default. */
#define LONGEST_SILENCE SIM_SECOND

/* What both machines together spend on a request, off the wire. Fitted: see docs/workloads.md. */
static const SimTime overheads[] = {
    [PROTOCOL_IFB] = 13800 * SIM_NS, [PROTOCOL_IFB3] = 6400 * SIM_NS};

static const CouplingConfig *config_of(const Task *task)
{
    return task->program->traffic->config;
}

static SimTime overhead_at_one_end(const CouplingConfig *config)
{
    return (config->overhead ? config->overhead : overheads[config->protocol]) / 2;
}

static RequestType type_of(uint32_t tag)
{
    return tag & ((1U << TYPE_BITS) - 1);
}

/* Uniform, and neither 0 nor 1. */
static double draw_share(Task *task)
{
    return ldexp((double)(random_next(&task->random) >> 12) + 0.5, -52);
}

/* A command, or the response to it. Data goes with a write's command and a read's response. */
static void send_block(Task *task, uint64_t tag)
{
    const CouplingConfig *config = config_of(task);
    bool has_data = type_of(tag) == (task->state ? REQUEST_WRITE : REQUEST_READ);
    Link *chpid = task->program->links->pdata[(tag >> TYPE_BITS) % config->chpids];
    Message message = {BLOCK_SIZE + (has_data ? config->size : 0), OP_SEND, .tag = tag};
    task_send(task, chpid, message, THEN_NOTHING);
}

/* The facility */

static void answer(Task *facility, uint32_t tag)
{
    const CouplingConfig *config = config_of(facility);
    SimTime work = type_of(tag) == REQUEST_TIMING ? 0
                   : type_of(tag) == REQUEST_LOCK
                       ? overhead_at_one_end(config)
                       : overhead_at_one_end(config) + config->cache_time;
    task_wait_until(facility, task_now(facility) + work, (Then){send_block, tag});
}

/* The system */

static void add_duration(Durations *durations, SimTime time)
{
    histogram_add(&durations->spread, time);
    durations->sum += (double)time;
}

/* Comes before each change to the subchannels or their queue. */
static void count_time(CouplingSystem *system, SimTime now)
{
    SimTime passed = now - system->counted_to;
    system->all_busy_time += system->idle.length ? 0 : passed;
    system->busy_time += (double)passed * (system->subchannel_count - system->idle.length);
    system->waiting_time += (double)passed * (double)system->waiting;
    system->counted_to = now;
}

static RequestType draw_type(Task *task)
{
    const CouplingConfig *config = config_of(task);
    if (config->use == COUPLING_LOCK ||
        (config->use == COUPLING_MIXED && draw_share(task) < config->locks))
        return REQUEST_LOCK;
    return draw_share(task) < config->writes ? REQUEST_WRITE : REQUEST_READ;
}

static void take_subchannel(Task *task)
{
    CouplingSystem *system = task->state;
    uint32_t subchannel = GPOINTER_TO_UINT(g_queue_pop_head(&system->idle));
    system->taken_at[subchannel] = task_now(task);
    task_wait_until(task, task_now(task) + overhead_at_one_end(config_of(task)),
                    (Then){send_block, subchannel << TYPE_BITS | draw_type(task)});
}

static void offer_request(Task *task)
{
    CouplingSystem *system = task->state;
    system->offered++;
    system->found_busy += system->idle.length == 0;
    if (system->idle.length)
        take_subchannel(task);
    else if (config_of(task)->when_busy == BUSY_WAIT)
        system->waiting++;
    else
        system->rejected++;
}

/* Whether the entry's `count` or `duration` leaves room for one more, at `time`. */
static bool goes_on(const Task *task, uint64_t so_far, SimTime time)
{
    const Program *program = task->program;
    return program->traffic->duration ? time < program->start + program->traffic->duration
                                      : so_far < (uint64_t)config_of(task)->count;
}

static void finish_if_idle(Task *task)
{
    const CouplingSystem *system = task->state;
    if (system->is_closed && system->idle.length == system->subchannel_count)
        task_finish(task);
}

/* One of `depth` requesters is ready for its next request. */
static void offer_next(Task *task)
{
    CouplingSystem *system = task->state;
    system->is_closed = !goes_on(task, system->offered, task_now(task));
    if (!system->is_closed)
        offer_request(task);
}

static void arrive(Task *task, uint64_t note G_GNUC_UNUSED)
{
    CouplingSystem *system = task->state;
    count_time(system, task_now(task));
    offer_request(task);
    SimTime next =
        task_now(task) + llround(-log(draw_share(task)) * SIM_SECOND / config_of(task)->arrivals);
    system->is_closed = !goes_on(task, system->offered, next);
    if (!system->is_closed)
        task_wait_until(task, next, (Then){arrive, 0});
}

/* Timing messages take the first CHPID, and no subchannel (assumed). They pause once requests have
 * stopped moving, or a run whose other CHPIDs have died would never end. */
static void send_timing(Task *task, uint64_t note G_GNUC_UNUSED)
{
    CouplingSystem *system = task->state;
    system->is_timing_paused = system->idle.length < system->subchannel_count &&
                               task_now(task) - system->counted_to > LONGEST_SILENCE;
    if (task->has_finished || system->is_timing_paused)
        return;
    system->timing_sent = task_now(task);
    send_block(task, REQUEST_TIMING);
}

static void take_response(Task *task, uint32_t tag)
{
    CouplingSystem *system = task->state;
    uint32_t subchannel = tag >> TYPE_BITS;
    SimTime service = task_now(task) - system->taken_at[subchannel];
    add_duration(&system->service, service);
    add_duration(type_of(tag) == REQUEST_LOCK ? &system->lock_service : &system->cache_service,
                 service);
    count_time(system, task_now(task));
    g_queue_push_tail(&system->idle, GUINT_TO_POINTER(subchannel));
    if (system->waiting) {
        system->waiting--;
        take_subchannel(task);
    }
    if (config_of(task)->arrivals == 0)
        offer_next(task);
    finish_if_idle(task);
    if (system->is_timing_paused)
        send_timing(task, 0);
}

/* A clock that takes both ways to be equally long is off by half of their difference. */
static void take_timing(Task *task, const Delivery *delivery)
{
    CouplingSystem *system = task->state;
    const CouplingConfig *config = config_of(task);
    SimTime out = delivery->posted - system->timing_sent, back = task_now(task) - delivery->posted;
    add_duration(&system->timing_round_trips, out + back);
    system->worst_clock_error = MAX(system->worst_clock_error, ABS(out - back) / 2);
    SimTime next = system->timing_sent + config->timing;
    if (config->use == COUPLING_TIMING_ONLY &&
        !goes_on(task, system->timing_round_trips.spread.count, MAX(next, task_now(task))))
        task_finish(task);
    else
        task_wait_until(task, next, (Then){send_timing, 0});
}

void coupling_on_message(Task *task, Link *link G_GNUC_UNUSED, const Delivery *delivery)
{
    if (!task->state)
        answer(task, delivery->tag);
    else if (type_of(delivery->tag) == REQUEST_TIMING)
        take_timing(task, delivery);
    else
        take_response(task, delivery->tag);
}

void coupling_begin(Task *task)
{
    const CouplingConfig *config = config_of(task);
    CouplingSystem *system = task->state;
    if (!system) {
        task_finish(task);
        return;
    }
    system->counted_to = task_now(task);
    if (config->timing)
        send_timing(task, 0);
    if (config->arrivals > 0)
        arrive(task, 0);
    else if (config->use != COUPLING_TIMING_ONLY)
        for (int64_t i = 0; i < config->depth; i++)
            offer_next(task);
}

char *coupling_describe_wait(const Task *task G_GNUC_UNUSED)
{
    return g_strdup("an answer over its coupling link");
}

void coupling_plan(Program *program)
{
    const CouplingConfig *config = program->traffic->config;
    Task *near = program_add_task(program, config->ports[0], g_strdup("the system"));
    Task *far = program_add_task(program, config->ports[1], g_strdup("the coupling facility"));
    for (int64_t i = 0; i < config->chpids; i++)
        program_add_link(program, LINK_RC, near, far);
    CouplingSystem *system = near->state = g_new0(CouplingSystem, 1);
    system->subchannel_count = config->chpids * config->subchannels;
    system->taken_at = g_new(SimTime, system->subchannel_count);
    for (uint32_t i = 0; i < system->subchannel_count; i++)
        g_queue_push_tail(&system->idle, GUINT_TO_POINTER(i));
}

void coupling_release(Program *program)
{
    CouplingSystem *system = coupling_system(program);
    histogram_clear(&system->service.spread);
    histogram_clear(&system->lock_service.spread);
    histogram_clear(&system->cache_service.spread);
    histogram_clear(&system->timing_round_trips.spread);
    g_queue_clear(&system->idle);
    g_free(system->taken_at);
    g_free(system);
}
