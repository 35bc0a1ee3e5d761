/* Taps copy descriptors as packets leave. Shards run one after another within a window, so the
 * copies are held back, and rendered in order of time and port once no earlier one can come. */
#include "tools/capture.h"

#include <pcap.h>
#include <string.h>

#include "models/link/damage.h"

static const Param params[] = {
    {"ports", PARAM_LIST, offsetof(CaptureConfig, ports),
     .help = "Record both directions at these ports; by default each packet once, at its source."},
    {"link_packets", PARAM_FLAG, offsetof(CaptureConfig, link_packets), "false",
     .help = "Record flow-control packets too."},
};

const ParamGroup capture_params = {params, G_N_ELEMENTS(params)};

enum {
    ERF_INFINIBAND = 21,
    ERF_INFINIBAND_LINK = 25,
    ERF_HAS_EXTENSION = 0x80,
    ERF_VARYING_LENGTH = 0x04,
    ERF_HOST_ID = 17,
    /* Wireshark looks into a link packet as if it began with an LRH, and by the low bits of FCTBS
     * with a GRH too. It calls one that is too short for those malformed. */
    PADDED_LINK_PACKET_BYTES = LRH_BYTES + GRH_BYTES,
};

typedef struct {
    uint64_t time; /* seconds in 32.32 fixed point; little-endian, unlike the rest */
    uint8_t type, flags;
    uint16_t record_length, losses, wire_length;
    uint64_t host_id;
    uint8_t bytes[MAX_PACKET_BYTES];
} ErfRecord;

typedef struct {
    SimTime time;
    PortRef sender;
    bool is_link_packet;
    union {
        Packet packet; /* owns a copy of its annex */
        FlowControl flow_control;
    };
} Sighting;

struct Capture {
    Tap tap;
    const Network *network;
    const Topology *topology;
    bool at_source_only;
    GArray *pending;
    uint64_t *guid_by_lid; /* made when the first GRH is seen */
    pcap_t *handle;
    pcap_dumper_t *dumper;
};

static void see_packet(Tap *tap, const Shard *shard G_GNUC_UNUSED, const Port *port, SimTime time,
                       const Packet *packet)
{
    Capture *capture = (Capture *)tap;
    if (capture->at_source_only && packet->input != 0)
        return;
    Sighting sighting = {time, {port->node, port->number}, .packet = *packet};
    if (capture->at_source_only) /* as it was sent */
        sighting.packet.flags &= ~PACKET_DAMAGED;
    if (sighting.packet.flags & PACKET_HAS_ANNEX)
        sighting.packet.annex = g_memdup2(packet->annex, sizeof(Annex));
    g_array_append_val(capture->pending, sighting);
}

static void see_flow_control(Tap *tap, const Shard *shard G_GNUC_UNUSED, const Port *port,
                             SimTime time, FlowControl contents)
{
    Sighting sighting = {time, {port->node, port->number}, true, .flow_control = contents};
    g_array_append_val(((Capture *)tap)->pending, sighting);
}

static GlobalRoute global_route(Capture *capture, const Packet *packet)
{
    if (!(packet->flags & PACKET_GRH))
        return (GlobalRoute){0};
    if (!capture->guid_by_lid) {
        capture->guid_by_lid = g_new0(uint64_t, PERMISSIVE_LID + 1);
        for (uint32_t id = 0; id < capture->topology->node_count; id++)
            for (unsigned number = 1; number <= capture->topology->nodes[id].port_count; number++) {
                PortRef ref = {id, number};
                if (capture->topology->nodes[id].kind == NODE_CA)
                    capture->guid_by_lid[network_port(capture->network, ref)->cold->lid] =
                        topology_port(capture->topology, ref)->guid;
            }
    }
    return (GlobalRoute){capture->guid_by_lid[packet->slid], capture->guid_by_lid[packet->dlid]};
}

static size_t render(Capture *capture, Sighting *sighting, uint8_t *bytes)
{
    if (sighting->is_link_packet) {
        memset(bytes, 0, PADDED_LINK_PACKET_BYTES);
        flow_control_render(&sighting->flow_control, bytes);
        return PADDED_LINK_PACKET_BYTES;
    }
    GlobalRoute route = global_route(capture, &sighting->packet);
    size_t length = render_as_received(&sighting->packet, &route, bytes);
    if (sighting->packet.flags & PACKET_HAS_ANNEX)
        g_free(sighting->packet.annex);
    return length;
}

static void write_record(Capture *capture, Sighting *sighting)
{
    ErfRecord record;
    size_t wire_length = render(capture, sighting, record.bytes);
    size_t length = offsetof(ErfRecord, bytes) + wire_length;
    uint32_t cable = topology_port(capture->topology, sighting->sender)->cable;
    bool from_second_end =
        port_ref_equal(capture->topology->cables[cable].ends[1], sighting->sender);
    record.time =
        GUINT64_TO_LE((((unsigned __int128)sighting->time << 32) + SIM_SECOND / 2) / SIM_SECOND);
    record.type =
        ERF_HAS_EXTENSION | (sighting->is_link_packet ? ERF_INFINIBAND_LINK : ERF_INFINIBAND);
    record.flags = ERF_VARYING_LENGTH | from_second_end;
    record.record_length = GUINT16_TO_BE(length);
    record.losses = 0;
    record.wire_length = GUINT16_TO_BE(wire_length);
    record.host_id = GUINT64_TO_BE((uint64_t)ERF_HOST_ID << 56 | (cable + 1));
    struct pcap_pkthdr header = {
        .ts = {sighting->time / SIM_SECOND, sighting->time % SIM_SECOND / SIM_NS},
        .caplen = length,
        .len = length,
    };
    pcap_dump((u_char *)capture->dumper, &header, (const u_char *)&record);
}

static int compare_sightings(const void *a, const void *b)
{
    const Sighting *left = a, *right = b;
    if (left->time != right->time)
        return left->time < right->time ? -1 : 1;
    if (left->sender.node != right->sender.node)
        return left->sender.node < right->sender.node ? -1 : 1;
    return left->sender.port - right->sender.port;
}

static void write_before(void *context, SimTime now)
{
    Capture *capture = context;
    g_array_sort(capture->pending, compare_sightings);
    Sighting *sightings = (Sighting *)capture->pending->data;
    unsigned written = 0;
    for (; written < capture->pending->len && sightings[written].time < now; written++)
        write_record(capture, &sightings[written]);
    if (written)
        g_array_remove_range(capture->pending, 0, written);
}

static void tap_cable(Capture *capture, Network *network, uint32_t cable)
{
    for (int end = 0; end < 2; end++)
        port_add_tap(network_port(network, capture->topology->cables[cable].ends[end]),
                     &capture->tap);
}

Capture *capture_start(Network *network, const Topology *topology, const CaptureConfig *config,
                       const GArray *ports, FILE *stream)
{
    Capture *capture = g_new(Capture, 1);
    *capture = (Capture){
        .tap = {see_packet, config->link_packets ? see_flow_control : NULL},
        .network = network,
        .topology = topology,
        .at_source_only = ports->len == 0,
        .pending = g_array_new(FALSE, FALSE, sizeof(Sighting)),
        .handle = pcap_open_dead_with_tstamp_precision(DLT_ERF, sizeof(ErfRecord),
                                                       PCAP_TSTAMP_PRECISION_NANO),
    };
    /* The file header goes into the stream's empty buffer, so this cannot fail. */
    capture->dumper = pcap_dump_fopen(capture->handle, stream);
    for (unsigned i = 0; i < ports->len; i++)
        tap_cable(capture, network,
                  topology_port(topology, g_array_index(ports, PortRef, i))->cable);
    for (uint32_t cable = 0; capture->at_source_only && cable < topology->cable_count; cable++)
        tap_cable(capture, network, cable);
    engine_watch(network->engine, write_before, capture);
    return capture;
}

void capture_finish(Capture *capture)
{
    write_before(capture, SIM_NEVER);
    /* A dumper is its stream, so pcap_dump_close would close what is the caller's. */
    pcap_close(capture->handle);
    g_array_unref(capture->pending);
    g_free(capture->guid_by_lid);
    g_free(capture);
}
