#include "tools/explain/senders.h"

#include "models/node/multicast.h"
#include "models/node/router.h"
#include "tools/explain/port_index.h"

typedef struct {
    DeliveryListener *call;
    void *context;
} Listener;

struct Senders {
    Tap tap;
    const SubnetMap *subnets;
    GHashTable *by_address;
    GHashTable *by_receiver; /* for packets that leave their subnet, whose LIDs change */
    GArray *listeners;
};

/* Multiplying by an odd number loses nothing, and stirs the half that g_direct_hash reads. */
static void *address_of(const Senders *senders, const Port *port, const Packet *packet)
{
    uint64_t dlid = packet->flags & PACKET_DAMAGED ? packet->annex->damage.dlid : packet->dlid;
    /* All that goes to a group is for one QP number, so only its source tells two flows apart. */
    uint32_t qp = is_multicast_lid(dlid) ? packet->deth.source_qp : packet->dest_qp;
    uint64_t address = (uint64_t)subnet_of(senders->subnets, port_ref_of(port)) << 56 |
                       (uint64_t)packet->slid << 40 | dlid << 24 | qp;
    return GSIZE_TO_POINTER(GUINT64_SWAP_LE_BE(address * UINT64_C(0x9E3779B97F4A7C15)));
}

static GBytes *receiver_of(const Packet *packet)
{
    const uint64_t receiver[] = {packet->annex->route.destination_guid, packet->dest_qp};
    return g_bytes_new(receiver, sizeof receiver);
}

static void see_packet(Tap *tap, const Shard *shard G_GNUC_UNUSED, const Port *port,
                       SimTime time G_GNUC_UNUSED, const Packet *packet)
{
    const Senders *senders = (Senders *)tap;
    if (packet->flags & PACKET_MAD)
        return;
    if (packet->flags & PACKET_ROUTED)
        g_hash_table_insert(senders->by_receiver, receiver_of(packet), packet->sender);
    else
        g_hash_table_insert(senders->by_address, address_of(senders, port, packet), packet->sender);
}

static void relay_delivery(void *context, const Endpoint *receiver, const Delivery *delivery)
{
    const Senders *senders = context;
    for (unsigned i = 0; i < senders->listeners->len; i++) {
        const Listener *listener = &g_array_index(senders->listeners, Listener, i);
        listener->call(listener->context, receiver, delivery);
    }
}

Senders *senders_new(Network *network, Workload *workload)
{
    Senders *senders = g_new(Senders, 1);
    *senders = (Senders){
        .tap.packet = see_packet,
        .subnets = network->routers ? network->routers->map : NULL,
        .by_address = g_hash_table_new(NULL, NULL),
        .by_receiver =
            g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
        .listeners = g_array_new(FALSE, FALSE, sizeof(Listener)),
    };
    for (unsigned i = 0; i < workload->job_count; i++) {
        workload->jobs[i].listener = relay_delivery;
        workload->jobs[i].listener_context = senders;
    }
    for (const Node *node = network->nodes; node < network->nodes + network->node_count; node++)
        for (unsigned number = 1; node->kind == NODE_CA && number <= node->port_count; number++)
            port_add_tap(node_port(node, number), &senders->tap);
    return senders;
}

void senders_free(Senders *senders)
{
    if (!senders)
        return;
    g_hash_table_unref(senders->by_address);
    g_hash_table_unref(senders->by_receiver);
    g_array_unref(senders->listeners);
    g_free(senders);
}

const Endpoint *sender_of(const Senders *senders, const Port *port, const Packet *packet)
{
    if (packet->flags & PACKET_MAD)
        return NULL;
    if (!(packet->flags & PACKET_ROUTED))
        return g_hash_table_lookup(senders->by_address, address_of(senders, port, packet));
    g_autoptr(GBytes) receiver = receiver_of(packet);
    return g_hash_table_lookup(senders->by_receiver, receiver);
}

void senders_listen(Senders *senders, DeliveryListener *listener, void *context)
{
    g_array_append_vals(senders->listeners, &(Listener){listener, context}, 1);
}
