#include "models/node/adapter.h"

#include "models/link/receive.h"

enum { FIRST_DATA_QP = 2 }; /* QP0 and QP1 are for management */

void adapter_add_queue_pair(Node *node, unsigned port, const QpSettings *settings, QueuePair *qp)
{
    if (!node->queue_pairs)
        node->queue_pairs = g_ptr_array_new();
    qp->settings = settings;
    qp->shard = node->shard;
    qp->port = node_port(node, port);
    qp->number = FIRST_DATA_QP + node->queue_pairs->len;
    g_ptr_array_add(node->queue_pairs, qp);
}

void adapter_arrival(Shard *shard, Node *node, Port *port, Packet *packet)
{
    port_release(shard, port, packet->vl, credit_blocks(packet->length));
    uint32_t index = packet->dest_qp - FIRST_DATA_QP;
    if (packet->dlid != port->cold->lid || !node->queue_pairs || index >= node->queue_pairs->len) {
        port_drop(shard, port, packet, RCV_ERRORS);
        return;
    }
    qp_receive(node->queue_pairs->pdata[index], packet);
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
