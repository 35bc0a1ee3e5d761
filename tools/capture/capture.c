/* Taps copy descriptors as packets leave, which are rendered once they are in order. */
#include "tools/capture/capture.h"

#include <pcap.h>
#include <string.h>

#include "models/link/damage.h"
#include "sim/mirror.h"
#include "tools/capture/erf.h"
#include "tools/capture/local_route.h"
#include "tools/capture/sorter.h"
#include "tools/explain/port_index.h"

/* Wireshark looks into a link packet as if it began with an LRH, and by the low bits of FCTBS with
 * a GRH too. It calls one that is too short for those malformed. */
enum { PADDED_LINK_PACKET_BYTES = LRH_BYTES + GRH_BYTES };

typedef struct {
    ErfHeader header;
    uint64_t host_id;
    uint8_t bytes[MAX_PACKET_BYTES];
} ErfRecord;

typedef struct {
    Stamp stamp;
    bool is_link_packet;
    union {
        Packet packet; /* owns a copy of its annex */
        FlowControl flow_control;
    };
} Sighting;

struct Capture {
    Tap tap;
    CaptureFilter filter;
    const Network *network;
    const Topology *topology;
    bool at_source_only, defers;
    Sorter sorter;
    LocalRoutes routes;
    pcap_t *handle;
    pcap_dumper_t *dumper;
};

static bool is_for_another_rank(const Capture *capture, const Shard *shard)
{
    return shard->is_elsewhere || (capture->defers && !engine_ranks(capture->network->engine));
}

static void see_packet(Tap *tap, const Shard *shard, const Port *port, SimTime time,
                       const Packet *packet)
{
    Capture *capture = (Capture *)tap;
    if (is_for_another_rank(capture, shard) || (capture->at_source_only && packet->input != 0) ||
        !filter_takes_packet(&capture->filter, port, time, packet))
        return;
    Sighting sighting = {{time, port_ref_of(port), 0}, .packet = *packet};
    if (capture->at_source_only) /* as it was sent */
        sighting.packet.flags &= ~PACKET_DAMAGED;
    if (sighting.packet.flags & PACKET_HAS_ANNEX)
        sighting.packet.annex = g_memdup2(packet->annex, sizeof(Annex));
    sorter_add(&capture->sorter, &sighting.stamp);
}

static void see_flow_control(Tap *tap, const Shard *shard, const Port *port, SimTime time,
                             FlowControl contents)
{
    Capture *capture = (Capture *)tap;
    Sighting sighting = {{time, port_ref_of(port), 0}, true, .flow_control = contents};
    if (!is_for_another_rank(capture, shard) && filter_takes(&capture->filter, time, contents.vl))
        sorter_add(&capture->sorter, &sighting.stamp);
}

static size_t render(Capture *capture, const Sighting *sighting, uint8_t *bytes)
{
    if (sighting->is_link_packet) {
        memset(bytes, 0, PADDED_LINK_PACKET_BYTES);
        flow_control_render(&sighting->flow_control, bytes);
        return PADDED_LINK_PACKET_BYTES;
    }
    GlobalRoute route = local_route(&capture->routes, sighting->stamp.port, &sighting->packet);
    return render_as_received(&sighting->packet, &route, bytes);
}

static void write_record(Capture *capture, const Sighting *sighting)
{
    ErfRecord record;
    Stamp stamp = sighting->stamp;
    size_t wire_length = render(capture, sighting, record.bytes);
    size_t snap = sighting->is_link_packet ? 0 : capture->filter.config->snap_length;
    size_t length = offsetof(ErfRecord, bytes) + (snap ? MIN(snap, wire_length) : wire_length);
    record.header = (ErfHeader){
        .time =
            GUINT64_TO_LE((((unsigned __int128)stamp.time << 32) + SIM_SECOND / 2) / SIM_SECOND),
        .type =
            ERF_HAS_EXTENSION | (sighting->is_link_packet ? ERF_INFINIBAND_LINK : ERF_INFINIBAND),
        .flags = ERF_VARYING_LENGTH | capture_direction(capture->topology, stamp.port),
        .record_length = GUINT16_TO_BE(length),
        .wire_length = GUINT16_TO_BE(wire_length),
    };
    record.host_id =
        GUINT64_TO_BE((uint64_t)ERF_HOST_ID << 56 | capture_link(capture->topology, stamp.port));
    struct pcap_pkthdr header = {
        .ts = {stamp.time / SIM_SECOND, stamp.time % SIM_SECOND / SIM_NS},
        .caplen = length,
        .len = offsetof(ErfRecord, bytes) + wire_length,
    };
    pcap_dump((u_char *)capture->dumper, &header, (const u_char *)&record);
}

static bool has_annex(const Sighting *sighting)
{
    return !sighting->is_link_packet && sighting->packet.flags & PACKET_HAS_ANNEX;
}

static void emit(void *context, void *record)
{
    Capture *capture = context;
    Sighting *sighting = record;
    if (!ferror(pcap_dump_file(capture->dumper)))
        write_record(capture, sighting);
    if (has_annex(sighting))
        g_free(sighting->packet.annex);
}

static void move_sightings(Mirror *mirror, GArray *sightings)
{
    mirror_array(mirror, sightings);
    for (unsigned i = 0; i < sightings->len; i++) {
        Packet *packet = &g_array_index(sightings, Sighting, i).packet;
        if (!has_annex(&g_array_index(sightings, Sighting, i)))
            continue;
        if (mirror->is_reading)
            packet->annex = g_new(Annex, 1);
        MIRROR(mirror, *packet->annex);
        if (!mirror->is_reading)
            g_free(packet->annex);
    }
}

static void gather_sightings(Mirror *mirror, void *context)
{
    const Capture *capture = context;
    const Engine *engine = capture->network->engine;
    GArray *pending = capture->sorter.pending;
    g_autoptr(GArray) received = g_array_new(FALSE, FALSE, sizeof(Sighting));
    for (unsigned i = 0; i < engine_shard_count(engine); i++) {
        if (!mirror_turn_to(mirror, engine_shard(engine, i)))
            continue;
        move_sightings(mirror, mirror->is_reading ? received : pending);
        if (mirror->is_reading)
            g_array_append_vals(pending, received->data, received->len);
        else
            g_array_set_size(pending, 0);
    }
}

static void write_before(void *context, SimTime now)
{
    Capture *capture = context;
    engine_gather(capture->network->engine, gather_sightings, capture);
    if (sorter_release(&capture->sorter, now))
        pcap_dump_flush(capture->dumper);
}

Capture *capture_start(CaptureFilter filter, FILE *stream)
{
    Capture *capture = g_new(Capture, 1);
    *capture = (Capture){
        .tap = {see_packet, filter.config->link_packets ? see_flow_control : NULL},
        .filter = filter,
        .routes.fabric = filter.fabric,
        .network = filter.fabric->network,
        .topology = filter.fabric->topology,
        .at_source_only = filter.config->port_refs->len == 0,
        .sorter = {g_array_new(FALSE, FALSE, sizeof(Sighting)), emit, capture},
        .handle = pcap_open_dead_with_tstamp_precision(DLT_ERF, sizeof(ErfRecord),
                                                       PCAP_TSTAMP_PRECISION_NANO),
    };
    /* The file header goes into the stream's empty buffer, so this cannot fail. */
    capture->dumper = pcap_dump_fopen(capture->handle, stream);
    pcap_dump_flush(capture->dumper);
    filter_add_taps(&filter, &capture->tap);
    engine_watch(capture->network->engine, write_before, capture);
    return capture;
}

void capture_defer(Capture *capture)
{
    capture->defers = true;
}

void capture_finish(Capture *capture)
{
    write_before(capture, SIM_NEVER);
    filter_remove_taps(&capture->filter, &capture->tap);
    engine_unwatch(capture->network->engine, capture);
    /* A dumper is its stream, so pcap_dump_close would close what is the caller's. */
    pcap_close(capture->handle);
    g_array_unref(capture->sorter.pending);
    local_routes_clear(&capture->routes);
    g_free(capture);
}
