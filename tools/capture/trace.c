#include "tools/capture/trace.h"

#include "models/link/transmit.h"
#include "models/wire/smp.h"
#include "tools/capture/trace_tracks.h"
#include "tools/explain/port_index.h"

struct Trace {
    Tap tap;
    CaptureFilter filter;
    Tracks *tracks;
    Sorter sorter;
    SimTime *waits; /* each port's PortXmitWait, when its last packet left */
};

static void add(Trace *trace, TraceRecord record)
{
    if (!tracks_are_full(trace->tracks))
        sorter_add(&trace->sorter, &record.stamp);
}

static bool is_tapped(const Trace *trace, const Port *port)
{
    return g_slist_find(port->cold->taps, &trace->tap);
}

/* A wait ends when a packet leaves, so it shows then, as a step in the counter. */
static void see_wait(Trace *trace, const Port *port, SimTime now, unsigned vls)
{
    SimTime *counted = &trace->waits[port_index(trace->filter.fabric->network, port)];
    SimTime length = port_wait_time(port, now) - *counted;
    *counted += length;
    SimTime from = MAX(now - length, filter_opens(&trace->filter));
    SimTime to = MIN(now, filter_closes(&trace->filter));
    /* VL15 needs no credits. It waits only where a link recovers, and is named if alone there. */
    if (vls != 1U << MANAGEMENT_VL)
        vls &= ~(1U << MANAGEMENT_VL);
    vls &= trace->filter.config->vl_mask;
    if (from < to && vls)
        add(trace,
            (TraceRecord){{now, port_ref_of(port), RECORD_WAIT}, from, to, .waiting_vls = vls});
}

static void see_packet(Tap *tap, const Shard *shard, const Port *port, SimTime start,
                       const Packet *packet)
{
    Trace *trace = (Trace *)tap;
    const Endpoint *sender = sender_of(trace->filter.senders, port, packet);
    see_wait(trace, port, shard->now,
             filter_takes_flow(&trace->filter, sender) ? port->waiting_vls | 1U << packet->vl : 0);
    bool shows = filter_takes_packet(&trace->filter, port, start, packet);
    if (packet->vl != MANAGEMENT_VL &&
        (shows || filter_takes(&trace->filter, shard->now, packet->vl))) {
        const Credits *credits = &port->lanes[packet->vl].credits;
        add(trace, (TraceRecord){
                       {shard->now, port_ref_of(port), RECORD_CREDITS_SPENT},
                       .vl = packet->vl,
                       .credits = {credits->fctbs, credits->fccl, credits->mask, .shows = shows}});
    }
    if (!shows)
        return;
    TraceRecord record = {
        {start, port_ref_of(port), RECORD_PACKET},
        start,
        start + port_wire_time(port, packet->length),
        packet->vl,
        .packet = {sender, packet->psn, packet->length, .opcode = packet->opcode}};
    if (packet->flags & PACKET_MAD) {
        record.packet.method = field_get(packet->mad, SMP_METHOD);
        record.packet.attribute = field_get(packet->mad, SMP_ATTRIBUTE);
    }
    add(trace, record);
}

static void see_flow_control(Tap *tap, const Shard *shard G_GNUC_UNUSED, const Port *port,
                             SimTime start, FlowControl contents)
{
    Trace *trace = (Trace *)tap;
    SimTime end = start + port_wire_time(port, FLOW_CONTROL_BYTES);
    if (trace->filter.config->link_packets && filter_takes(&trace->filter, start, contents.vl))
        add(trace, (TraceRecord){{start, port_ref_of(port), RECORD_LINK_PACKET},
                                 start,
                                 end,
                                 contents.vl,
                                 .credits = {.fctbs = contents.fctbs, .fccl = contents.fccl}});
    Stamp arrival = {
        end + port->delay, {port->peer_node, port->peer_number}, RECORD_CREDITS_ARRIVED};
    if (filter_takes(&trace->filter, arrival.time, contents.vl))
        add(trace,
            (TraceRecord){arrival, .vl = contents.vl,
                          .credits = {0, contents.fccl, port->lanes[contents.vl].credits.mask,
                                      .resets = contents.init}});
}

static void see_delivery(void *context, const Endpoint *receiver, const Delivery *delivery)
{
    Trace *trace = context;
    const QueuePair *qp = &receiver->qp, *sender = &other_end(receiver)->qp;
    SimTime now = qp->shard->now;
    if (filter_takes(&trace->filter, now, qp_vl(qp)) &&
        filter_takes_flow(&trace->filter, receiver) &&
        (is_tapped(trace, qp->port) || is_tapped(trace, sender->port)))
        add(trace, (TraceRecord){{now, port_ref_of(qp->port), RECORD_MESSAGE},
                                 delivery->posted,
                                 now,
                                 .receiver = receiver,
                                 .bytes = delivery->size});
}

static void write_before(void *context, SimTime now)
{
    sorter_release(&((Trace *)context)->sorter, now);
}

Trace *trace_start(const Scenario *scenario, CaptureFilter filter, FILE *stream)
{
    Network *network = filter.fabric->network;
    Tracks *tracks = tracks_open(scenario, filter, stream);
    Trace *trace = g_new(Trace, 1);
    *trace = (Trace){
        .tap = {see_packet, see_flow_control},
        .filter = filter,
        .tracks = tracks,
        .sorter = {g_array_new(FALSE, FALSE, sizeof(TraceRecord)), tracks_draw, tracks},
        .waits = g_new0(SimTime, port_index_count(network)),
    };
    filter_add_taps(&filter, &trace->tap);
    senders_listen(filter.senders, see_delivery, trace);
    engine_watch(network->engine, write_before, trace);
    return trace;
}

/* As in a deadlock. Nothing tells whose packet would have ended them. */
static void see_open_waits(Trace *trace)
{
    const Network *network = trace->filter.fabric->network;
    for (uint32_t id = 0; id < network->node_count; id++) {
        for (unsigned number = 1; number <= network->nodes[id].port_count; number++) {
            const Port *port = node_port(&network->nodes[id], number);
            if (is_tapped(trace, port))
                see_wait(trace, port, engine_now(network->engine), port->waiting_vls);
        }
    }
}

void trace_finish(Trace *trace, GPtrArray *warnings)
{
    see_open_waits(trace);
    sorter_release(&trace->sorter, SIM_NEVER);
    tracks_close(trace->tracks, warnings);
    g_array_unref(trace->sorter.pending);
    g_free(trace->waits);
    g_free(trace);
}
