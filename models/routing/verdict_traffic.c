#include "models/routing/verdict_traffic.h"

#include <string.h>

#include "models/routing/verdict_map.h"
#include "models/topology/hostlist.h"
#include "models/topology/names.h"
#include "sim/crew.h"
#include "sim/random.h"

/* What to spend on each estimate. The first covers every shift of 1,024 hosts, and the limit on
 * steps binds only where paths are very long. */
enum { SHIFT_FLOWS = 1 << 20, PAIRING_FLOWS = 1 << 18, MOST_PAIRINGS = 2000, MOST_STEPS = 1 << 25 };
enum { SHIFT_STREAM, PAIRING_STREAM };
enum { BATCH = 64 };

typedef struct {
    PortRef port, peer;
    uint32_t home;
    uint16_t lid;
} Host;

/* A flow's crossing of a cable between switches. */
typedef struct {
    uint32_t flow, channel;
} Step;

/* One trial, and the room that one thread needs for it. */
typedef struct {
    const RouteMap *map;
    const Host *hosts;
    uint32_t host_count;
    uint32_t *partners; /* by host: the one that it sends to; itself if it rests */
    uint32_t *flows;    /* by channel */
    uint64_t steps_taken;
    uint32_t busiest; /* the first channel with the most flows */
    double shares;    /* of line rate, summed over the flows */
    /* Of the batch that was traced last, whose flows count from 0: */
    Step *steps;
    uint32_t step_count;
    bool delivered[BATCH];
} Traffic;

/* Trials are drawn and tallied in order, and traced a round at a time, one on each thread. */
typedef struct {
    Crew *crew;
    Traffic **members;
    unsigned size, busy;
    void (*trace)(Traffic *);
} Trials;

typedef struct {
    uint32_t flow, at, landmark;
    const Host *to;
} Traveller;

static int compare_hosts(const void *a, const void *b, void *data)
{
    const TopoNode *nodes = data;
    const TopoNode *left = &nodes[((const PortRef *)a)->node];
    const TopoNode *right = &nodes[((const PortRef *)b)->node];
    int order = compare_names(left->description, right->description);
    return order ? order : (left->guid > right->guid) - (left->guid < right->guid);
}

static Host *ordered_hosts(const RouteMap *map, uint32_t *count)
{
    g_autoptr(GArray) ports = topology_hosts(map->topology);
    g_array_sort_with_data(ports, compare_hosts, map->topology->nodes);
    Host *hosts = g_new(Host, ports->len);
    for (unsigned i = 0; i < ports->len; i++) {
        PortRef port = g_array_index(ports, PortRef, i);
        const TopoPort *own = topology_port(map->topology, port);
        hosts[i] = (Host){port, own->peer, route_map_home(map, port), own->lid};
    }
    *count = ports->len;
    return hosts;
}

/* Moves a flow on by one switch, and returns whether it goes further. To find a forwarding loop
 * early, it looks out for where it was at the last power of two (Brent's method). */
static bool advance(Traffic *traffic, Traveller *traveller, uint8_t out, uint32_t round)
{
    const Hop *hop = &traffic->map->hops[traveller->at];
    if (out > hop->port_count || traveller->at == traveller->landmark ||
        round == traffic->map->switch_count)
        return false;
    if (!(round & (round - 1)))
        traveller->landmark = traveller->at;
    traveller->at = traffic->map->channels[hop->first_channel + out].next;
    if (traveller->at == TOPO_NONE) {
        traffic->delivered[traveller->flow] =
            port_ref_equal((PortRef){hop->node, out}, traveller->to->peer);
        return false;
    }
    traffic->steps[traffic->step_count++] = (Step){traveller->flow, hop->first_channel + out};
    return true;
}

/* Traces the flows of the hosts from `first`, and returns their number. They travel abreast, so
 * that their waits for table entries that are not in the cache overlap. */
static uint32_t trace_batch(Traffic *traffic, uint32_t first)
{
    Traveller travellers[BATCH];
    uint32_t count = MIN(BATCH, traffic->host_count - first), moving = 0;
    for (uint32_t flow = 0; flow < count; flow++) {
        const Host *from = &traffic->hosts[first + flow];
        const Host *to = &traffic->hosts[traffic->partners[first + flow]];
        traffic->delivered[flow] = port_ref_equal(from->peer, to->port);
        if (from != to && from->home != TOPO_NONE)
            travellers[moving++] = (Traveller){flow, from->home, TOPO_NONE, to};
    }
    traffic->step_count = 0;
    for (uint32_t round = 0; moving; round++) {
        uint8_t outs[BATCH];
        for (uint32_t i = 0; i < moving; i++)
            outs[i] = hop_entry(traffic->map, &traffic->map->hops[travellers[i].at],
                                travellers[i].to->lid);
        uint32_t still = 0;
        for (uint32_t i = 0; i < moving; i++)
            if (advance(traffic, &travellers[i], outs[i], round))
                travellers[still++] = travellers[i];
        moving = still;
    }
    traffic->steps_taken += traffic->step_count;
    return count;
}

/* Counts the delivered flows on each channel. */
static void load_channels(Traffic *traffic)
{
    uint32_t *flows = memset(traffic->flows, 0, (traffic->map->channel_count + 1) * sizeof *flows);
    uint32_t busiest = 0, most = 0;
    for (uint32_t first = 0; first < traffic->host_count; first += BATCH) {
        trace_batch(traffic, first);
        for (const Step *step = traffic->steps; step < traffic->steps + traffic->step_count; step++)
            if (traffic->delivered[step->flow] && ++flows[step->channel] > most)
                most = flows[busiest = step->channel];
    }
    traffic->busiest = busiest;
}

/* Moves a random choice of `chosen` numbers to the front. */
static void shuffle(uint32_t *numbers, uint32_t count, uint32_t chosen, Random *random)
{
    for (uint32_t i = 0; i < chosen; i++) {
        uint32_t other = i + random_below(random, count - i), number = numbers[other];
        numbers[other] = numbers[i];
        numbers[i] = number;
    }
}

static uint32_t *counting_from(uint32_t first, uint32_t count)
{
    uint32_t *numbers = g_new0(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        numbers[i] = first + i;
    return numbers;
}

static void trace_trial(void *context, unsigned member)
{
    const Trials *trials = context;
    trials->members[member]->steps_taken = 0;
    if (member < trials->busy)
        trials->trace(trials->members[member]);
}

static void tally_shift(const Traffic *traffic, uint32_t by, RouteCongestion *congestion)
{
    if (traffic->flows[traffic->busiest] <= congestion->worst_flows)
        return;
    congestion->worst_flows = traffic->flows[traffic->busiest];
    congestion->worst_by = by;
    congestion->worst_port = traffic->map->channels[traffic->busiest].port;
}

static void try_shifts(Trials *trials, Random random, RouteCongestion *congestion)
{
    uint32_t hosts = congestion->hosts, wanted = MIN(hosts - 1, SHIFT_FLOWS / hosts);
    g_autofree uint32_t *shifts = counting_from(1, hosts - 1);
    shuffle(shifts, hosts - 1, wanted, &random);
    trials->trace = load_channels;
    for (uint64_t steps = 0; congestion->shifts_tried < wanted && steps < MOST_STEPS;) {
        const uint32_t *by = &shifts[congestion->shifts_tried];
        trials->busy = MIN(trials->size, wanted - congestion->shifts_tried);
        for (unsigned member = 0; member < trials->busy; member++)
            for (uint32_t i = 0; i < hosts; i++)
                trials->members[member]->partners[i] = (i + by[member]) % hosts;
        crew_run(trials->crew, trace_trial, trials);
        for (unsigned member = 0; member < trials->busy && steps < MOST_STEPS; member++) {
            tally_shift(trials->members[member], by[member], congestion);
            steps += trials->members[member]->steps_taken;
            congestion->shifts_tried++;
        }
    }
}

static void sum_shares(Traffic *traffic)
{
    load_channels(traffic);
    double shares = 0;
    for (uint32_t first = 0; first < traffic->host_count; first += BATCH) {
        uint32_t count = trace_batch(traffic, first), sharers[BATCH] = {0};
        for (const Step *step = traffic->steps; step < traffic->steps + traffic->step_count; step++)
            sharers[step->flow] = MAX(sharers[step->flow], traffic->flows[step->channel]);
        for (uint32_t flow = 0; flow < count; flow++)
            shares += traffic->delivered[flow] ? 1.0 / MAX(sharers[flow], 1) : 0;
    }
    traffic->shares = shares;
}

static void try_pairings(Trials *trials, Random random, RouteCongestion *congestion)
{
    uint32_t count = congestion->hosts, paired = count & ~1U;
    uint32_t wanted = MIN(PAIRING_FLOWS / count, MOST_PAIRINGS);
    g_autofree uint32_t *order = counting_from(0, count);
    double shares = 0;
    trials->trace = sum_shares;
    for (uint64_t steps = 0; congestion->pairings < wanted && steps < MOST_STEPS;) {
        trials->busy = MIN(trials->size, wanted - congestion->pairings);
        for (unsigned member = 0; member < trials->busy; member++) {
            shuffle(order, count, paired, &random);
            for (uint32_t i = 0; i < count; i++)
                trials->members[member]->partners[order[i]] = order[i < paired ? i ^ 1 : i];
        }
        crew_run(trials->crew, trace_trial, trials);
        for (unsigned member = 0; member < trials->busy && steps < MOST_STEPS; member++) {
            shares += trials->members[member]->shares;
            steps += trials->members[member]->steps_taken;
            congestion->pairings++;
        }
    }
    congestion->bisection = shares / congestion->pairings / paired;
}

static Traffic *traffic_new(const RouteMap *map, const Host *hosts, uint32_t host_count)
{
    Traffic *traffic = g_new(Traffic, 1);
    /* One spare, so that a fabric without switches has arrays too. */
    *traffic = (Traffic){map,
                         hosts,
                         host_count,
                         g_new0(uint32_t, host_count),
                         g_new0(uint32_t, map->channel_count + 1),
                         .steps = g_new0(Step, (size_t)BATCH * map->switch_count + 1)};
    return traffic;
}

static void traffic_free(void *data)
{
    Traffic *traffic = data;
    g_free(traffic->partners);
    g_free(traffic->flows);
    g_free(traffic->steps);
    g_free(traffic);
}

RouteCongestion routes_congestion(const Routes *routes, const Topology *topology, uint64_t seed,
                                  unsigned threads)
{
    g_autoptr(RouteMap) map = route_map_new(routes, topology);
    RouteCongestion congestion = {0};
    g_autofree Host *hosts = ordered_hosts(map, &congestion.hosts);
    if (congestion.hosts < 2)
        return congestion;
    g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func(traffic_free);
    for (unsigned i = 0; i < threads; i++)
        g_ptr_array_add(members, traffic_new(map, hosts, congestion.hosts));
    g_autoptr(Crew) crew = crew_new(threads);
    Trials trials = {crew, (Traffic **)members->pdata, .size = threads};
    try_shifts(&trials, random_stream(seed, SHIFT_STREAM), &congestion);
    try_pairings(&trials, random_stream(seed, PAIRING_STREAM), &congestion);
    return congestion;
}
