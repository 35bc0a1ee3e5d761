#include "tools/explain/latency.h"

#include "models/link/transmit.h"
#include "models/node/adapter.h"
#include "models/transport/reorder.h"
#include "tools/explain/latency_source.h"
#include "tools/explain/port_index.h"

enum { LEAST_PACKETS_BETWEEN_FORGETTING = 1 << 14 };

/* A message's last packet on its way. If it is sent again, each copy has its own. */
typedef struct Journey Journey;
struct Journey {
    MessageSplit message; /* booked up to `arrival` */
    GArray *waits;
    uint32_t psn, node;     /* where it is, or is heading */
    SimTime arrival, whole; /* when that node can act on its head, and on all of it */
    Journey *later;         /* another copy there */
    bool may_overtake;
};

typedef struct {
    Stopwatch starved[MAX_DATA_VLS]; /* run while a VL's first packet lacks credits */
    SimTime wait;                    /* PortXmitWait, when the last packet left */
} PortClocks;

struct Latency {
    Tap tap;
    const Network *network;
    const Workload *workload;
    const Senders *senders;
    SplitSum *sums;
    PortClocks *ports;
    GHashTable *sources;     /* by QueuePair */
    GHashTable *arriving;    /* by receiving QueuePair: a GQueue of Journey, in order */
    GHashTable *in_switches; /* a set of Journey: the first copy at each switch */
    int64_t until_forgetting;
};

static guint hash_journey(const void *key)
{
    const Journey *journey = key;
    return (g_direct_hash(journey->message.sender) * 31 + journey->node) * 8191 + journey->psn;
}

static gboolean journeys_equal(const void *a, const void *b)
{
    const Journey *left = a, *right = b;
    return left->message.sender == right->message.sender && left->psn == right->psn &&
           left->node == right->node;
}

static void free_journeys(void *first)
{
    for (Journey *journey = first, *later; journey; journey = later) {
        later = journey->later;
        g_array_unref(journey->waits);
        g_free(journey);
    }
}

static PortClocks *clocks_of(const Latency *latency, const Port *port)
{
    return &latency->ports[port_index(latency->network, port)];
}

/* A VL waited for credits while the port stood still, and does while it is passed over for lack of
 * them. */
static void note_starvation(PortClocks *clocks, const Port *port, SimTime now, SimTime start,
                            unsigned sent_vl)
{
    const unsigned data_vls = (1U << MAX_DATA_VLS) - 1, sent = 1U << sent_vl;
    SimTime stalled = port_wait_time(port, now) - clocks->wait;
    clocks->wait += stalled;
    for (unsigned vls = (port->waiting_vls | sent) & data_vls; vls; vls &= vls - 1)
        stopwatch_run(&clocks->starved[__builtin_ctz(vls)], now - stalled, now);
    for (unsigned vls = port->waiting_vls & ~port->ready_vls & ~sent & data_vls; vls;
         vls &= vls - 1)
        stopwatch_run(&clocks->starved[__builtin_ctz(vls)], start, port->free_at);
}

static void note_wait(Journey *journey, const Port *port, SimTime time)
{
    if (time > 0)
        g_array_append_vals(journey->waits, &(Wait){port, time}, 1);
}

static Journey *leave_source(Latency *latency, const Endpoint *sender, const Packet *packet,
                             SimTime start, const Stopwatch *starved)
{
    Source *source = g_hash_table_lookup(latency->sources, &sender->qp);
    if (!source)
        g_hash_table_insert(latency->sources, (QueuePair *)&sender->qp, source = g_new0(Source, 1));
    source_note(source, &sender->qp, packet, start, starved);
    if (!opcode_delivers(packet->opcode))
        return NULL;
    Split split = source_split(source, packet, start);
    Journey *journey = g_new(Journey, 1);
    *journey = (Journey){{split, sender, .posted = packet_posted(packet)},
                         g_array_new(FALSE, FALSE, sizeof(Wait)),
                         .psn = packet->psn,
                         .may_overtake = packet->flags & PACKET_ADAPTIVE};
    note_wait(journey, sender->qp.port, split.parts[PART_ARBITRATION] + split.parts[PART_CREDITS]);
    return journey;
}

static bool has_dropped(const Node *node)
{
    for (unsigned number = 1; number <= node->port_count; number++)
        if (node_port(node, number)->cold->dropped)
            return true;
    return false;
}

/* Copies keep their order, so the one that leaves is the first, unless that was lost. */
static Journey *take_copy(Latency *latency, const Journey *key, SimTime now)
{
    Journey *first;
    if (!g_hash_table_steal_extended(latency->in_switches, key, (void **)&first, NULL))
        return NULL;
    Journey **link = &first;
    if (first->later && has_dropped(&latency->network->nodes[key->node]))
        while ((*link)->later && (*link)->later->arrival <= now)
            link = &(*link)->later;
    Journey *taken = *link;
    *link = g_steal_pointer(&taken->later);
    if (first)
        g_hash_table_add(latency->in_switches, first);
    return taken;
}

static void leave_switch(const Latency *latency, Journey *journey, const Port *port,
                         const Packet *packet, SimTime start, const Stopwatch *starved)
{
    const Port *input = node_port(&latency->network->nodes[port->node], packet->input);
    bool was_stored = port->rate_rank > input->rate_rank && journey->whole <= start;
    SimTime ready = was_stored ? journey->whole : journey->arrival;
    SimTime for_credits = stopwatch_at(starved, start) - stopwatch_at(starved, ready);
    SimTime *parts = journey->message.split.parts;
    parts[PART_SERIALISATION] += ready - journey->arrival;
    parts[PART_CREDITS] += for_credits;
    parts[PART_ARBITRATION] += start - ready - for_credits;
    note_wait(journey, port, start - ready);
}

static GQueue *arrivals_at(const Latency *latency, const QueuePair *qp)
{
    GQueue *arriving = g_hash_table_lookup(latency->arriving, qp);
    if (!arriving)
        g_hash_table_insert(latency->arriving, (QueuePair *)qp, arriving = g_queue_new());
    return arriving;
}

static void free_arrivals(void *arriving)
{
    g_queue_free_full(arriving, free_journeys);
}

static void cross_cable(Latency *latency, Journey *journey, const Port *port, const Packet *packet,
                        SimTime start)
{
    SimTime *parts = journey->message.split.parts;
    parts[PART_FLIGHT] += port->delay;
    parts[PART_SWITCHING] += port->peer_latency;
    journey->node = port->peer_node;
    journey->arrival = start + port->delay + port->peer_latency;
    journey->whole = journey->arrival + port_wire_time(port, packet->length);
    if (!port->peer_cuts_through) {
        parts[PART_SERIALISATION] += journey->whole - journey->arrival;
        journey->arrival = journey->whole;
    }
    const Node *next = &latency->network->nodes[port->peer_node];
    if (next->kind == NODE_CA) {
        g_queue_push_tail(arrivals_at(latency, adapter_queue_pair(next, packet->dest_qp)), journey);
        return;
    }
    Journey *copy = g_hash_table_lookup(latency->in_switches, journey);
    while (copy && copy->later)
        copy = copy->later;
    if (copy)
        copy->later = journey;
    else
        g_hash_table_add(latency->in_switches, journey);
}

static void see_packet(Tap *tap, const Shard *shard, const Port *port, SimTime start,
                       const Packet *packet)
{
    Latency *latency = (Latency *)tap;
    PortClocks *clocks = clocks_of(latency, port);
    latency->until_forgetting--;
    note_starvation(clocks, port, shard->now, start, packet->vl);
    bool at_source = packet->input == 0;
    bool matters = opcode_delivers(packet->opcode) || (at_source && packet->payload);
    const Endpoint *sender = matters ? sender_of(latency->senders, port, packet) : NULL;
    if (!sender || sender->flow->listeners) /* a journey is that of one packet, not of copies */
        return;
    const Stopwatch *starved = &clocks->starved[packet->vl];
    Journey key = {.message.sender = sender, .psn = packet->psn, .node = port->node};
    Journey *journey = at_source ? leave_source(latency, sender, packet, start, starved)
                                 : take_copy(latency, &key, shard->now);
    if (!journey)
        return;
    if (!at_source)
        leave_switch(latency, journey, port, packet, start, starved);
    cross_cable(latency, journey, port, packet, start);
}

/* What reached the queue pair before this message, and is still listed, was lost or a duplicate,
 * unless it came early and waits for a gap to close. */
static void see_delivery(void *context, const Endpoint *receiver, const Delivery *delivery)
{
    Latency *latency = context;
    SimTime now = receiver->qp.shard->now;
    GQueue *arriving = arrivals_at(latency, &receiver->qp);
    for (GList *link = arriving->head, *next; link; link = next) {
        next = link->next;
        Journey *journey = link->data;
        if (journey->whole > delivery->arrived)
            return;
        if (journey->whole == delivery->arrived) {
            journey->message.receiver = receiver;
            journey->message.split.parts[PART_HOST] += now - delivery->arrived;
            journey->message.split.total = now - delivery->posted;
            split_sum_add(&latency->sums[job_of(latency->workload, receiver)], journey->message,
                          journey->waits);
        } else if (journey->may_overtake && delivery->arrived - journey->whole < REORDER_PATIENCE) {
            continue;
        }
        free_journeys(journey);
        g_queue_delete_link(arriving, link);
    }
}

/* Adds its queue pairs' times to the node's. Returns how much is still kept, as do the next two. */
static size_t forget_at_sources(const Latency *latency, const Node *node, GArray *node_times,
                                SimTime now)
{
    size_t kept = 0;
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(SimTime));
    for (unsigned i = 0; i < node->queue_pair_count; i++, kept++) {
        const QueuePair *qp = node->queue_pairs[i];
        Source *source = g_hash_table_lookup(latency->sources, qp);
        source_list_times(source, qp, g_array_set_size(times, 0));
        g_array_sort(times, compare_times);
        g_array_append_vals(node_times, times->data, times->len);
        if (source)
            kept += stopwatch_forget(&source->arbitration, times, now) +
                    stopwatch_forget(&source->credits, times, now);
    }
    return kept;
}

static size_t forget_at_node(const Latency *latency, const Node *node, GArray *times, SimTime now)
{
    size_t kept = forget_at_sources(latency, node, times, now);
    g_array_sort(times, compare_times);
    for (unsigned number = 1; number <= node->port_count; number++, kept++) {
        PortClocks *clocks = clocks_of(latency, node_port(node, number));
        for (unsigned vl = 0; vl < MAX_DATA_VLS; vl++)
            kept += stopwatch_forget(&clocks->starved[vl], times, now);
    }
    return kept + times->len;
}

/* Keeps memory in step with what is on its way, and not with the length of the run. */
static void forget(void *context, SimTime now)
{
    Latency *latency = context;
    if (latency->until_forgetting > 0)
        return;
    const Network *network = latency->network;
    g_autoptr(GPtrArray) times = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (uint32_t id = 0; id < network->node_count; id++)
        g_ptr_array_add(times, g_array_new(FALSE, FALSE, sizeof(SimTime)));
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, latency->in_switches);
    for (void *first; g_hash_table_iter_next(&iterator, &first, NULL);)
        for (const Journey *journey = first; journey; journey = journey->later)
            g_array_append_vals(times->pdata[journey->node],
                                (SimTime[]){journey->arrival, journey->whole}, 2);
    size_t kept = 0;
    for (uint32_t id = 0; id < network->node_count; id++)
        kept += forget_at_node(latency, &network->nodes[id], times->pdata[id], now);
    latency->until_forgetting = LEAST_PACKETS_BETWEEN_FORGETTING + 2 * (int64_t)kept;
}

Latency *latency_start(Network *network, const Workload *workload, Senders *senders)
{
    Latency *latency = g_new(Latency, 1);
    *latency = (Latency){
        .tap.packet = see_packet,
        .network = network,
        .workload = workload,
        .senders = senders,
        .sums = g_new0(SplitSum, workload->job_count),
        .ports = g_new0(PortClocks, port_index_count(network)),
        .sources = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)source_free),
        .arriving = g_hash_table_new_full(NULL, NULL, NULL, free_arrivals),
        .in_switches = g_hash_table_new_full(hash_journey, journeys_equal, free_journeys, NULL),
    };
    for (uint32_t id = 0; id < network->node_count; id++)
        for (unsigned number = 1; number <= network->nodes[id].port_count; number++)
            port_add_tap(node_port(&network->nodes[id], number), &latency->tap);
    senders_listen(senders, see_delivery, latency);
    engine_watch(network->engine, forget, latency);
    return latency;
}

void latency_free(Latency *latency)
{
    if (!latency)
        return;
    for (size_t i = 0; i < port_index_count(latency->network); i++)
        for (unsigned vl = 0; vl < MAX_DATA_VLS; vl++)
            stopwatch_clear(&latency->ports[i].starved[vl]);
    for (unsigned job = 0; job < latency->workload->job_count; job++)
        split_sum_clear(&latency->sums[job]);
    g_hash_table_unref(latency->sources);
    g_hash_table_unref(latency->arriving);
    g_hash_table_unref(latency->in_switches);
    g_free(latency->ports);
    g_free(latency->sums);
    g_free(latency);
}

const SplitSum *latency_sum(const Latency *latency, unsigned job)
{
    return &latency->sums[job];
}
