#include "models/routing/balancer.h"

/* The exits that one switch may take towards a target. A sweep hands out those whose load is at
 * `lowest`, so that a choice among evenly loaded exits takes constant time. */
typedef struct {
    uint32_t exits[TOPO_MAX_PORTS];
    uint8_t ports[TOPO_MAX_PORTS];
    unsigned count, sweep, rotation;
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
    for (; count < MAX_TARGETS && balancer->started < graph->switch_count; balancer->started++) {
        const GraphSwitch *target = &graph->switches[targets[count]];
        if (columns + target->endpoint_count > BATCH_COLUMNS)
            break;
        for (uint32_t i = 0; i < target->endpoint_count; i++)
            balancer->lids[columns++] = target->endpoints[i].lid;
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

static void list_choices(Choices *choices, const Paths *paths, uint32_t at, unsigned target)
{
    unsigned count = 0;
    for (EACH_TRUNK(out, paths->graph, at)) {
        if (!(paths->leads_to[out] & target_bit(target)))
            continue;
        const Trunk *trunk = &paths->graph->trunks[out];
        for (uint32_t i = 0; i < trunk->exit_count; i++) {
            choices->exits[count] = trunk->first_exit + i;
            choices->ports[count++] = paths->graph->exits[trunk->first_exit + i].port;
        }
    }
    g_assert(count > 0);
    choices->count = choices->sweep = count;
    choices->lowest = 0;
    choices->rotation = target % count;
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

/* Entries that no route between endpoints uses go to the ports in turn. */
static inline uint8_t next_port(Choices *choices)
{
    if (++choices->rotation == choices->count)
        choices->rotation = 0;
    return choices->ports[choices->rotation];
}

/* Leaves the switch's part of both matrices empty for the next batch. */
static void write_target(Balancer *balancer, uint32_t at, unsigned target, Choices *choices)
{
    const SwitchGraph *graph = balancer->paths->graph;
    const GraphSwitch *sw = &graph->switches[at];
    const Trunk *trunks = &graph->trunks[sw->first_trunk];
    const SwitchExit *exits = graph->exits;
    uint8_t *restrict table = balancer->routes->tables[sw->node];
    uint8_t *restrict pins = balancer->pins[at];
    uint16_t(*inflow)[BATCH_COLUMNS] = balancer->inflow;
    uint32_t *restrict loads = balancer->loads;
    uint32_t own = sw->endpoint_count;

    for (unsigned column = balancer->first_column[target], end = balancer->first_column[target + 1];
         column < end; column++) {
        uint32_t flow = own + inflow[at][column];
        unsigned pin = pins[column];
        if (!flow && !pin) {
            table[balancer->lids[column]] = next_port(choices);
            continue;
        }
        uint32_t exit =
            pin ? least_loaded_of_trunk(&trunks[pin - 1], loads) : least_loaded(choices, loads);
        table[balancer->lids[column]] = exits[exit].port;
        loads[exit] += flow;
        inflow[exits[exit].peer][column] += flow;
        inflow[at][column] = pins[column] = 0;
    }
    table[graph->switches[balancer->paths->targets[target]].lid] = next_port(choices);
}

static void write_step(Balancer *balancer, const PathStep *step)
{
    TargetSet left = step->targets;
    TargetSet changes = find_changes(balancer->paths, step->at) | ~(left << 1);
    Choices choices;
    while (left) {
        list_choices(&choices, balancer->paths, step->at, __builtin_ctzll(left));
        do
            write_target(balancer, step->at, take_target(&left), &choices);
        while (left & -left & ~changes);
    }
}

static void write_own_lids(Balancer *balancer, unsigned target)
{
    uint32_t at = balancer->paths->targets[target];
    const GraphSwitch *sw = &balancer->paths->graph->switches[at];
    uint8_t *table = balancer->routes->tables[sw->node];
    table[sw->lid] = 0;
    for (uint32_t i = 0; i < sw->endpoint_count; i++) {
        table[sw->endpoints[i].lid] = sw->endpoints[i].port;
        balancer->inflow[at][balancer->first_column[target] + i] = 0;
    }
}

void balancer_write_batch(Balancer *balancer)
{
    const Paths *paths = balancer->paths;
    for (guint i = paths->steps->len; i-- > paths->target_count;)
        write_step(balancer, &g_array_index(paths->steps, PathStep, i));
    for (unsigned target = 0; target < paths->target_count; target++)
        write_own_lids(balancer, target);
}
