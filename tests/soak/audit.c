#include "tests/soak/audit.h"

#include "models/node/multicast.h"

typedef struct {
    SimTime arrival;
    uint64_t limit;
} Offer;

/* One VL of one direction of a cable, in blocks that never wrap. */
typedef struct {
    uint64_t sent, drained;
    uint64_t offered, known; /* the receiver's last limit, and the last to reach the sender */
    GQueue offers;           /* on their way */
    SimTime last_departure;
} Books;

typedef struct {
    SimTime busy_until;
    uint64_t packets, words; /* from time zero */
    Books vls[MAX_DATA_VLS];
} Direction;

/* The packets for one queue pair that the switch or router at the end of a cable holds. */
typedef struct {
    uint64_t destination, source; /* its key, with the next two */
    uint32_t end, kind;
    GQueue held; /* each is a PSN and, above it, a VL */
} Stream;

struct Audit {
    Tap tap;
    const Trial *trial;
    const LinkConfig *ends;
    Direction *directions; /* indexed as `ends` is, by the end that sends */
    GHashTable *streams;
    uint64_t *held; /* by node */
    uint64_t packet_hops, requests;
    bool saw_read;
};

static unsigned stream_hash(const void *stream)
{
    const Stream *own = stream;
    return (own->destination * 31 + own->source) * 8191 + own->end * 1021 + own->kind;
}

static gboolean stream_equal(const void *a, const void *b)
{
    return memcmp(a, b, offsetof(Stream, held)) == 0;
}

static void stream_free(void *stream)
{
    g_queue_clear(&((Stream *)stream)->held);
    g_free(stream);
}

/* Noise may have changed it. */
static uint16_t dlid_as_sent(const Packet *packet)
{
    return packet->flags & PACKET_DAMAGED ? packet->annex->damage.dlid : packet->dlid;
}

/* A router changes the LIDs. A switch stops a bad packet from being adaptive. */
static Stream *stream_of(Audit *audit, uint32_t end, const Packet *packet)
{
    bool is_adaptive = packet->flags & PACKET_ADAPTIVE && !trial_has(audit->trial, UPSETS);
    Stream key = {dlid_as_sent(packet), packet->slid, end,
                  .kind = packet->dest_qp << 1 | is_adaptive};
    if (packet->flags & PACKET_ROUTED) {
        key.destination = packet->annex->route.destination_guid;
        key.source = packet->annex->route.source_guid;
    }
    if (!g_hash_table_contains(audit->streams, &key))
        g_hash_table_add(audit->streams, g_memdup2(&key, sizeof key));
    return g_hash_table_lookup(audit->streams, &key);
}

static uint32_t end_of(const Audit *audit, uint32_t node, unsigned number)
{
    return cable_end(audit->trial->scenario->topology, (PortRef){node, number});
}

static bool forwards(const Audit *audit, uint32_t node)
{
    return audit->trial->scenario->topology->nodes[node].kind != NODE_CA;
}

static bool keeps_books(const Audit *audit, uint32_t end)
{
    return audit->ends[end].flow_control && !audit->trial->premises.of_cable[end / 2];
}

static uint32_t modulus_of(const Audit *audit, uint32_t end)
{
    bool is_extended = audit->ends[end].extended_credits && audit->ends[end ^ 1].extended_credits;
    return is_extended ? 1 << 24 : 4096;
}

static uint64_t buffer_blocks(const Audit *audit, uint32_t end)
{
    return MIN(audit->ends[end].buffer / 64, modulus_of(audit, end) / 2);
}

static void occupy(const Audit *audit, const Port *port, SimTime time, unsigned bytes)
{
    Direction *direction = &audit->directions[end_of(audit, port->node, port->number)];
    require(LINK_TIME, time >= direction->busy_until, "%s sends %.3f ns too soon",
            name_of(audit->trial, port), sim_to_ns(direction->busy_until - time));
    double gbps = link_data_gbps(port->cold->speed, port->cold->width);
    direction->busy_until = time + (SimTime)(8 * bytes / gbps * SIM_NS);
}

static void see_flow_control(Tap *tap, const Shard *shard G_GNUC_UNUSED, const Port *port,
                             SimTime time, FlowControl contents)
{
    Audit *audit = (Audit *)tap;
    uint32_t end = end_of(audit, port->node, port->number), modulus = modulus_of(audit, end);
    require(LINK_AGREEMENT, audit->ends[end].flow_control, "%s has no flow control, yet sends it",
            name_of(audit->trial, port));
    occupy(audit, port, time, FLOW_CONTROL_BYTES);
    if (!keeps_books(audit, end))
        return;
    require(CREDITS_HONEST,
            contents.fctbs == audit->directions[end].vls[contents.vl].sent % modulus,
            "%s misstates what it has sent on VL%u", name_of(audit->trial, port), contents.vl);

    Books *books = &audit->directions[end ^ 1].vls[contents.vl];
    books->offered += (contents.fccl - books->offered) % modulus;
    uint64_t freed = trial_has(audit->trial, LOSSES) ? books->sent : books->drained;
    require(CREDITS_HONEST, books->offered <= buffer_blocks(audit, end) + freed,
            "%s offers too much on VL%u", name_of(audit->trial, port), contents.vl);
    Offer offer = {time + link_delay(&audit->ends[end], &audit->ends[end ^ 1]), books->offered};
    g_queue_push_tail(&books->offers, g_memdup2(&offer, sizeof offer));
}

static bool spend(Books *books, SimTime time, unsigned blocks)
{
    for (Offer *offer; (offer = g_queue_peek_head(&books->offers)) && offer->arrival <= time;) {
        books->known = offer->limit;
        g_free(g_queue_pop_head(&books->offers));
    }
    books->sent += blocks;
    return books->sent <= books->known;
}

static int compare_psns(const void *held, const void *psn)
{
    return (GPOINTER_TO_UINT(held) & PSN_MASK) != GPOINTER_TO_UINT(psn);
}

static void pass_through(Audit *audit, const Port *port, const Packet *packet, unsigned blocks)
{
    uint32_t feeder = end_of(audit, port->node, packet->input) ^ 1;
    Stream *stream = stream_of(audit, feeder, packet);
    GList *own = g_queue_find_custom(&stream->held, GUINT_TO_POINTER(packet->psn), compare_psns);
    require(PACKETS_CONSERVED, own, "%s sends PSN %u for QP %u, which its node does not hold",
            name_of(audit->trial, port), packet->psn, packet->dest_qp);
    require(ORDER_KEPT,
            own == stream->held.head || packet->flags & PACKET_ADAPTIVE ||
                trial_has(audit->trial, LOSSES),
            "%s sends PSN %u for QP %u early", name_of(audit->trial, port), packet->psn,
            packet->dest_qp);
    audit->directions[feeder].vls[GPOINTER_TO_UINT(own->data) >> 24].drained += blocks;
    g_queue_delete_link(&stream->held, own);
    audit->held[port->node]--;
}

/* MADs may end in a switch and multicasts multiply there, so neither is followed. */
static bool is_followed(const Packet *packet)
{
    return !(packet->flags & PACKET_MAD) && !is_multicast_lid(dlid_as_sent(packet));
}

static void count_packet(Audit *audit, const Port *port, const Packet *packet, Direction *direction)
{
    direction->packets += audit->trial->fabric->is_running;
    direction->words += audit->trial->fabric->is_running ? packet->length / 4 : 0;
    if (packet->flags & PACKET_MAD)
        return;
    audit->packet_hops += packet->payload > 0;
    audit->saw_read |= packet->opcode == RC_READ_REQUEST;
    audit->requests += !forwards(audit, port->node) && packet->opcode != CNP &&
                       !(opcodes[packet->opcode].traits & IS_RESPONSE);
}

static void see_packet(Tap *tap, const Shard *shard G_GNUC_UNUSED, const Port *port, SimTime time,
                       const Packet *packet)
{
    Audit *audit = (Audit *)tap;
    uint32_t end = end_of(audit, port->node, port->number);
    Direction *direction = &audit->directions[end];
    occupy(audit, port, time, packet->length);
    count_packet(audit, port, packet, direction);
    if (packet->vl == MANAGEMENT_VL)
        return;
    const LinkConfig *own = &audit->ends[end], *far = &audit->ends[end ^ 1];
    require(LINK_AGREEMENT,
            packet->payload <= MIN(own->mtu, far->mtu) && packet->vl < MIN(own->vls, far->vls),
            "%s sends %u bytes on VL%u", name_of(audit->trial, port), packet->payload, packet->vl);
    unsigned blocks = (packet->length + 63) / 64;
    Books *books = &direction->vls[packet->vl];
    books->last_departure = port->free_at;
    require(CREDITS_COVER, !keeps_books(audit, end) || spend(books, time, blocks),
            "%s sends without credits on VL%u", name_of(audit->trial, port), packet->vl);

    if (is_followed(packet) && forwards(audit, port->node))
        pass_through(audit, port, packet, blocks);
    if (is_followed(packet) && forwards(audit, port->peer_node)) {
        g_queue_push_tail(&stream_of(audit, end, packet)->held,
                          GUINT_TO_POINTER((unsigned)packet->vl << 24 | packet->psn));
        audit->held[port->peer_node]++;
    } else {
        books->drained += blocks;
    }
}

static Port *port_at(const Trial *trial, uint32_t end)
{
    return fabric_port(trial->fabric, trial->scenario->topology->cables[end / 2].ends[end % 2]);
}

Audit *audit_new(const Trial *trial)
{
    const Topology *topology = trial->scenario->topology;
    Audit *audit = g_new(Audit, 1);
    *audit = (Audit){
        .tap = {see_packet, see_flow_control},
        .trial = trial,
        .ends = trial->scenario->links.ends,
        .directions = g_new0(Direction, 2 * topology->cable_count),
        .streams = g_hash_table_new_full(stream_hash, stream_equal, stream_free, NULL),
        .held = g_new0(uint64_t, topology->node_count),
    };
    for (uint32_t end = 0; end < 2 * topology->cable_count; end++)
        port_add_tap(port_at(trial, end), &audit->tap);
    return audit;
}

void audit_free(Audit *audit)
{
    for (uint32_t end = 0; end < 2 * audit->trial->scenario->topology->cable_count; end++)
        for (unsigned vl = 0; vl < MAX_DATA_VLS; vl++)
            g_queue_clear_full(&audit->directions[end].vls[vl].offers, g_free);
    g_hash_table_unref(audit->streams);
    g_free(audit->directions);
    g_free(audit->held);
    g_free(audit);
}

SimTime audit_last_departure(const Audit *audit, LaneRef lane)
{
    return audit->directions[end_of(audit, lane.port.node, lane.port.port)]
        .vls[lane.vl]
        .last_departure;
}

static void close_direction(const Audit *audit, uint32_t end)
{
    const Trial *trial = audit->trial;
    const Port *port = port_at(trial, end);
    const Direction *direction = &audit->directions[end];
    require(COUNTERS_TRUE,
            port->xmit_packets == direction->packets && port->xmit_words == direction->words,
            "%s counts %lu packets sent, but sent %lu", name_of(trial, port), port->xmit_packets,
            direction->packets);
    if (!trial->is_at_rest || !keeps_books(audit, end))
        return;
    for (unsigned vl = 0; vl < MIN(audit->ends[end].vls, audit->ends[end ^ 1].vls); vl++)
        require(CREDITS_RETURN,
                direction->vls[vl].offered ==
                    direction->vls[vl].sent + buffer_blocks(audit, end ^ 1),
                "%s was not offered the whole buffer of VL%u again", name_of(trial, port), vl);
}

static void close_node(const Audit *audit, const Node *node)
{
    uint64_t dropped = 0;
    for (unsigned number = 1; number <= node->port_count; number++)
        dropped += node_port(node, number)->cold->dropped;
    require(PACKETS_CONSERVED, audit->held[node->id] <= dropped,
            "%lu packets never left %s, which dropped %lu", audit->held[node->id],
            node_name(audit->trial->scenario->names, node->id), dropped);
}

void audit_close(const Audit *audit)
{
    const Trial *trial = audit->trial;
    const Network *network = trial->fabric->network;
    for (uint32_t end = 0; end < 2 * trial->scenario->topology->cable_count; end++)
        close_direction(audit, end);
    for (uint32_t id = 0; trial->is_at_rest && id < network->node_count; id++)
        close_node(audit, &network->nodes[id]);
    double hops = number_in(trial->results, "totals.packet_hops");
    require(COUNTERS_TRUE, hops == audit->packet_hops, "%.0f packet-hops are counted, of %lu", hops,
            audit->packet_hops);
    /* A read counts as its answer's packets, and a port that is down sends nothing to see. */
    double requests = number_in(trial->results, "totals.packets") +
                      number_in(trial->results, "totals.retransmits");
    require(COUNTERS_TRUE,
            audit->saw_read || trial_has(trial, UPSETS) ? requests >= audit->requests
                                                        : requests == audit->requests,
            "%.0f packets and retransmits are counted, of %lu", requests, audit->requests);
}
