#include "tools/explain/congestion_period.h"

#include "tools/explain/port_index.h"

/* Shares of the time for which a port had traffic */
#define FULL_SHARE 0.9
#define FULL_SHARE_WITH_FIFO 0.58 /* where head-of-line blocking saturates a switch */
#define WAITING_SHARE 0.05

enum { STREAMS_PER_HOP_OF_COST = 8 }; /* a look at an idle stream is that much cheaper */

/* One direction of a connection. */
typedef struct {
    const Endpoint *sender, *receiver;
    uint64_t bytes; /* delivered by the last reading */
} Stream;

typedef struct {
    uint64_t words, packets, received;
    SimTime wait;
    uint16_t queued_vls, starved_vls, unread_vls; /* at that instant */
} Reading;

/* A port that some active stream crosses. */
typedef struct {
    const Port *port, *first_feeder;
    const Host *host; /* at its far end, if that is not ideal */
    SimTime from, to;
    bool feeds_slow_host;
    bool merges, is_slower; /* than a port that feeds it */
    uint16_t used_vls;
    uint16_t held_vls;             /* waited for credits */
    uint16_t backed_vls;           /* had more to send than the full port could */
    uint16_t root_vls;             /* of those, the ones that held up a lane upstream */
    uint32_t onward[MAX_DATA_VLS]; /* for a held VL: the step at which its packets wait, or 0 */
    Root *root;
} Load;

typedef struct {
    uint32_t load;
    uint8_t vl;
} Step;

typedef struct {
    Activity activity;
    uint32_t first_step, step_count;
} Passage;

typedef struct {
    Reading last;
    uint32_t load; /* from 1; 0 between readings */
} PortMemory;

struct Period {
    const Network *network;
    GArray *streams, *loads, *steps, *passages;
    PortMemory *ports;
};

static void add_stream(Period *period, const Endpoint *sender, const Endpoint *receiver)
{
    g_array_append_vals(period->streams, &(Stream){sender, receiver, 0}, 1);
}

static void add_flow(Period *period, const Flow *flow)
{
    for (uint32_t i = 0; i < flow->connection_count && !flow->listeners; i++) {
        const Connection *connection = &flow->connections[i];
        bool reads = !flow->traffic->kind && op_fetches(flow->traffic->op);
        if (!reads)
            add_stream(period, &connection->near, &connection->far);
        if (reads || flow->is_two_way)
            add_stream(period, &connection->far, &connection->near);
    }
}

Period *period_new(const Network *network, const Workload *workload)
{
    Period *period = g_new(Period, 1);
    *period = (Period){
        .network = network,
        .streams = g_array_new(FALSE, FALSE, sizeof(Stream)),
        .loads = g_array_new(FALSE, FALSE, sizeof(Load)),
        .steps = g_array_new(FALSE, FALSE, sizeof(Step)),
        .passages = g_array_new(FALSE, FALSE, sizeof(Passage)),
        .ports = g_new0(PortMemory, port_index_count(network)),
    };
    for (const Job *job = workload->jobs; job < workload->jobs + workload->job_count; job++)
        for (uint32_t i = 0; i < job->flow_count; i++)
            add_flow(period, &job->flows[i]);
    return period;
}

void period_free(Period *period)
{
    g_array_unref(period->streams);
    g_array_unref(period->loads);
    g_array_unref(period->steps);
    g_array_unref(period->passages);
    g_free(period->ports);
    g_free(period);
}

static PortMemory *memory_of(const Period *period, const Port *port)
{
    return &period->ports[port_index(period->network, port)];
}

static Step step_at(const Period *period, uint32_t index)
{
    return g_array_index(period->steps, Step, index);
}

static Load *load_at(const Period *period, Step step)
{
    return &g_array_index(period->loads, Load, step.load);
}

/* A hop that is a sample carries too little of the stream to be blamed on it. Where such hops end,
 * the stream comes in by several ports. */
static Step cross(Period *period, Hop hop, Hop before, const Activity *activity)
{
    const Port *feeder = before.port;
    PortMemory *memory = memory_of(period, hop.port);
    if (!memory->load) {
        g_array_append_vals(period->loads, &(Load){hop.port, feeder, .from = SIM_NEVER}, 1);
        memory->load = period->loads->len;
    }
    Step step = {memory->load - 1, hop.vl};
    Load *load = load_at(period, step);
    load->from = MIN(load->from, activity->from);
    load->to = MAX(load->to, activity->to);
    load->used_vls |= 1U << hop.vl;
    if (hop.is_sample)
        return step;
    load->merges |= feeder != load->first_feeder || before.is_sample;
    load->is_slower |= feeder && feeder->rate_rank > hop.port->rate_rank;
    return step;
}

static void lay_path(Period *period, Stream *stream, SimTime since, SimTime now)
{
    const Flow *flow = stream->sender->flow; /* NULL unless it has connected */
    if (!flow || flow->fault)
        return;
    const Responder *responder = &stream->receiver->qp.responder;
    SimTime to = qp_has_work(&stream->sender->qp) ? now : responder->last_delivery;
    if (to < since)
        return;
    Activity activity = {stream->sender, stream->receiver, MAX(since, flow->start), to,
                         responder->bytes - stream->bytes};
    stream->bytes = responder->bytes;
    Hop hops[MOST_HOPS];
    Step steps[MOST_HOPS];
    unsigned count = flow_path(period->network, &stream->sender->qp, hops);
    for (unsigned i = 0; i < count; i++)
        steps[i] = cross(period, hops[i], i ? hops[i - 1] : (Hop){0}, &activity);
    const QueuePair *receiver = &stream->receiver->qp;
    if (receiver->host && count &&
        network_peer(period->network, hops[count - 1].port) == receiver->port)
        load_at(period, steps[count - 1])->host = receiver->host;
    g_array_append_vals(period->passages, &(Passage){activity, period->steps->len, count}, 1);
    g_array_append_vals(period->steps, steps, count);
}

/* The counters leave out CRCs, delimiters, padding and the credits for what was received. Each
 * packet sent or received is taken to add one slot for those. */
static double busy_time(const Port *port, const Reading *last, const Reading *now)
{
    double slots = 4.0 * (double)(now->words - last->words) / port->slot_bytes +
                   (double)(now->packets - last->packets + now->received - last->received);
    return slots * (double)port->slot_cost / (double)((FineTime)1 << FINE_TIME_BITS);
}

/* PortXmitWait knows no VLs, and stands still while any VL sends. Where several are in use, the
 * state of their credits at the two readings speaks instead. */
static void judge(const Period *period, Load *load, SimTime now)
{
    const Port *port = load->port;
    PortMemory *memory = memory_of(period, port);
    Reading last = memory->last;
    unsigned queued_vls = port_waiting_data_vls(port);
    Reading reading = {port->xmit_words,
                       port->xmit_packets,
                       port->rcv_packets,
                       port_wait_time(port, now),
                       queued_vls,
                       queued_vls & ~port->ready_vls,
                       load->host ? host_backlogged_vls(load->host, now) : 0};
    *memory = (PortMemory){reading, 0};

    double span = (double)(load->to - load->from);
    bool waited = (double)(reading.wait - last.wait) > WAITING_SHARE * span;
    if (load->used_vls & (load->used_vls - 1))
        load->held_vls = reading.starved_vls | last.starved_vls;
    else if (waited || reading.starved_vls)
        load->held_vls = load->used_vls;

    /* The wait for a slow host leads no further, so it stands for a full port. */
    load->backed_vls = load->held_vls & (reading.unread_vls | last.unread_vls);
    load->held_vls &= ~load->backed_vls;
    load->feeds_slow_host = load->backed_vls;
    if (load->feeds_slow_host)
        return;

    bool is_fifo = period->network->nodes[port->node].fifo_inputs;
    if (waited || !(load->merges || load->is_slower) || span <= 0 ||
        busy_time(port, &last, &reading) < (is_fifo ? FULL_SHARE_WITH_FIFO : FULL_SHARE) * span)
        return;
    /* The backlog of a slow port with one FIFO feeder lies at that input. */
    bool queue_shows = load->to == now && !(is_fifo && load->is_slower);
    load->backed_vls = queue_shows ? reading.queued_vls | last.queued_vls : load->used_vls;
}

static bool is_held(const Period *period, Step step)
{
    return load_at(period, step)->held_vls >> step.vl & 1;
}

static bool is_root(const Period *period, Step step)
{
    return load_at(period, step)->root_vls >> step.vl & 1;
}

/* Links each held lane to the next one, if that is held too, or a root. */
static void link_lanes(const Period *period, const Passage *passage)
{
    for (uint32_t i = passage->first_step + 1; i < passage->first_step + passage->step_count; i++) {
        Step before = step_at(period, i - 1), step = step_at(period, i);
        if (!is_held(period, before))
            continue;
        Load *load = load_at(period, step);
        load->root_vls |= load->backed_vls & ~load->held_vls & 1U << step.vl;
        uint32_t *onward = &load_at(period, before)->onward[before.vl];
        if (is_root(period, step) || (!*onward && is_held(period, step)))
            *onward = i;
    }
}

/* NULL if the waits end at no root, or go round in a circle. */
static const Load *root_behind(const Period *period, Step step)
{
    for (int hops = 0; hops < MOST_HOPS && !is_root(period, step); hops++) {
        uint32_t onward = load_at(period, step)->onward[step.vl];
        if (!onward)
            return NULL;
        step = step_at(period, onward);
    }
    return is_root(period, step) ? load_at(period, step) : NULL;
}

/* Behind a queue that no longer grows, a full port gets each credit just in time. It looks starved,
 * but no root holds it. Returns whether there was any such. */
static bool clear_unheld_lanes(const Period *period)
{
    bool any = false;
    for (uint32_t i = 0; i < period->loads->len; i++) {
        Load *load = &g_array_index(period->loads, Load, i);
        for (unsigned vls = load->backed_vls & load->held_vls; vls; vls &= vls - 1) {
            Step step = {i, __builtin_ctz(vls)};
            if (!root_behind(period, step)) {
                load->held_vls &= ~(1U << step.vl);
                any = true;
            }
        }
    }
    return any;
}

static void grow_trees(const Period *period)
{
    for (unsigned i = 0; i < period->passages->len; i++)
        link_lanes(period, &g_array_index(period->passages, Passage, i));
}

static bool is_among(const Load *load, const Load *const *loads, unsigned count)
{
    while (count && loads[count - 1] != load)
        count--;
    return count > 0;
}

/* A stream causes each root that it crosses. It is the victim of another only where it is held for
 * no root of its own. */
static void assign_roles(const Period *period, const Passage *passage, CongestionTally *tally)
{
    const Load *met[2 * MOST_HOPS];
    unsigned met_count = 0;
    for (uint32_t i = 0; i < passage->step_count; i++) {
        const Load *load = load_at(period, step_at(period, passage->first_step + i));
        if (load->root) {
            met[met_count++] = load;
            tally_cause(tally, load->root, &passage->activity);
        }
    }
    bool by_own_root = false;
    for (uint32_t i = passage->step_count; i-- > 0;) {
        Step step = step_at(period, passage->first_step + i);
        if (!is_held(period, step)) {
            by_own_root = is_root(period, step);
            continue;
        }
        const Load *root = by_own_root ? NULL : root_behind(period, step);
        if (root && !is_among(root, met, met_count) && root->from < passage->activity.to &&
            passage->activity.from < root->to) {
            met[met_count++] = root;
            tally_victim(tally, root->root, &passage->activity,
                         (Hop){.port = load_at(period, step)->port, .vl = step.vl});
        }
    }
}

uint64_t period_close(Period *period, SimTime since, SimTime now, CongestionTally *tally)
{
    g_array_set_size(period->loads, 0);
    g_array_set_size(period->steps, 0);
    g_array_set_size(period->passages, 0);
    for (unsigned i = 0; i < period->streams->len; i++)
        lay_path(period, &g_array_index(period->streams, Stream, i), since, now);
    Load *loads = (Load *)period->loads->data;
    const Passage *passages = (Passage *)period->passages->data;
    for (unsigned i = 0; i < period->loads->len; i++)
        judge(period, &loads[i], now);
    grow_trees(period);
    if (clear_unheld_lanes(period))
        grow_trees(period);
    for (unsigned i = 0; i < period->loads->len; i++) {
        Load *load = &loads[i];
        if (!load->root_vls)
            continue;
        load->root =
            tally_root(tally, load->port, load->root_vls, load->is_slower, load->from, load->to);
        load->root->feeds_slow_host |= load->feeds_slow_host;
    }
    for (unsigned i = 0; i < period->passages->len; i++)
        assign_roles(period, &passages[i], tally);
    return period->steps->len + period->streams->len / STREAMS_PER_HOP_OF_COST;
}
