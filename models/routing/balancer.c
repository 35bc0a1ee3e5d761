#include "models/routing/balancer.h"

#include <string.h>

/* The exits that one switch may take towards a target. A sweep hands out those whose load is at
 * `lowest`, so that a choice among evenly loaded exits takes constant time. */
typedef struct {
    uint32_t *exits;
    unsigned count, sweep;
    uint32_t lowest;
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
        .loads = g_new0(uint32_t, graph->exit_count),
    };
    return balancer;
}

void balancer_free(Balancer *balancer)
{
    if (!balancer)
        return;
    paths_free(balancer->paths);
    g_free(balancer->inflow);
    g_free(balancer->pins);
    g_free(balancer->loads);
    g_free(balancer);
}

bool balancer_next_batch(Balancer *balancer)
{
    const SwitchGraph *graph = balancer->paths->graph;
    if (balancer->started == graph->switch_count)
        return false;
    const uint32_t *targets = &balancer->order[balancer->started];
    unsigned count = 0, columns = 0;
    balancer->with_endpoints = 0;
    for (; count < MAX_TARGETS && balancer->started < graph->switch_count; balancer->started++) {
        const GraphSwitch *target = &graph->switches[targets[count]];
        if (columns + target->endpoint_count > BATCH_COLUMNS)
            break;
        for (uint32_t i = 0; i < target->endpoint_count; i++)
            balancer->lids[columns++] = target->endpoints[i].lid;
        if (target->endpoint_count)
            balancer->with_endpoints |= target_bit(count);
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

static unsigned list_exits(const Paths *paths, uint32_t at, unsigned target, uint32_t *exits)
{
    unsigned count = 0;
    for (EACH_TRUNK(out, paths->graph, at)) {
        if (!(paths->leads_to[out] & target_bit(target)))
            continue;
        Trunk trunk = paths->graph->trunks[out];
        for (uint32_t i = 0; i < trunk.exit_count; i++)
            exits[count++] = trunk.first_exit + i;
    }
    g_assert(count > 0);
    return count;
}

static inline uint32_t least_loaded(Choices *choices, const uint32_t *loads)
{
    while (choices->sweep < choices->count) {
        uint32_t exit = choices->exits[choices->sweep++];
        if (loads[exit] == choices->lowest)
            return exit;
    }
    uint64_t best = UINT64_MAX; /* the load, then the position */
    for (unsigned i = 0; i < choices->count; i++)
        best = MIN(best, (uint64_t)loads[choices->exits[i]] << 8 | i);
    choices->lowest = best >> 8;
    choices->sweep = (uint8_t)best + 1;
    return choices->exits[(uint8_t)best];
}

static inline uint32_t least_loaded_of_trunk(const Trunk *trunk, const uint32_t *loads)
{
    uint32_t best = trunk->first_exit;
    for (uint32_t exit = best + 1; exit < trunk->first_exit + trunk->exit_count; exit++)
        if (loads[exit] < loads[best])
            best = exit;
    return best;
}

/* Prefers the exits that lead to a pinned switch. */
static uint32_t least_loaded_to_pinned(const Balancer *balancer, const uint32_t *allowed,
                                       unsigned count, unsigned column)
{
    const SwitchExit *exits = balancer->paths->graph->exits;
    uint32_t best = 0;
    uint64_t least = UINT64_MAX;
    for (unsigned i = 0; i < count; i++) {
        uint64_t astray = !balancer->pins[exits[allowed[i]].peer][column];
        uint64_t cost = astray << 32 | balancer->loads[allowed[i]];
        if (cost < least) {
            least = cost;
            best = allowed[i];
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
    uint16_t(*inflow)[BATCH_COLUMNS] = balancer->inflow;
    uint32_t own = sw->endpoint_count;
    unsigned column = balancer->first_column[first], end_column = balancer->first_column[end];
    if (!own)
        column = next_inflow(inflow[at], column, end_column);
    if (column == end_column)
        return;

    uint32_t allowed[TOPO_MAX_PORTS];
    Choices choices = {.exits = allowed, .count = list_exits(balancer->paths, at, first, allowed)};
    const Trunk *trunks = &graph->trunks[sw->first_trunk];
    const SwitchExit *exits = graph->exits;
    const uint8_t *pins = balancer->pins[at];
    uint8_t *table = balancer->routes->tables[sw->node];
    uint32_t *loads = balancer->loads;
    while (column < end_column) {
        uint32_t flow = own + inflow[at][column];
        uint32_t exit;
        if (pins[column] == PIN_NONE)
            exit = least_loaded(&choices, loads);
        else if (pins[column] == PIN_FOLLOW)
            exit = least_loaded_to_pinned(balancer, allowed, choices.count, column);
        else
            exit = least_loaded_of_trunk(&trunks[pins[column] - 1], loads);
        loads[exit] += flow;
        inflow[exits[exit].peer][column] += flow;
        table[balancer->lids[column]] = exits[exit].port;
        column = own ? column + 1 : next_inflow(inflow[at], column + 1, end_column);
    }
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
        while (served) {
            unsigned target = take_target(&served);
            table[graph->switches[paths->targets[target]].lid] = port;
            if (sw->endpoint_count)
                continue;
            unsigned end = balancer->first_column[target + 1];
            for (unsigned column = balancer->first_column[target]; column < end; column++)
                table[balancer->lids[column]] = port;
        }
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
        table[sw->endpoints[i].lid] = sw->endpoints[i].port;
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
