/* The queue is driven as models drive it, through a shard, and is held to a plain sort. */
#include "sim/engine.h"
#include "sim/random.h"
#include "tests/support/test.h"

enum { TAGS = 3, SEEDS = 4, EVENTS = 20000 };

typedef struct {
    const char *name;
    SimTime lookahead;
    uint32_t actors;
    SimTime grain;   /* times are multiples of it, so a coarse one makes ties */
    uint32_t spread; /* the longest usual delay, in grains */
    uint32_t burst;  /* events that a control step adds */
} Load;

static const Load loads[] = {
    {"sparse", 20 * SIM_NS, 50, 1, 3000000, 5},
    {"ties", 20 * SIM_NS, 3, 5 * SIM_NS, 8, 40},
    {"crowded buckets", 20 * SIM_NS, 1000, 1, 30000, 3000},
    {"one crowded actor", 20 * SIM_NS, 1, 100, 100, 1500},
    {"round the wheel", 1000, 7, 256, 20000, 100},
    {"least lookahead", 1, 2, 1, 10, 20},
    {"long lookahead", SIM_MS, EVENT_MAX_ACTORS, 1000, 100, 300},
};

typedef struct {
    uint32_t actor, tag, serial;
    SimTime time;
} Entry;

typedef struct {
    const Load *load;
    Random random;
    GArray *scheduled, *ran; /* of Entry */
} Trial;

static void schedule(Trial *trial, Shard *shard, uint32_t actor, uint32_t least_tag_now)
{
    static const uint64_t scales[] = {0, 1, 1, 1, 1, 1, 1, 100000};
    const Load *load = trial->load;
    Random *random = &trial->random;
    SimTime delay = random_below(random, load->spread) * load->grain *
                    scales[random_below(random, G_N_ELEMENTS(scales))];
    Entry entry = {actor, random_below(random, TAGS), trial->scheduled->len, shard->now + delay};
    if (delay == 0)
        entry.tag = MAX(entry.tag, least_tag_now);
    g_array_append_val(trial->scheduled, entry);
    shard_schedule(shard, entry.time, (Event){event_key(actor, entry.tag), .word = entry.serial});
}

/* Most events have no successor or one; a rare one floods the open window. */
static void run_window(void *context, Shard *shard)
{
    Trial *trial = context;
    for (Event event; shard_next(shard, &event);) {
        Entry entry = {event_actor(event), event_tag(event), event.word, shard->now};
        g_array_append_val(trial->ran, entry);
        uint32_t draw = random_below(&trial->random, 2000);
        for (uint32_t n = draw ? draw % 2 : 700; n > 0 && trial->scheduled->len < EVENTS; n--)
            schedule(trial, shard, entry.actor, entry.tag);
    }
}

static int compare_actors(const void *a, const void *b)
{
    return (int)((const Entry *)a)->actor - (int)((const Entry *)b)->actor;
}

static int compare_entries(const void *a, const void *b)
{
    const Entry *left = a, *right = b;
    if (left->actor != right->actor)
        return compare_actors(a, b);
    if (left->time != right->time)
        return left->time < right->time ? -1 : 1;
    return left->tag != right->tag ? (int)left->tag - (int)right->tag
                                   : (int)left->serial - (int)right->serial;
}

static unsigned count_before(const GArray *entries, SimTime time)
{
    unsigned count = 0;
    for (unsigned i = 0; i < entries->len; i++)
        count += g_array_index(entries, Entry, i).time < time;
    return count;
}

static void run_with_control_steps(Trial *trial)
{
    const Load *load = trial->load;
    Model model = {trial, {1, 1, 1}, .run_window = run_window};
    g_autoptr(Engine) engine = engine_new(&model, 1, load->actors, load->lookahead);
    for (int step = 0; step < 100 && trial->scheduled->len < EVENTS; step++) {
        for (uint32_t n = 0; n < load->burst; n++)
            schedule(trial, engine_shard(engine, 0), random_below(&trial->random, load->actors), 0);
        SimTime until =
            engine_now(engine) + random_below(&trial->random, load->spread) * load->grain;
        engine_run(engine, until);
        ck_assert_uint_eq(trial->ran->len, count_before(trial->scheduled, until));
    }
    ck_assert(!engine_run(engine, SIM_NEVER));
}

TEST_ROWS(each_actor_sees_its_events_by_time_then_tag_then_age, SEEDS *G_N_ELEMENTS(loads))
{
    g_autoptr(GArray) scheduled = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_autoptr(GArray) ran = g_array_new(FALSE, FALSE, sizeof(Entry));
    Trial trial = {&loads[_i / SEEDS], {_i}, scheduled, ran};
    run_with_control_steps(&trial);

    ck_assert_uint_eq(ran->len, scheduled->len);
    g_array_sort(scheduled, compare_entries);
    g_array_sort(ran, compare_actors); /* stable */
    for (unsigned i = 0; i < ran->len; i++)
        if (compare_entries(&g_array_index(ran, Entry, i), &g_array_index(scheduled, Entry, i)))
            ck_abort_msg("%s: event %u is out of place", trial.load->name, i);
}
