#include "models/node/adapter.h"

#include "models/link/guard.h"
#include "models/link/receive.h"
#include "models/node/multicast.h"

enum { FIRST_DATA_QP = 2 }; /* QP0 and QP1 are for management */

void adapter_add_queue_pair(Node *node, unsigned port, const QpSettings *settings, QueuePair *qp)
{
    if (!node->queue_pairs)
        node->queue_pairs = g_ptr_array_new();
    qp->settings = settings;
    qp->pkey = DEFAULT_PKEY;
    qp->shard = node->shard;
    qp->port = node_port(node, port);
    qp->number = FIRST_DATA_QP + node->queue_pairs->len;
    g_ptr_array_add(node->queue_pairs, qp);
}

static inline void deliver(Port *port, QueuePair *qp, const Packet *packet)
{
    if (G_LIKELY(pkeys_match(packet->pkey, qp->pkey))) {
        qp_receive(qp, packet);
    } else {
        port->cold->errors[PKEY_VIOLATIONS]++;
        port->cold->dropped++;
    }
}

/* A port that sends to a group is on its tree, and may get packets that it never asked for. */
G_GNUC_NO_INLINE static void deliver_to_group(const Node *node, Port *port, const Packet *packet)
{
    const GPtrArray *attached = multicast_attached(node, packet->dlid);
    for (unsigned i = 0; attached && i < attached->len; i++)
        if (((QueuePair *)attached->pdata[i])->port == port)
            deliver(port, attached->pdata[i], packet);
}

static inline QueuePair *queue_pair_for(const Node *node, const Port *port, const Packet *packet)
{
    uint32_t index = packet->dest_qp - FIRST_DATA_QP;
    if (!node->queue_pairs || index >= node->queue_pairs->len)
        return NULL;
    QueuePair *qp = node->queue_pairs->pdata[index];
    return qp->port == port && qp->path.slid == packet->dlid ? qp : NULL;
}

void adapter_arrival(Shard *shard, Node *node, Port *port, Packet *packet)
{
    port_release(shard, port, packet->vl, credit_blocks(packet->length));
    QueuePair *qp = queue_pair_for(node, port, packet);
    if (G_LIKELY(qp)) {
        deliver(port, qp, packet);
    } else if (is_multicast_lid(packet->dlid)) {
        deliver_to_group(node, port, packet);
    } else {
        port_drop(shard, port, packet, RCV_ERRORS);
        return;
    }
    packet_free(shard, packet);
}

void adapter_sent(void *note)
{
    if (note)
        qp_packet_sent(note);
}

void adapter_serve(Shard *shard, Port *port)
{
    unsigned vl;
    Packet *packet = port_take(shard, port, &vl);
    if (!packet)
        return;
    QueuePair *to_tell = NULL;
    if (G_LIKELY(vl != MANAGEMENT_VL)) {
        if (port->lanes[vl].last_response == packet)
            port->lanes[vl].last_response = NULL;
        if (qp_packet_leaves(packet->sender, packet))
            to_tell = packet->sender;
    }
    port_send(shard, port, packet, vl, (uintptr_t)to_tell);
}
