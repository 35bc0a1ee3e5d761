#include "models/routing/balancer.h"

#include <string.h>

#include "models/routing/siblings.h"

/* All that it takes to send routes through an exit, in one place. */
struct Outlet {
    uint16_t *inflow; /* that of the switch at the far end */
    uint32_t load;
    uint8_t port;
    uint8_t parallel; /* how many exits of its trunk follow it */
};

/* The outlets that one switch may take towards a target. A sweep fills each up to `limit`, so that
 * a choice among evenly loaded outlets takes constant time. */
typedef struct {
    Outlet **first, **end, **sweep;
    uint32_t limit;
} Choices;

Balancer *balancer_new(const SwitchGraph *graph, const uint32_t *order, Routes *routes)
{
    Balancer *balancer = g_new(Balancer, 1);
    *balancer = (Balancer){
        .paths = paths_new(graph),
        .routes = routes,
        .order = order,
        .inflow = g_malloc0_n(graph->switch_count, sizeof *balancer->inflow),
        .pins = g_malloc0_n(graph->switch_count, sizeof *balancer->pins),
        .outlets = g_new(Outlet, graph->exit_count),
    };
    for (uint32_t number = 0; number < graph->trunk_count; number++) {
        const Trunk *trunk = &graph->trunks[number];
        for (uint32_t i = 0; i < trunk->exit_count; i++)
            balancer->outlets[trunk->first_exit + i] = (Outlet){
                .inflow = balancer->inflow[trunk->peer],
                .port = graph->exits[trunk->first_exit + i].port,
                .parallel = trunk->exit_count - 1 - i,
            };
    }
    return balancer;
}

void balancer_free(Balancer *balancer)
{
    if (!balancer)
        return;
    paths_free(balancer->paths);
    g_free(balancer->inflow);
    g_free(balancer->pins);
    g_free(balancer->outlets);
    g_free(balancer);
}

static bool has_consecutive_lids(const GraphSwitch *sw)
{
    for (uint32_t i = 1; i < sw->endpoint_count; i++)
        if (sw->endpoints[i].lid != sw->endpoints[0].lid + i)
            return false;
    return true;
}

static bool next_round(Balancer *balancer)
{
    const SwitchGraph *graph = balancer->paths->graph;
    balancer->started = 0;
    for (uint32_t exit = 0; exit < graph->exit_count; exit++)
        balancer->outlets[exit].load = 0;
    return ++balancer->lid_offset < graph->lids_per_endpoint;
}

bool balancer_next_batch(Balancer *balancer)
{
    const SwitchGraph *graph = balancer->paths->graph;
    if (balancer->started == graph->switch_count && !next_round(balancer))
        return false;
    const uint32_t *targets = &balancer->order[balancer->started];
    unsigned count = 0, columns = 0;
    balancer->with_endpoints = balancer->with_consecutive_lids = 0;
    for (; count < MAX_TARGETS && balancer->started < graph->switch_count; balancer->started++) {
        const GraphSwitch *target = &graph->switches[targets[count]];
        if (columns + target->endpoint_count > BATCH_COLUMNS)
            break;
        for (uint32_t i = 0; i < target->endpoint_count; i++)
            balancer->lids[columns++] = target->endpoints[i].lid + balancer->lid_offset;
        if (target->endpoint_count)
            balancer->with_endpoints |= target_bit(count);
        if (has_consecutive_lids(target))
            balancer->with_consecutive_lids |= target_bit(count);
        balancer->switch_lids[count] = target->lid;
        balancer->first_column[++count] = columns;
    }
    paths_start(balancer->paths, targets, count);
    return true;
}

/* The targets whose next hops at a switch differ from those of the target before. */
static TargetSet find_changes(const Paths *paths, uint32_t at)
{
    TargetSet changes = 0;
    for (EACH_TRUNK(trunk, paths->graph, at))
        changes |= paths->leads_to[trunk] ^ paths->leads_to[trunk] << 1;
    return changes;
}

/* Returns the end of the list. */
static Outlet **list_outlets(const Balancer *balancer, uint32_t at, unsigned target, Outlet **list)
{
    const Paths *paths = balancer->paths;
    for (EACH_TRUNK(out, paths->graph, at)) {
        if (!(paths->leads_to[out] & target_bit(target)))
            continue;
        Trunk trunk = paths->graph->trunks[out];
        for (uint32_t i = 0; i < trunk.exit_count; i++)
            *list++ = &balancer->outlets[trunk.first_exit + i];
    }
    return list;
}

/* A limit that admits only the least loaded outlets. Loads that differ by less than one flow of
 * `grain` routes count as equal. */
static uint32_t find_limit(Outlet *const *outlet, Outlet *const *end, uint32_t grain)
{
    uint32_t lowest = UINT32_MAX, second = UINT32_MAX;
    for (; outlet < end; outlet++) {
        second = MIN(second, MAX(lowest, (*outlet)->load));
        lowest = MIN(lowest, (*outlet)->load);
    }
    return MAX(second, lowest + MAX(grain, 1));
}

static inline Outlet *least_loaded(Choices *choices, uint32_t grain)
{
    while ((*choices->sweep)->load >= choices->limit)
        if (++choices->sweep == choices->end) {
            choices->limit = find_limit(choices->first, choices->end, grain);
            choices->sweep = choices->first;
        }
    return *choices->sweep;
}

static inline Outlet *least_loaded_of_trunk(Outlet *outlet)
{
    Outlet *best = outlet;
    while (outlet->parallel)
        if ((++outlet)->load < best->load)
            best = outlet;
    return best;
}

/* Prefers the outlets that lead to a pinned switch. */
static Outlet *least_loaded_to_pinned(const Balancer *balancer, Outlet *const *outlet,
                                      Outlet *const *end, unsigned column)
{
    const SwitchExit *exits = balancer->paths->graph->exits;
    Outlet *best = *outlet;
    for (uint64_t least = UINT64_MAX; outlet < end; outlet++) {
        uint64_t astray = !balancer->pins[exits[*outlet - balancer->outlets].peer][column];
        uint64_t cost = astray << 32 | (*outlet)->load;
        if (cost < least) {
            least = cost;
            best = *outlet;
        }
    }
    return best;
}

/* For a port's later LIDs: what its pin asks comes first, then a way of its own, then the load. */
static Outlet *least_shared(const Balancer *balancer, uint32_t at, const Choices *choices,
                            unsigned column)
{
    const SwitchGraph *graph = balancer->paths->graph;
    const SwitchExit *own = &graph->exits[graph->switches[at].first_exit];
    uint8_t pin = balancer->pins[at][column];
    Siblings siblings;
    siblings_count(&siblings, graph, balancer->routes, at, balancer->lids[column],
                   balancer->lid_offset);
    Outlet *best = *choices->first;
    uint64_t least = UINT64_MAX;
    for (Outlet **outlet = choices->first; outlet < choices->end; outlet++) {
        const SwitchExit *exit = &graph->exits[*outlet - balancer->outlets];
        uint64_t astray = pin == PIN_FOLLOW ? !balancer->pins[exit->peer][column]
                                            : pin != PIN_NONE && exit->peer != own[pin - 1].peer;
        uint64_t cost =
            astray << 48 | (uint64_t)siblings.sharing[exit->port] << 32 | (*outlet)->load;
        if (cost < least) {
            least = cost;
            best = *outlet;
        }
    }
    return best;
}

/* Skips, a word at a time, the columns in which no route comes through a switch. */
static inline unsigned next_inflow(const uint16_t *inflow, unsigned column, unsigned end)
{
    for (uint64_t word; column + 4 <= end; column += 4) {
        memcpy(&word, &inflow[column], sizeof word);
        if (word)
            break;
    }
    while (column < end && !inflow[column])
        column++;
    return column;
}

/* Routes the endpoints of the targets from `first` up to `end`, whose next hops are the same. */
static void balance(Balancer *balancer, uint32_t at, unsigned first, unsigned end)
{
    const SwitchGraph *graph = balancer->paths->graph;
    const GraphSwitch *sw = &graph->switches[at];
    const uint16_t *inflow = balancer->inflow[at];
    uint32_t own = sw->endpoint_count;
    unsigned column = balancer->first_column[first], end_column = balancer->first_column[end];
    if (!own)
        column = next_inflow(inflow, column, end_column);
    if (column == end_column)
        return;

    Outlet *allowed[TOPO_MAX_PORTS];
    Choices choices = {allowed, list_outlets(balancer, at, first, allowed), allowed, 0};
    g_assert(choices.end > choices.first);
    Outlet *outlets = &balancer->outlets[sw->first_exit];
    const uint8_t *pins = balancer->pins[at];
    uint8_t *table = balancer->routes->tables[sw->node];
    while (column < end_column) {
        Outlet *outlet;
        if (balancer->lid_offset)
            outlet = least_shared(balancer, at, &choices, column);
        else if (pins[column] == PIN_NONE)
            outlet = least_loaded(&choices, own);
        else if (pins[column] == PIN_FOLLOW)
            outlet = least_loaded_to_pinned(balancer, allowed, choices.end, column);
        else
            outlet = least_loaded_of_trunk(&outlets[pins[column] - 1]);
        uint32_t flow = own + inflow[column];
        outlet->load += flow;
        outlet->inflow[column] += flow;
        table[balancer->lids[column]] = outlet->port;
        column = own ? column + 1 : next_inflow(inflow, column + 1, end_column);
    }
}

static inline void write_all_endpoints(const Balancer *balancer, uint8_t *table, unsigned target,
                                       uint8_t port)
{
    unsigned column = balancer->first_column[target], end = balancer->first_column[target + 1];
    if (balancer->with_consecutive_lids & target_bit(target))
        memset(&table[balancer->lids[column]], port, end - column);
    else
        for (; column < end; column++)
            table[balancer->lids[column]] = port;
}

/* The first allowed port serves for entries that no route between endpoints uses: those for
 * switches' own LIDs, and those at a switch that has no endpoint, until routes come through it. */
static void write_idle_entries(Balancer *balancer, const PathStep *step)
{
    const Paths *paths = balancer->paths;
    const SwitchGraph *graph = paths->graph;
    const GraphSwitch *sw = &graph->switches[step->at];
    uint8_t *table = balancer->routes->tables[sw->node];
    TargetSet left = step->targets;
    for (uint32_t trunk = sw->first_trunk; left; trunk++) {
        uint8_t port = graph->exits[graph->trunks[trunk].first_exit].port;
        TargetSet served = left & paths->leads_to[trunk];
        left &= ~served;
        for (TargetSet set = balancer->lid_offset ? 0 : served; set;)
            table[balancer->switch_lids[take_target(&set)]] = port;
        for (TargetSet set = sw->endpoint_count ? 0 : served & balancer->with_endpoints; set;)
            write_all_endpoints(balancer, table, take_target(&set), port);
    }
}

static void write_step(Balancer *balancer, const PathStep *step)
{
    write_idle_entries(balancer, step);
    TargetSet left = step->targets & balancer->with_endpoints;
    if (!left)
        return;
    TargetSet continues = left & left << 1 & ~find_changes(balancer->paths, step->at);
    TargetSet firsts = left & ~continues, lasts = left & ~(continues >> 1);
    while (firsts)
        balance(balancer, step->at, take_target(&firsts), take_target(&lasts) + 1);
}

static void write_own_lids(Balancer *balancer, unsigned target)
{
    uint32_t at = balancer->paths->targets[target];
    const GraphSwitch *sw = &balancer->paths->graph->switches[at];
    uint8_t *table = balancer->routes->tables[sw->node];
    table[sw->lid] = 0;
    for (uint32_t i = 0; i < sw->endpoint_count; i++)
        table[sw->endpoints[i].lid + balancer->lid_offset] = sw->endpoints[i].port;
}

void balancer_write_batch(Balancer *balancer)
{
    const Paths *paths = balancer->paths;
    for (guint i = paths->steps->len; i-- > paths->target_count;)
        write_step(balancer, &g_array_index(paths->steps, PathStep, i));
    for (unsigned target = 0; target < paths->target_count; target++)
        write_own_lids(balancer, target);
    if (balancer->with_endpoints) {
        memset(balancer->inflow, 0, paths->graph->switch_count * sizeof *balancer->inflow);
        memset(balancer->pins, 0, paths->graph->switch_count * sizeof *balancer->pins);
    }
}
