#include "models/routing/verdict.h"

/* A route's fate is its length in cables, or one of these. */
enum { UNKNOWN = 0, UNREACHABLE = -1, MISDELIVERED = -2 };

enum { PORT_WORDS = (UINT8_MAX + 1) / 64 };

/* The sending side of a switch's port. */
typedef struct {
    PortRef port;
    uint32_t next; /* the switch at the far end, or TOPO_NONE */
    uint64_t load;
} Channel;

typedef struct {
    uint64_t words[PORT_WORDS];
} PortSet;

typedef struct {
    const uint8_t *table;
    uint32_t first_channel; /* that of port 0 */
    uint32_t sources;       /* adapter ports cabled to it */
    uint8_t port_count;
    /* For the destination in hand: */
    uint8_t out;
    int32_t fate;
    uint32_t flow;
} Hop;

typedef struct {
    const Topology *topology;
    uint16_t top_lid;
    Verdict *verdict;
    uint64_t total_hops;
    Hop *hops; /* by switch */
    Channel *channels;
    PortSet *waits_for; /* by channel: ports of the next switch */
    uint32_t switch_count, channel_count;
    uint32_t *trail;  /* the switches of one walk */
    uint32_t *relays; /* those that deliver through another, each after its next hop */
    uint32_t relay_count;
    uint32_t switchless; /* adapter ports that are cabled to no switch */
} Judge;

static bool is_kind(const Topology *topology, const TopoPort *port, NodeKind kind)
{
    return port_is_cabled(port) && topology->nodes[port->peer.node].kind == kind;
}

static void add_switch(Judge *judge, const Routes *routes, uint32_t node, const uint32_t *numbers)
{
    const Topology *topology = judge->topology;
    Hop *hop = &judge->hops[numbers[node]];
    *hop = (Hop){
        .table = routes->tables[node],
        .first_channel = judge->channel_count,
        .port_count = topology->nodes[node].port_count,
    };
    for (unsigned number = 0; number <= hop->port_count; number++) {
        const TopoPort *port = &topology->nodes[node].ports[number];
        hop->sources += is_kind(topology, port, NODE_CA);
        judge->channels[judge->channel_count++] = (Channel){
            .port = {node, number},
            .next = is_kind(topology, port, NODE_SWITCH) ? numbers[port->peer.node] : TOPO_NONE,
        };
    }
}

static Judge judge_new(const Routes *routes, const Topology *topology)
{
    Judge judge = {.topology = topology, .top_lid = routes->top_lid};
    g_autofree uint32_t *numbers = g_new0(uint32_t, topology->node_count);
    size_t channels = 0;
    for (uint32_t i = 0; i < topology->node_count; i++) {
        const TopoNode *node = &topology->nodes[i];
        if (node->kind == NODE_SWITCH) {
            numbers[i] = judge.switch_count++;
            channels += node->port_count + 1;
        }
        for (unsigned port = 1; node->kind == NODE_CA && port <= node->port_count; port++)
            judge.switchless += port_is_cabled(&node->ports[port]) &&
                                !is_kind(topology, &node->ports[port], NODE_SWITCH);
    }
    judge.verdict = g_new0(Verdict, 1);
    judge.hops = g_new0(Hop, judge.switch_count);
    judge.channels = g_new0(Channel, channels);
    judge.waits_for = g_new0(PortSet, channels);
    judge.trail = g_new(uint32_t, judge.switch_count);
    judge.relays = g_new(uint32_t, judge.switch_count);
    for (uint32_t node = 0; node < topology->node_count; node++)
        if (topology->nodes[node].kind == NODE_SWITCH)
            add_switch(&judge, routes, node, numbers);
    return judge;
}

static void judge_clear(Judge *judge)
{
    g_free(judge->hops);
    g_free(judge->channels);
    g_free(judge->waits_for);
    g_free(judge->trail);
    g_free(judge->relays);
}

static void count_pairs(Judge *judge, int32_t fate, uint64_t pairs)
{
    Verdict *verdict = judge->verdict;
    verdict->pairs += pairs;
    if (fate == UNREACHABLE) {
        verdict->unreachable += pairs;
    } else if (fate == MISDELIVERED) {
        verdict->misdelivered += pairs;
    } else if (pairs) {
        judge->total_hops += pairs * fate;
        verdict->max_hops = MAX(verdict->max_hops, (uint32_t)fate);
    }
}

/* The fate of a packet that leaves by a port that leads to no switch. */
static int32_t last_hop_fate(const Topology *topology, PortRef out, PortRef target)
{
    const TopoPort *port = topology_port(topology, out);
    if (!port_is_cabled(port))
        return out.port ? UNREACHABLE : MISDELIVERED;
    return port_ref_equal(port->peer, target) ? 1 : MISDELIVERED;
}

/* Follows the tables until it meets a switch whose fate is known, and settles those on the way. */
static void walk(Judge *judge, uint32_t at, PortRef target)
{
    uint32_t length = 0;
    while (judge->hops[at].fate == UNKNOWN) {
        Hop *hop = &judge->hops[at];
        hop->fate = UNREACHABLE; /* stands if the walk stops here, or comes back */
        if (hop->out > hop->port_count)
            break;
        const Channel *channel = &judge->channels[hop->first_channel + hop->out];
        if (channel->next == TOPO_NONE) {
            hop->fate = last_hop_fate(judge->topology, channel->port, target);
            break;
        }
        judge->trail[length++] = at;
        at = channel->next;
    }
    int32_t fate = judge->hops[at].fate;
    while (length--) {
        if (fate > 0) {
            fate++;
            judge->relays[judge->relay_count++] = judge->trail[length];
        }
        judge->hops[judge->trail[length]].fate = fate;
    }
}

static void add_loads_and_waits(Judge *judge)
{
    while (judge->relay_count) {
        const Hop *hop = &judge->hops[judge->relays[--judge->relay_count]];
        uint32_t channel = hop->first_channel + hop->out;
        Hop *next = &judge->hops[judge->channels[channel].next];
        judge->channels[channel].load += hop->flow;
        next->flow += hop->flow;
        if (next->fate > 1)
            judge->waits_for[channel].words[next->out / 64] |= UINT64_C(1) << next->out % 64;
    }
}

static void judge_destination(Judge *judge, PortRef target)
{
    const Topology *topology = judge->topology;
    const TopoPort *port = topology_port(topology, target);
    bool has_entry = port->lid && port->lid <= judge->top_lid;
    for (uint32_t at = 0; at < judge->switch_count; at++) {
        Hop *hop = &judge->hops[at];
        hop->out = has_entry ? hop->table[port->lid] : NO_ROUTE;
        hop->fate = UNKNOWN;
        hop->flow = hop->sources;
    }
    for (uint32_t at = 0; at < judge->switch_count; at++) {
        const Hop *hop = &judge->hops[at];
        bool is_home = judge->channels[hop->first_channel].port.node == port->peer.node;
        if (hop->sources == is_home)
            continue;
        walk(judge, at, target);
        count_pairs(judge, hop->fate > 0 ? hop->fate + 1 : hop->fate, hop->sources - is_home);
    }
    add_loads_and_waits(judge);

    /* A port that is cabled to no switch delivers everything to its peer. */
    uint32_t direct = is_kind(topology, port, NODE_CA);
    uint32_t itself = !is_kind(topology, port, NODE_SWITCH);
    count_pairs(judge, 1, direct);
    count_pairs(judge, MISDELIVERED, judge->switchless - direct - itself);
}

/* Removes one of the channels that `channel` waits for, and returns it or TOPO_NONE. */
static uint32_t take_wait(Judge *judge, uint32_t channel)
{
    uint64_t *words = judge->waits_for[channel].words;
    for (unsigned word = 0; word < PORT_WORDS; word++) {
        if (!words[word])
            continue;
        unsigned port = 64 * word + __builtin_ctzll(words[word]);
        words[word] &= words[word] - 1;
        return judge->hops[judge->channels[channel].next].first_channel + port;
    }
    return TOPO_NONE;
}

/* Depth first. It uses up the waits, so a channel that was left behind is a dead end. */
static GArray *find_credit_loop(Judge *judge)
{
    GArray *loop = g_array_new(false, false, sizeof(PortRef));
    g_autofree uint32_t *stack = g_new(uint32_t, judge->channel_count);
    g_autofree uint32_t *depths = g_new0(uint32_t, judge->channel_count); /* 0: not on the stack */
    for (uint32_t start = 0; start < judge->channel_count; start++) {
        stack[0] = start;
        for (uint32_t depth = depths[start] = 1; depth;) {
            uint32_t next = take_wait(judge, stack[depth - 1]);
            if (next == TOPO_NONE) {
                depths[stack[--depth]] = 0;
            } else if (!depths[next]) {
                stack[depth] = next;
                depths[next] = ++depth;
            } else {
                for (uint32_t i = depths[next] - 1; i < depth; i++)
                    g_array_append_val(loop, judge->channels[stack[i]].port);
                return loop;
            }
        }
    }
    return loop;
}

Verdict *routes_judge(const Routes *routes, const Topology *topology)
{
    Judge judge = judge_new(routes, topology);
    for (uint32_t i = 0; i < topology->node_count; i++) {
        const TopoNode *node = &topology->nodes[i];
        for (unsigned port = 1; node->kind == NODE_CA && port <= node->port_count; port++)
            if (port_is_cabled(&node->ports[port]))
                judge_destination(&judge, (PortRef){i, port});
    }
    Verdict *verdict = judge.verdict;
    uint64_t delivered = verdict->pairs - verdict->unreachable - verdict->misdelivered;
    verdict->mean_hops = delivered ? (double)judge.total_hops / (double)delivered : 0;
    for (uint32_t channel = 0; channel < judge.channel_count; channel++)
        verdict->max_link_load = MAX(verdict->max_link_load, judge.channels[channel].load);
    verdict->credit_loop = find_credit_loop(&judge);
    judge_clear(&judge);
    return verdict;
}

void verdict_free(Verdict *verdict)
{
    if (!verdict)
        return;
    g_array_unref(verdict->credit_loop);
    g_free(verdict);
}
