#include "models/routing/leveller.h"

#include <string.h>

#include "models/routing/siblings.h"

enum { RELIEF_SWEEPS = 2 }; /* on real fabrics, more gain under 1% */

/* An exit that leads to the target in hand, by way of the stage `next`. */
typedef struct {
    uint32_t exit, next;
} Way;

typedef struct {
    const Way *first, *end;
} Ways;

/* A switch on the paths to the target in hand. */
typedef struct {
    uint32_t at, endpoint_count;
    uint8_t *table;
    Ways ways;
    /* For the LID in hand: */
    Way chosen;
    uint32_t flow; /* the routes that leave by it */
} Stage;

typedef struct {
    const SwitchGraph *graph;
    Routes *routes;
    uint32_t *loads; /* by exit: routes between endpoints */
    Stage *stages;   /* the target is first, and each comes after its next hops */
    uint32_t stage_count;
    uint32_t *stage_of; /* by switch */
    uint64_t *costs;    /* by stage: of its chosen path */
    Way *ways;
    uint16_t lid;
    unsigned lid_offset;
    bool has_moved;
} Leveller;

static void list_stages(Leveller *leveller, const Paths *paths, unsigned target)
{
    const SwitchGraph *graph = leveller->graph;
    Way *way = leveller->ways;
    leveller->stage_count = 0;
    for (guint i = 0; i < paths->steps->len; i++) {
        const PathStep *step = &g_array_index(paths->steps, PathStep, i);
        if (!(step->targets & target_bit(target)))
            continue;
        const Way *first = way;
        for (EACH_TRUNK(out, graph, step->at)) {
            const Trunk *trunk = &graph->trunks[out];
            for (uint32_t n = 0; paths->leads_to[out] & target_bit(target) && n < trunk->exit_count;
                 n++)
                *way++ = (Way){trunk->first_exit + n, leveller->stage_of[trunk->peer]};
        }
        const GraphSwitch *sw = &graph->switches[step->at];
        leveller->stage_of[step->at] = leveller->stage_count;
        leveller->stages[leveller->stage_count++] = (Stage){
            .at = step->at,
            .endpoint_count = sw->endpoint_count,
            .table = leveller->routes->tables[sw->node],
            .ways = {first, way},
        };
    }
}

/* Those of a stage's ways that the port's earlier LIDs use least. They may be put in `room`. */
static inline Ways open_ways(const Leveller *leveller, const Stage *stage, Way *room)
{
    if (!leveller->lid_offset || stage->ways.end - stage->ways.first == 1)
        return stage->ways;
    Siblings siblings;
    siblings_count(&siblings, leveller->graph, leveller->routes, stage->at, leveller->lid,
                   leveller->lid_offset);
    unsigned count = 0, least = UINT_MAX;
    for (const Way *way = stage->ways.first; way < stage->ways.end; way++) {
        unsigned sharing = siblings.sharing[leveller->graph->exits[way->exit].port];
        if (sharing < least)
            count = 0;
        least = MIN(least, sharing);
        if (sharing == least)
            room[count++] = *way;
    }
    g_assert(count > 0);
    return (Ways){room, room + count};
}

static inline uint64_t total_load(const Leveller *leveller, Way way)
{
    return leveller->loads[way.exit] + leveller->costs[way.next];
}

static inline uint64_t peak_load(const Leveller *leveller, Way way)
{
    return MAX(leveller->loads[way.exit], leveller->costs[way.next]);
}

static inline Way cheapest(const Leveller *leveller, const Stage *stage,
                           uint64_t (*cost_of)(const Leveller *, Way))
{
    Way room[TOPO_MAX_PORTS];
    Ways ways = open_ways(leveller, stage, room);
    const Way *best = ways.first;
    uint64_t least = UINT64_MAX;
    for (const Way *way = ways.first; way < ways.end; way++) {
        uint64_t cost = cost_of(leveller, *way);
        best = cost < least ? way : best;
        least = MIN(cost, least);
    }
    return *best;
}

static inline void choose(const Leveller *leveller, Stage *stage, Way way)
{
    stage->chosen = way;
    stage->table[leveller->lid] = leveller->graph->exits[way.exit].port;
}

static void choose_lightest_paths(Leveller *leveller)
{
    for (uint32_t i = 1; i < leveller->stage_count; i++) {
        Stage *stage = &leveller->stages[i];
        choose(leveller, stage, cheapest(leveller, stage, total_load));
        leveller->costs[i] = total_load(leveller, stage->chosen);
    }
}

static void count_flows(Leveller *leveller)
{
    Stage *stages = leveller->stages;
    for (uint32_t i = 0; i < leveller->stage_count; i++)
        stages[i].flow = stages[i].endpoint_count;
    for (uint32_t i = leveller->stage_count - 1; i > 0; i--)
        stages[stages[i].chosen.next].flow += stages[i].flow;
}

static void route_lid(Leveller *leveller)
{
    choose_lightest_paths(leveller);
    count_flows(leveller);
    for (uint32_t i = 1; i < leveller->stage_count; i++)
        leveller->loads[leveller->stages[i].chosen.exit] += leveller->stages[i].flow;
}

/* Adds routes to the path that begins with `way`, brings its costs up to date, and returns its
 * peak. */
static uint64_t add_flow(Leveller *leveller, Way way, int64_t routes)
{
    leveller->loads[way.exit] += routes;
    if (way.next) {
        Stage *next = &leveller->stages[way.next];
        next->flow += routes;
        leveller->costs[way.next] = add_flow(leveller, next->chosen, routes);
    }
    return peak_load(leveller, way);
}

/* Other moves may have left the costs out of date, so they only propose: the paths decide. */
static void relieve_stage(Leveller *leveller, Stage *stage)
{
    Way way = cheapest(leveller, stage, peak_load);
    int64_t flow = stage->flow;
    if (peak_load(leveller, way) + flow >= peak_load(leveller, stage->chosen) ||
        add_flow(leveller, way, 0) + flow >= add_flow(leveller, stage->chosen, 0))
        return;
    add_flow(leveller, stage->chosen, -flow);
    add_flow(leveller, way, flow);
    choose(leveller, stage, way);
    leveller->has_moved |= flow > 0;
}

static void relieve_lid(Leveller *leveller)
{
    const SwitchGraph *graph = leveller->graph;
    for (uint32_t i = 1; i < leveller->stage_count; i++) {
        Stage *stage = &leveller->stages[i];
        uint32_t exit = switch_exit(graph, stage->at, stage->table[leveller->lid]);
        stage->chosen = (Way){exit, leveller->stage_of[graph->exits[exit].peer]};
    }
    count_flows(leveller);
    for (uint32_t i = 1; i < leveller->stage_count; i++) {
        relieve_stage(leveller, &leveller->stages[i]);
        leveller->costs[i] = peak_load(leveller, leveller->stages[i].chosen);
    }
}

/* Routes to the switch's own LID add no load. */
static void route_target(Leveller *leveller, const GraphSwitch *target)
{
    uint8_t *table = leveller->routes->tables[target->node];
    for (uint32_t i = 0; i < target->endpoint_count; i++) {
        leveller->lid = target->endpoints[i].lid + leveller->lid_offset;
        table[leveller->lid] = target->endpoints[i].port;
        route_lid(leveller);
    }
    if (leveller->lid_offset)
        return;
    leveller->lid = target->lid;
    table[leveller->lid] = 0;
    choose_lightest_paths(leveller);
}

static void relieve_target(Leveller *leveller, const GraphSwitch *target)
{
    for (uint32_t i = 0; i < target->endpoint_count; i++) {
        leveller->lid = target->endpoints[i].lid + leveller->lid_offset;
        relieve_lid(leveller);
    }
}

static void sweep(Leveller *leveller, PathRule *rule, const void *context,
                  void (*visit)(Leveller *, const GraphSwitch *))
{
    const SwitchGraph *graph = leveller->graph;
    g_autofree uint32_t *order = switches_with_hosts_first(graph);
    g_autoptr(Paths) paths = paths_new(graph);
    for (uint32_t first = 0; first < graph->switch_count; first += MAX_TARGETS) {
        paths_start(paths, &order[first], MIN(MAX_TARGETS, graph->switch_count - first));
        rule(paths, context);
        for (unsigned target = 0; target < paths->target_count; target++) {
            list_stages(leveller, paths, target);
            visit(leveller, &graph->switches[paths->targets[target]]);
        }
    }
}

void level_routes(const SwitchGraph *graph, PathRule *rule, const void *context, Routes *routes)
{
    g_autofree uint32_t *loads = g_new(uint32_t, graph->exit_count + 1);
    g_autofree Stage *stages = g_new0(Stage, graph->switch_count);
    g_autofree uint32_t *stage_of = g_new(uint32_t, graph->switch_count);
    g_autofree uint64_t *costs = g_new0(uint64_t, graph->switch_count);
    g_autofree Way *ways = g_new(Way, graph->exit_count + 1);
    Leveller leveller = {
        .graph = graph,
        .routes = routes,
        .loads = loads,
        .stages = stages,
        .stage_of = stage_of,
        .costs = costs,
        .ways = ways,
    };
    for (; leveller.lid_offset < graph->lids_per_endpoint; leveller.lid_offset++) {
        memset(loads, 0, graph->exit_count * sizeof *loads);
        sweep(&leveller, rule, context, route_target);
        for (int i = 0; i < RELIEF_SWEEPS; i++) {
            leveller.has_moved = false;
            sweep(&leveller, rule, context, relieve_target);
            if (!leveller.has_moved)
                break;
        }
    }
}
