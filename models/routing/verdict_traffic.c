#include "models/routing/verdict_traffic.h"

#include <string.h>

#include "models/routing/verdict_map.h"
#include "models/topology/hostlist.h"
#include "models/topology/names.h"
#include "sim/random.h"

/* Flows to spend on each estimate. The first covers every shift of 1,024 hosts. */
enum { SHIFT_FLOWS = 1 << 20, PAIRING_FLOWS = 1 << 18, MOST_PAIRINGS = 2000 };
enum { SHIFT_STREAM, PAIRING_STREAM };

typedef struct {
    PortRef port;
    uint32_t home;
    uint16_t lid;
} Host;

typedef struct {
    const RouteMap *map;
    Host *hosts;
    uint32_t host_count;
    uint32_t *flows; /* by channel */
    uint32_t *path;  /* the channels between switches of the flow that was traced last */
} Traffic;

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
        hosts[i] = (Host){port, route_map_home(map, port), topology_port(map->topology, port)->lid};
    }
    *count = ports->len;
    return hosts;
}

/* Returns the length of the path, or -1 if the flow is not delivered. */
static int trace(Traffic *traffic, const Host *from, const Host *to)
{
    const RouteMap *map = traffic->map;
    PortRef last = from->port;
    uint32_t length = 0, landmark = TOPO_NONE;
    for (uint32_t at = from->home; at != TOPO_NONE;) {
        const Hop *hop = &map->hops[at];
        last = (PortRef){hop->node, hop_entry(map, hop, to->lid)};
        if (last.port > hop->port_count || at == landmark || length == map->switch_count)
            return -1;
        if (!(length & (length - 1))) /* Brent's way to leave a loop early */
            landmark = at;
        traffic->path[length] = hop->first_channel + last.port;
        at = map->channels[traffic->path[length]].next;
        length += at != TOPO_NONE;
    }
    return port_ref_equal(topology_port(map->topology, last)->peer, to->port) ? (int)length : -1;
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
    memset(traffic->flows, 0, traffic->map->channel_count * sizeof *traffic->flows);
    for (uint32_t i = 0; i < traffic->host_count; i++) {
        const Host *to = &traffic->hosts[(i + by) % traffic->host_count];
        for (int step = trace(traffic, &traffic->hosts[i], to); step-- > 0;) {
            uint32_t flows = ++traffic->flows[traffic->path[step]];
            if (flows <= congestion->worst_flows)
                continue;
            congestion->worst_flows = flows;
            congestion->worst_by = by;
            congestion->worst_port = traffic->map->channels[traffic->path[step]].port;
        }
    }
}

static void try_shifts(Traffic *traffic, Random random, Congestion *congestion)
{
    uint32_t count = traffic->host_count - 1;
    g_autofree uint32_t *shifts = counting_from(1, count);
    congestion->shifts_tried = MIN(count, SHIFT_FLOWS / traffic->host_count);
    if (congestion->shifts_tried < count)
        shuffle(shifts, count, congestion->shifts_tried, &random);
    for (uint32_t i = 0; i < congestion->shifts_tried; i++)
        try_shift(traffic, shifts[i], congestion);
}

/* Neighbours in `order` send to each other. Returns the sum of their shares. */
static double try_pairing(Traffic *traffic, const uint32_t *order, uint32_t paired)
{
    const Host *hosts = traffic->hosts;
    memset(traffic->flows, 0, traffic->map->channel_count * sizeof *traffic->flows);
    for (uint32_t i = 0; i < paired; i++)
        for (int step = trace(traffic, &hosts[order[i]], &hosts[order[i ^ 1]]); step-- > 0;)
            traffic->flows[traffic->path[step]]++;
    double shares = 0;
    for (uint32_t i = 0; i < paired; i++) {
        int length = trace(traffic, &hosts[order[i]], &hosts[order[i ^ 1]]);
        uint32_t sharers = 1;
        for (int step = 0; step < length; step++)
            sharers = MAX(sharers, traffic->flows[traffic->path[step]]);
        shares += length < 0 ? 0 : 1.0 / sharers;
    }
    return shares;
}

static void try_pairings(Traffic *traffic, Random random, Congestion *congestion)
{
    uint32_t paired = traffic->host_count & ~1U;
    g_autofree uint32_t *order = counting_from(0, traffic->host_count);
    congestion->pairings = MIN(PAIRING_FLOWS / traffic->host_count, MOST_PAIRINGS);
    double shares = 0;
    for (uint32_t i = 0; i < congestion->pairings; i++) {
        shuffle(order, traffic->host_count, paired, &random);
        shares += try_pairing(traffic, order, paired);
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
    g_autofree uint32_t *path = g_new0(uint32_t, map->switch_count + 1);
    Traffic traffic = {map, hosts, congestion.hosts, flows, path};
    try_shifts(&traffic, random_stream(seed, SHIFT_STREAM), &congestion);
    try_pairings(&traffic, random_stream(seed, PAIRING_STREAM), &congestion);
    return congestion;
}
