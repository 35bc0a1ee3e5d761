#include "models/routing/verdict_traffic.h"

#include <string.h>

#include "models/routing/verdict_map.h"
#include "models/topology/hostlist.h"
#include "models/topology/names.h"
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

typedef struct {
    const RouteMap *map;
    const Host *hosts;
    uint32_t host_count;
    uint32_t *partners; /* by host: the one that it sends to; itself if it rests */
    uint32_t *flows;    /* by channel */
    uint64_t steps_taken;
    /* Of the batch that was traced last, whose flows count from 0: */
    Step *steps;
    uint32_t step_count;
    bool delivered[BATCH];
} Traffic;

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

/* Counts the delivered flows on each channel, and returns the first channel with the most. */
static uint32_t load_channels(Traffic *traffic)
{
    uint32_t *flows = memset(traffic->flows, 0, (traffic->map->channel_count + 1) * sizeof *flows);
    uint32_t busiest = 0, most = 0;
    for (uint32_t first = 0; first < traffic->host_count; first += BATCH) {
        trace_batch(traffic, first);
        for (const Step *step = traffic->steps; step < traffic->steps + traffic->step_count; step++)
            if (traffic->delivered[step->flow] && ++flows[step->channel] > most)
                most = flows[busiest = step->channel];
    }
    return busiest;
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

static void try_shift(Traffic *traffic, uint32_t by, Congestion *congestion)
{
    for (uint32_t i = 0; i < traffic->host_count; i++)
        traffic->partners[i] = (i + by) % traffic->host_count;
    uint32_t busiest = load_channels(traffic);
    if (traffic->flows[busiest] <= congestion->worst_flows)
        return;
    congestion->worst_flows = traffic->flows[busiest];
    congestion->worst_by = by;
    congestion->worst_port = traffic->map->channels[busiest].port;
}

static void try_shifts(Traffic *traffic, Random random, Congestion *congestion)
{
    uint32_t count = traffic->host_count - 1,
             wanted = MIN(count, SHIFT_FLOWS / traffic->host_count);
    g_autofree uint32_t *shifts = counting_from(1, count);
    shuffle(shifts, count, wanted, &random);
    for (traffic->steps_taken = 0;
         congestion->shifts_tried < wanted && traffic->steps_taken < MOST_STEPS;)
        try_shift(traffic, shifts[congestion->shifts_tried++], congestion);
}

static double sum_of_shares(Traffic *traffic)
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
    return shares;
}

static void try_pairings(Traffic *traffic, Random random, Congestion *congestion)
{
    uint32_t count = traffic->host_count, paired = count & ~1U;
    uint32_t wanted = MIN(PAIRING_FLOWS / count, MOST_PAIRINGS);
    g_autofree uint32_t *order = counting_from(0, count);
    double shares = 0;
    for (traffic->steps_taken = 0;
         congestion->pairings < wanted && traffic->steps_taken < MOST_STEPS;
         congestion->pairings++) {
        shuffle(order, count, paired, &random);
        for (uint32_t i = 0; i < count; i++)
            traffic->partners[order[i]] = order[i < paired ? i ^ 1 : i];
        shares += sum_of_shares(traffic);
    }
    congestion->bisection = shares / congestion->pairings / paired;
}

Congestion routes_congestion(const Routes *routes, const Topology *topology, uint64_t seed)
{
    g_autoptr(RouteMap) map = route_map_new(routes, topology);
    Congestion congestion = {0};
    g_autofree Host *hosts = ordered_hosts(map, &congestion.hosts);
    if (congestion.hosts < 2)
        return congestion;
    /* One spare, so that a fabric without switches has arrays too. */
    g_autofree uint32_t *flows = g_new(uint32_t, map->channel_count + 1);
    g_autofree Step *steps = g_new0(Step, (size_t)BATCH * map->switch_count + 1);
    g_autofree uint32_t *partners = g_new0(uint32_t, congestion.hosts);
    Traffic traffic = {map, hosts, congestion.hosts, partners, flows, .steps = steps};
    try_shifts(&traffic, random_stream(seed, SHIFT_STREAM), &congestion);
    try_pairings(&traffic, random_stream(seed, PAIRING_STREAM), &congestion);
    return congestion;
}
