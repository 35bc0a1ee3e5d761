#include "models/node/adapter.h"

#include "models/link/guard.h"
#include "models/link/receive.h"
#include "models/node/multicast.h"

void adapter_add_queue_pair(Node *node, unsigned port, const QpSettings *settings, QueuePair *qp)
{
    uint32_t count = node->queue_pair_count++;
    if ((count & (count - 1)) == 0)
        node->queue_pairs = g_renew(QueuePair *, node->queue_pairs, MAX(2 * count, 1));
    node->queue_pairs[count] = qp;
    qp->settings = settings;
    qp->pkey = DEFAULT_PKEY;
    qp->shard = node->shard;
    qp->port = node_port(node, port);
    qp->number = FIRST_DATA_QP + count;
}

/* A real queue pair holds an index into the table, and so follows a change of membership. */
void adapter_pkeys_changed(const Node *node, const Port *port)
{
    for (uint32_t i = 0; i < node->queue_pair_count; i++) {
        QueuePair *qp = node->queue_pairs[i];
        if (qp->port == port && port_find_pkey(port, qp->pkey))
            qp->pkey = port_find_pkey(port, qp->pkey);
    }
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

G_GNUC_NO_INLINE static void deliver_to_group(const Node *node, Port *port, const Packet *packet)
{
    const GArray *attached = multicast_attached(node, packet->dlid);
    for (unsigned i = 0; attached && i < attached->len; i++) {
        Attachment attachment = g_array_index(attached, Attachment, i);
        QueuePair *qp = attachment.qp;
        if (*attachment.is_open && qp->port == port && qp->path.dlid == packet->slid &&
            qp->peer_number == packet->deth.source_qp)
            deliver(port, qp, packet);
    }
}

static inline QueuePair *queue_pair_for(const Node *node, const Port *port, const Packet *packet)
{
    QueuePair *qp = adapter_queue_pair(node, packet->dest_qp);
    return qp && qp->port == port && qp->path.slid == packet->dlid ? qp : NULL;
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
    if (G_LIKELY(!(packet->flags & PACKET_MAD))) {
        if (port->lanes[vl].last_response == packet)
            port->lanes[vl].last_response = NULL;
        if (qp_packet_leaves(packet->sender, packet))
            to_tell = packet->sender;
    }
    port_send(shard, port, packet, vl, (uintptr_t)to_tell);
}
