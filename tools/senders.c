#include "tools/senders.h"

typedef struct {
    DeliveryListener *call;
    void *context;
} Listener;

/* Stands in for the settings of an entry's queue pairs, to hear of their messages. */
typedef struct {
    QpSettings settings;
    const QpSettings *own;
    const GArray *listeners;
} Relay;

struct Senders {
    GHashTable *by_address;
    GArray *listeners;
    GPtrArray *relays;
};

Senders *senders_new(void)
{
    Senders *senders = g_new(Senders, 1);
    *senders = (Senders){g_hash_table_new(NULL, NULL), g_array_new(FALSE, FALSE, sizeof(Listener)),
                         g_ptr_array_new_with_free_func(g_free)};
    return senders;
}

void senders_free(Senders *senders)
{
    if (!senders)
        return;
    g_hash_table_unref(senders->by_address);
    g_array_unref(senders->listeners);
    g_ptr_array_unref(senders->relays);
    g_free(senders);
}

/* Multiplying by an odd number loses nothing, and stirs the half that g_direct_hash reads. */
static void *address(uint64_t slid, uint64_t dlid, uint32_t dest_qp)
{
    uint64_t stirred = (slid << 40 | dlid << 24 | dest_qp) * UINT64_C(0x9E3779B97F4A7C15);
    return GSIZE_TO_POINTER(GUINT64_SWAP_LE_BE(stirred));
}

static void relay_message(QueuePair *qp, SimTime posted)
{
    const Relay *relay = (const Relay *)qp->settings;
    for (unsigned i = 0; i < relay->listeners->len; i++) {
        const Listener *listener = &g_array_index(relay->listeners, Listener, i);
        listener->call(listener->context, (Endpoint *)qp, posted);
    }
    relay->own->on_message(qp, posted);
}

static void add_endpoint(Senders *senders, Endpoint *endpoint, const Relay *relay)
{
    QueuePair *qp = &endpoint->qp;
    qp->settings = &relay->settings;
    g_hash_table_insert(senders->by_address, address(qp->path.slid, qp->path.dlid, qp->peer_number),
                        endpoint);
}

void senders_add(Senders *senders, const Job *job)
{
    Relay *relay = g_new(Relay, 1);
    *relay = (Relay){job->qp_settings, &job->qp_settings, senders->listeners};
    relay->settings.on_message = relay_message;
    g_ptr_array_add(senders->relays, relay);
    for (Flow *flow = job->flows; flow < job->flows + job->flow_count; flow++) {
        for (uint32_t n = 0; n < flow->connection_count && !flow->fault; n++) {
            add_endpoint(senders, &flow->connections[n].near, relay);
            add_endpoint(senders, &flow->connections[n].far, relay);
        }
    }
}

const Endpoint *sender_of(const Senders *senders, const Packet *packet)
{
    unsigned dlid = packet->flags & PACKET_DAMAGED ? packet->annex->damage.dlid : packet->dlid;
    return g_hash_table_lookup(senders->by_address, address(packet->slid, dlid, packet->dest_qp));
}

void senders_listen(Senders *senders, DeliveryListener *listener, void *context)
{
    g_array_append_vals(senders->listeners, &(Listener){listener, context}, 1);
}
