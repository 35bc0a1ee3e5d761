#include "models/routing/verdict.h"

#include <string.h>

#include "models/routing/verdict_waits.h"
#include "models/topology/lids.h"
#include "sim/crew.h"

/* A pair's outcome is the last of these that befalls any of its LIDs. */
typedef enum { DELIVERED, MISDELIVERED, UNREACHABLE, LOOPING } Outcome;

/* What passes a switch on its way to the destination in hand. */
typedef struct {
    uint32_t routes;
    uint16_t vls;    /* a bit for each */
    uint32_t astray; /* routes that end here, undelivered */
} Passage;

/* One thread's findings, on its share of the destinations. */
typedef struct {
    RouteMap *map;
    Verdict *verdict;
    uint64_t total_hops, delivered_routes;
    Passage *passages;               /* by switch */
    uint8_t *outcomes;               /* by switch, for the pairs that start there */
    uint64_t *loads, *further_loads; /* by channel: to base LIDs, and to the others */
    Waits *waits[MAX_LAYERS + 1];    /* by VL, then by channel; NULL for an unused VL */
    uint32_t switchless;             /* adapter ports that are cabled to no switch */
} Judge;

static bool is_cut_off(const RouteMap *map, const Hop *hop, PortRef target)
{
    uint32_t home = route_map_home(map, target);
    return home == TOPO_NONE || map->hops[home].island != hop->island;
}

static FaultCause fault_cause(const RouteMap *map, const Hop *end, PortRef target)
{
    if (is_cut_off(map, end, target))
        return FAULT_CUT_OFF;
    if (end->fate == FATE_MISDELIVERED)
        return end->out ? FAULT_WRONG_PORT : FAULT_KEPT;
    if (end->out == NO_ROUTE)
        return FAULT_NO_ENTRY;
    return hop_next(map, end) == TOPO_NONE ? FAULT_DEAD_PORT : FAULT_LOOP;
}

static bool matters_more(const Fault *a, const Fault *b)
{
    if (!a->target.port != !b->target.port)
        return a->target.port;
    if ((a->cause == FAULT_CUT_OFF) != (b->cause == FAULT_CUT_OFF))
        return b->cause == FAULT_CUT_OFF;
    return a->routes > b->routes;
}

static void keep_fault(Verdict *verdict, const Fault *fault)
{
    GArray *faults = verdict->faults;
    unsigned place = faults->len;
    while (place && matters_more(fault, &g_array_index(faults, Fault, place - 1)))
        place--;
    g_array_insert_vals(faults, place, fault, 1);
    g_array_set_size(faults, MIN(faults->len, MOST_FAULTS));
}

static void record_faults(Judge *judge, PortRef target, uint16_t lid)
{
    for (uint32_t at = 0; at < judge->map->switch_count; at++) {
        const Hop *hop = &judge->map->hops[at];
        uint32_t routes = judge->passages[at].astray;
        if (!routes)
            continue;
        Fault fault = {
            fault_cause(judge->map, hop, target), {hop->node, hop->out}, lid, target, routes};
        judge->verdict->fault_count++;
        keep_fault(judge->verdict, &fault);
    }
}

static Outcome outcome_at(const RouteMap *map, const Hop *hop)
{
    if (hop->fate == FATE_MISDELIVERED)
        return MISDELIVERED;
    return hop_next(map, &map->hops[hop->end]) == TOPO_NONE ? UNREACHABLE : LOOPING;
}

/* Starts the routes to one LID. Returns how many go astray. */
static uint64_t follow(Judge *judge, PortRef target, uint16_t lid)
{
    RouteMap *map = judge->map;
    uint64_t astray = 0;
    route_map_follow(map, target, lid);
    memset(judge->passages, 0, map->switch_count * sizeof *judge->passages);
    for (uint32_t at = 0; at < map->switch_count; at++) {
        const Hop *hop = &map->hops[at];
        if (!hop->senders)
            continue;
        judge->passages[at].routes = hop->senders;
        judge->passages[at].vls =
            1U << routes_path_sl(map->routes, map->topology, (PortRef){hop->node, 0}, lid);
        if (hop->fate > 0)
            continue;
        astray += hop->senders;
        judge->passages[hop->end].astray += hop->senders;
        judge->outcomes[at] = MAX(judge->outcomes[at], outcome_at(map, hop));
    }
    if (astray)
        record_faults(judge, target, lid);
    return astray;
}

static void add_loads_and_waits(Judge *judge, uint64_t *loads)
{
    const RouteMap *map = judge->map;
    for (uint32_t i = map->relay_count; i--;) {
        const Hop *hop = &map->hops[map->relays[i]];
        const Passage *passage = &judge->passages[map->relays[i]];
        uint32_t channel = hop->first_channel + hop->out, next = map->channels[channel].next;
        loads[channel] += passage->routes;
        judge->passages[next].routes += passage->routes;
        judge->passages[next].vls |= passage->vls;
        for (unsigned vls = map->hops[next].fate > 1 ? passage->vls : 0; vls; vls &= vls - 1) {
            Waits **waits = &judge->waits[__builtin_ctz(vls)];
            if (!*waits)
                *waits = g_new0(Waits, map->channel_count);
            port_set_add(&(*waits)[channel], map->hops[next].out);
        }
    }
}

static void add_hops(Judge *judge, uint32_t hops, uint64_t routes)
{
    judge->delivered_routes += routes;
    judge->total_hops += routes * hops;
    judge->verdict->max_hops = MAX(judge->verdict->max_hops, hops);
}

static void add_base_routes(Judge *judge)
{
    for (uint32_t at = 0; at < judge->map->switch_count; at++) {
        const Hop *hop = &judge->map->hops[at];
        if (hop->senders && hop->fate > 0)
            add_hops(judge, hop->fate + 1, hop->senders);
    }
}

static void count_lost_pairs(Judge *judge, PortRef target)
{
    Verdict *verdict = judge->verdict;
    for (uint32_t at = 0; at < judge->map->switch_count; at++) {
        const Hop *hop = &judge->map->hops[at];
        Outcome outcome = judge->outcomes[at];
        judge->outcomes[at] = DELIVERED;
        if (outcome == DELIVERED)
            continue;
        *(outcome == MISDELIVERED ? &verdict->misdelivered : &verdict->unreachable) += hop->senders;
        verdict->looping += outcome == LOOPING ? hop->senders : 0;
        verdict->cut_off += is_cut_off(judge->map, hop, target) ? hop->senders : 0;
    }
}

/* A port that is cabled to no switch delivers everything to its peer. */
static void count_switchless_pairs(Judge *judge, PortRef target)
{
    const Topology *topology = judge->map->topology;
    NodeKind peer = topology->nodes[topology_port(topology, target)->peer.node].kind;
    uint32_t lost = judge->switchless - (peer == NODE_CA) - (peer != NODE_SWITCH);
    if (peer == NODE_CA)
        add_hops(judge, 1, 1);
    judge->verdict->misdelivered += lost;
    judge->verdict->cut_off += lost;
}

static void judge_adapter_port(Judge *judge, PortRef target)
{
    const TopoPort *port = topology_port(judge->map->topology, target);
    uint64_t astray = 0;
    for (unsigned path = 0; path < port_lid_count(port); path++) {
        astray += follow(judge, target, port->lid + path);
        add_loads_and_waits(judge, path ? judge->further_loads : judge->loads);
        if (!path)
            add_base_routes(judge);
    }
    if (astray)
        count_lost_pairs(judge, target);
    count_switchless_pairs(judge, target);
}

static void judge_destinations(Judge *judge, uint64_t share, unsigned shares)
{
    const RouteMap *map = judge->map;
    const PortRef *ports = (const PortRef *)map->adapter_ports->data;
    uint64_t count = map->adapter_ports->len, switches = map->switch_count;
    judge->verdict->pairs = count * (count - 1);
    for (unsigned i = 0; i < count; i++)
        judge->switchless += route_map_home(map, ports[i]) == TOPO_NONE;
    for (uint64_t i = count * share / shares; i < count * (share + 1) / shares; i++)
        judge_adapter_port(judge, ports[i]);
    for (uint64_t at = switches * share / shares; at < switches * (share + 1) / shares; at++) {
        PortRef own = {map->hops[at].node, 0};
        judge->verdict->lost_to_switches +=
            follow(judge, own, topology_port(map->topology, own)->lid);
    }
}

static void collect_loads(const Judge *judge)
{
    Verdict *verdict = judge->verdict;
    for (uint32_t i = 0; i < judge->map->channel_count; i++) {
        if (judge->map->channels[i].next == TOPO_NONE)
            continue;
        LinkLoad load = {judge->map->channels[i].port, judge->loads[i]};
        g_array_append_val(verdict->loads, load);
        verdict->max_link_load = MAX(verdict->max_link_load, load.routes);
        verdict->max_load_all_lids =
            MAX(verdict->max_load_all_lids, load.routes + judge->further_loads[i]);
    }
}

static Judge judge_new(const Routes *routes, const Topology *topology)
{
    RouteMap *map = route_map_new(routes, topology);
    Verdict *verdict = g_new0(Verdict, 1);
    verdict->faults = g_array_new(FALSE, FALSE, sizeof(Fault));
    verdict->loads = g_array_new(FALSE, FALSE, sizeof(LinkLoad));
    verdict->credit_loop = g_array_new(FALSE, FALSE, sizeof(PortRef));
    /* One spare passage, so that memset has an array in a fabric without switches. */
    return (Judge){map,
                   verdict,
                   .passages = g_new(Passage, map->switch_count + 1),
                   .outcomes = g_new0(uint8_t, map->switch_count),
                   .loads = g_new0(uint64_t, map->channel_count),
                   .further_loads = g_new0(uint64_t, map->channel_count)};
}

static void judge_clear(Judge *judge)
{
    route_map_free(judge->map);
    verdict_free(judge->verdict);
    g_free(judge->passages);
    g_free(judge->outcomes);
    g_free(judge->loads);
    g_free(judge->further_loads);
    for (unsigned vl = 0; vl < G_N_ELEMENTS(judge->waits); vl++)
        g_free(judge->waits[vl]);
}

static void merge_verdicts(Verdict *sum, const Verdict *part)
{
    sum->unreachable += part->unreachable;
    sum->misdelivered += part->misdelivered;
    sum->cut_off += part->cut_off;
    sum->looping += part->looping;
    sum->lost_to_switches += part->lost_to_switches;
    sum->fault_count += part->fault_count;
    sum->max_hops = MAX(sum->max_hops, part->max_hops);
    for (unsigned i = 0; i < part->faults->len; i++)
        keep_fault(sum, &g_array_index(part->faults, Fault, i));
}

/* `part` has the destinations after those of `sum`, so equal faults stay in one thread's order. */
static void merge_judges(Judge *sum, Judge *part)
{
    merge_verdicts(sum->verdict, part->verdict);
    sum->total_hops += part->total_hops;
    sum->delivered_routes += part->delivered_routes;
    for (uint32_t i = 0; i < sum->map->channel_count; i++) {
        sum->loads[i] += part->loads[i];
        sum->further_loads[i] += part->further_loads[i];
    }
    for (unsigned vl = 0; vl < G_N_ELEMENTS(sum->waits); vl++) {
        if (!sum->waits[vl])
            sum->waits[vl] = g_steal_pointer(&part->waits[vl]);
        for (uint32_t i = 0; part->waits[vl] && i < sum->map->channel_count; i++)
            for (unsigned word = 0; word < G_N_ELEMENTS(part->waits[vl]->words); word++)
                sum->waits[vl][i].words[word] |= part->waits[vl][i].words[word];
    }
}

static Verdict *conclude(Judge *judge)
{
    Verdict *verdict = judge->verdict;
    collect_loads(judge);
    verdict->mean_hops = (double)judge->total_hops / (double)MAX(judge->delivered_routes, 1);
    for (unsigned vl = 0; vl < G_N_ELEMENTS(judge->waits); vl++) {
        if (judge->waits[vl] && !verdict->credit_loop->len) {
            find_credit_loop(judge->map, judge->waits[vl], verdict->credit_loop);
            verdict->loop_vl = vl;
        }
    }
    return g_steal_pointer(&judge->verdict);
}

typedef struct {
    const Routes *routes;
    const Topology *topology;
    unsigned size;
    Judge *judges;
} Panel;

/* The judge works on this thread's stack, where no other's cache line is near. */
static void judge_share(void *context, unsigned member)
{
    const Panel *panel = context;
    Judge judge = judge_new(panel->routes, panel->topology);
    judge_destinations(&judge, member, panel->size);
    panel->judges[member] = judge;
}

Verdict *routes_judge_threaded(const Routes *routes, const Topology *topology, unsigned threads)
{
    g_autofree Judge *judges = g_new0(Judge, threads);
    g_autoptr(Crew) crew = crew_new(threads);
    crew_run(crew, judge_share, &(Panel){routes, topology, threads, judges});
    for (unsigned i = 1; i < threads; i++) {
        merge_judges(&judges[0], &judges[i]);
        judge_clear(&judges[i]);
    }
    Verdict *verdict = conclude(&judges[0]);
    judge_clear(&judges[0]);
    return verdict;
}

Verdict *routes_judge(const Routes *routes, const Topology *topology)
{
    return routes_judge_threaded(routes, topology, 1);
}

void verdict_free(Verdict *verdict)
{
    if (!verdict)
        return;
    g_array_unref(verdict->faults);
    g_array_unref(verdict->loads);
    g_array_unref(verdict->credit_loop);
    g_free(verdict);
}

GArray *fault_loop(const Fault *fault, const Routes *routes, const Topology *topology)
{
    GArray *loop = g_array_new(FALSE, FALSE, sizeof(PortRef));
    PortRef out = fault->out;
    do {
        g_array_append_val(loop, out);
        out.node = topology_port(topology, out)->peer.node;
        out.port = routes->tables[out.node][fault->lid];
    } while (out.node != fault->out.node);
    return loop;
}
