#include "tools/senders.h"

typedef struct {
    DeliveryListener *call;
    void *context;
} Listener;

struct Senders {
    Tap tap;
    const Workload *workload;
    GHashTable *by_address;
    GArray *listeners;
    QpSettings *settings; /* of each job, from before we stood in for its `on_message` */
};

/* Multiplying by an odd number loses nothing, and stirs the half that g_direct_hash reads. */
static void *address_of(const Packet *packet)
{
    uint64_t dlid = packet->flags & PACKET_DAMAGED ? packet->annex->damage.dlid : packet->dlid;
    uint64_t address = (uint64_t)packet->slid << 40 | dlid << 24 | packet->dest_qp;
    return GSIZE_TO_POINTER(GUINT64_SWAP_LE_BE(address * UINT64_C(0x9E3779B97F4A7C15)));
}

static void see_packet(Tap *tap, const Shard *shard G_GNUC_UNUSED, const Port *port G_GNUC_UNUSED,
                       SimTime time G_GNUC_UNUSED, const Packet *packet)
{
    if (!(packet->flags & PACKET_MAD))
        g_hash_table_insert(((Senders *)tap)->by_address, address_of(packet), packet->sender);
}

static void relay_message(QueuePair *qp, SimTime posted)
{
    const GSList *taps = qp->port->cold->taps;
    while (((Tap *)taps->data)->packet != see_packet)
        taps = taps->next;
    const Senders *senders = taps->data;
    for (unsigned i = 0; i < senders->listeners->len; i++) {
        const Listener *listener = &g_array_index(senders->listeners, Listener, i);
        listener->call(listener->context, (Endpoint *)qp, posted);
    }
    senders->settings[job_of(senders->workload, (Endpoint *)qp)].on_message(qp, posted);
}

Senders *senders_new(Network *network, Workload *workload)
{
    Senders *senders = g_new(Senders, 1);
    *senders = (Senders){
        .tap.packet = see_packet,
        .workload = workload,
        .by_address = g_hash_table_new(NULL, NULL),
        .listeners = g_array_new(FALSE, FALSE, sizeof(Listener)),
        .settings = g_new(QpSettings, workload->job_count),
    };
    for (unsigned i = 0; i < workload->job_count; i++) {
        senders->settings[i] = workload->jobs[i].qp_settings;
        workload->jobs[i].qp_settings.on_message = relay_message;
    }
    for (const Node *node = network->nodes; node < network->nodes + network->node_count; node++)
        for (unsigned number = 1; node->kind != NODE_SWITCH && number <= node->port_count; number++)
            port_add_tap(node_port(node, number), &senders->tap);
    return senders;
}

void senders_free(Senders *senders)
{
    if (!senders)
        return;
    g_hash_table_unref(senders->by_address);
    g_array_unref(senders->listeners);
    g_free(senders->settings);
    g_free(senders);
}

const Endpoint *sender_of(const Senders *senders, const Packet *packet)
{
    return packet->flags & PACKET_MAD
               ? NULL
               : g_hash_table_lookup(senders->by_address, address_of(packet));
}

void senders_listen(Senders *senders, DeliveryListener *listener, void *context)
{
    g_array_append_vals(senders->listeners, &(Listener){listener, context}, 1);
}
