#include "models/routing/dependencies.h"

typedef enum { WAIT_UNTRIED, WAIT_PRESENT, WAIT_BARRED } WaitState;
typedef enum { AHEAD, BEHIND, SIDES } Side;

typedef struct {
    uint32_t place;        /* in the order */
    uint32_t first_wait;   /* it has a slot for each exit of the switch that it leads to */
    uint32_t first_next;   /* the lowest of those exits */
    uint32_t first[SIDES]; /* in `neighbours`: the exits that it waits for, and that wait for it */
    uint8_t count[SIDES];
    uint8_t found; /* a bit for each side of the search in hand */
} Channel;

struct Dependencies {
    Channel *channels; /* by exit */
    uint32_t *order;
    uint8_t *waits; /* of WaitState */
    uint32_t *neighbours;
    uint32_t *found[SIDES], found_count[SIDES];
    uint32_t *added; /* where the path in hand has added a wait */
};

Dependencies *dependencies_new(const SwitchGraph *graph)
{
    Channel *channels = g_new0(Channel, graph->exit_count);
    uint32_t *order = g_new(uint32_t, graph->exit_count);
    uint32_t waits = 0, neighbours = 0;
    for (uint32_t at = 0; at < graph->switch_count; at++) {
        const GraphSwitch *sw = &graph->switches[at];
        for (EACH_EXIT(exit, graph, at)) {
            const GraphSwitch *peer = &graph->switches[graph->exits[exit].peer];
            order[exit] = exit;
            channels[exit] = (Channel){
                .place = exit,
                .first_wait = waits,
                .first_next = peer->first_exit,
                .first = {neighbours, neighbours + peer->exit_count},
            };
            waits += peer->exit_count;
            neighbours += peer->exit_count + sw->exit_count;
        }
    }
    Dependencies *dependencies = g_new(Dependencies, 1);
    *dependencies = (Dependencies){
        .channels = channels,
        .order = order,
        .waits = g_new0(uint8_t, waits),
        .neighbours = g_new(uint32_t, neighbours),
        .found = {g_new(uint32_t, graph->exit_count), g_new(uint32_t, graph->exit_count)},
        .added = g_new(uint32_t, graph->switch_count),
    };
    return dependencies;
}

void dependencies_free(Dependencies *dependencies)
{
    if (!dependencies)
        return;
    g_free(dependencies->channels);
    g_free(dependencies->order);
    g_free(dependencies->waits);
    g_free(dependencies->neighbours);
    g_free(dependencies->found[AHEAD]);
    g_free(dependencies->found[BEHIND]);
    g_free(dependencies->added);
    g_free(dependencies);
}

static inline uint8_t *wait_state(const Dependencies *dependencies, uint32_t from, uint32_t to)
{
    const Channel *channel = &dependencies->channels[from];
    return &dependencies->waits[channel->first_wait + to - channel->first_next];
}

static void mark_found(Dependencies *dependencies, Side side, uint32_t exit)
{
    dependencies->channels[exit].found |= 1 << side;
    dependencies->found[side][dependencies->found_count[side]++] = exit;
}

/* Finds an exit's neighbours on one side, between two places. Fails on meeting the other side. */
static bool expand(Dependencies *dependencies, Side side, uint32_t exit, uint32_t low,
                   uint32_t high)
{
    const Channel *channel = &dependencies->channels[exit];
    const uint32_t *neighbours = &dependencies->neighbours[channel->first[side]];
    for (unsigned i = 0; i < channel->count[side]; i++) {
        const Channel *other = &dependencies->channels[neighbours[i]];
        if (other->found & 1 << !side)
            return false;
        if (!other->found && other->place > low && other->place < high)
            mark_found(dependencies, side, neighbours[i]);
    }
    return true;
}

/* Searches ahead of `to` and behind `from` by turns. Returns the side that runs out first, or SIDES
 * if the two meet, which shows a cycle. */
static Side search(Dependencies *dependencies, uint32_t from, uint32_t to)
{
    uint32_t low = dependencies->channels[to].place, high = dependencies->channels[from].place;
    mark_found(dependencies, AHEAD, to);
    mark_found(dependencies, BEHIND, from);
    for (uint32_t next = 0;; next++)
        for (Side side = 0; side < SIDES; side++) {
            if (next == dependencies->found_count[side])
                return side;
            if (!expand(dependencies, side, dependencies->found[side][next], low, high))
                return SIDES;
        }
}

static void put_at(Dependencies *dependencies, uint32_t exit, uint32_t place)
{
    dependencies->order[place] = exit;
    dependencies->channels[exit].place = place;
}

/* Carries all that one side has found from the place `first` to just past the one at `last`. */
static void carry(Dependencies *dependencies, Side side, uint32_t first, uint32_t last)
{
    uint32_t step = side == AHEAD ? 1 : -1, vacant = first, count = 0;
    uint32_t *carried = dependencies->found[side];
    for (uint32_t place = first; place != last + step; place += step) {
        uint32_t exit = dependencies->order[place];
        if (dependencies->channels[exit].found & 1 << side) {
            carried[count++] = exit;
        } else {
            put_at(dependencies, exit, vacant);
            vacant += step;
        }
    }
    for (uint32_t i = 0; i < count; i++, vacant += step)
        put_at(dependencies, carried[i], vacant);
}

static void forget_found(Dependencies *dependencies, Side side)
{
    for (uint32_t i = 0; i < dependencies->found_count[side]; i++)
        dependencies->channels[dependencies->found[side][i]].found = 0;
    dependencies->found_count[side] = 0;
}

/* Puts `from` before `to` in the order, unless `to` already waits for it. */
static bool put_before(Dependencies *dependencies, uint32_t from, uint32_t to)
{
    uint32_t low = dependencies->channels[to].place, high = dependencies->channels[from].place;
    if (high < low)
        return true;
    Side side = search(dependencies, from, to);
    if (side == AHEAD)
        carry(dependencies, AHEAD, low, high);
    else if (side == BEHIND)
        carry(dependencies, BEHIND, high, low);
    forget_found(dependencies, AHEAD);
    forget_found(dependencies, BEHIND);
    return side != SIDES;
}

static void add_wait(Dependencies *dependencies, uint32_t from, uint32_t to)
{
    Channel *waiter = &dependencies->channels[from], *awaited = &dependencies->channels[to];
    dependencies->neighbours[waiter->first[AHEAD] + waiter->count[AHEAD]++] = to;
    dependencies->neighbours[awaited->first[BEHIND] + awaited->count[BEHIND]++] = from;
    *wait_state(dependencies, from, to) = WAIT_PRESENT;
}

static void take_back_wait(Dependencies *dependencies, uint32_t from, uint32_t to)
{
    dependencies->channels[from].count[AHEAD]--;
    dependencies->channels[to].count[BEHIND]--;
    *wait_state(dependencies, from, to) = WAIT_UNTRIED;
}

bool dependencies_add_path(Dependencies *dependencies, const uint32_t *exits, uint32_t length,
                           uint32_t *barred)
{
    uint32_t *added = dependencies->added, count = 0;
    for (uint32_t i = 0; i + 1 < length; i++) {
        uint8_t state = *wait_state(dependencies, exits[i], exits[i + 1]);
        if (state == WAIT_BARRED) {
            *barred = i;
            return false;
        }
        if (state == WAIT_UNTRIED)
            added[count++] = i;
    }
    for (uint32_t done = 0; done < count; done++) {
        const uint32_t *pair = &exits[added[done]];
        if (!put_before(dependencies, pair[0], pair[1])) {
            /* Even if the path's own earlier waits are to blame: that spares many searches. */
            *wait_state(dependencies, pair[0], pair[1]) = WAIT_BARRED;
            *barred = added[done];
            while (done--)
                take_back_wait(dependencies, exits[added[done]], exits[added[done] + 1]);
            return false;
        }
        add_wait(dependencies, pair[0], pair[1]);
    }
    return true;
}
