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
    qp->state = QP_INIT;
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
    for (const GSList *at = multicast_attached(node, packet); at; at = at->next) {
        const Attachment *attachment = at->data;
        if (*attachment->is_open && attachment->qp->port == port)
            deliver(port, attachment->qp, packet);
    }
}

static inline QueuePair *queue_pair_for(const Node *node, const Port *port, const Packet *packet)
{
    QueuePair *qp = adapter_queue_pair(node, packet->dest_qp);
    if (G_LIKELY(qp && qp->port == port && qp->path.slid == packet->dlid))
        return qp;
    return qp && qp_follows_migration(qp, port, packet) ? qp : NULL;
}

static inline void take_in(Shard *shard, Node *node, Port *port, QueuePair *qp, Packet *packet)
{
    port_release(shard, port, packet->vl, credit_blocks(packet->length));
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

typedef struct {
    Timer timer;
    Node *node;
    Packet *packet;
} BusTransfer;

_Static_assert(sizeof(BusTransfer) <= sizeof(WorkRequest), "they share a pool");

static void transfer_is_done(Timer *timer)
{
    BusTransfer transfer = *(BusTransfer *)timer;
    Shard *shard = transfer.node->shard;
    pool_give(&shard->pools[POOL_WORK_REQUESTS], timer);
    Port *port = node_port(transfer.node, transfer.packet->input);
    take_in(shard, transfer.node, port, queue_pair_for(transfer.node, port, transfer.packet),
            transfer.packet);
}

G_GNUC_NO_INLINE static void start_transfer(Shard *shard, Node *node, const QueuePair *qp,
                                            Packet *packet)
{
    BusTransfer *transfer = pool_take(&shard->pools[POOL_WORK_REQUESTS]);
    *transfer = (BusTransfer){{transfer_is_done}, node, packet};
    timer_set(shard, node->id, &transfer->timer,
              host_receive(qp->host, shard->now, packet, !qp->settings->bypasses_storage));
}

/* The members of a group all have the same host, so any stands for the rest. */
G_GNUC_NO_INLINE static const QueuePair *any_member(const Node *node, const Packet *packet)
{
    const GSList *attached = multicast_attached(node, packet);
    return attached ? ((const Attachment *)attached->data)->qp : NULL;
}

void adapter_arrival(Shard *shard, Node *node, Port *port, Packet *packet)
{
    packet->arrived = shard->now;
    QueuePair *qp = queue_pair_for(node, port, packet);
    const QueuePair *taker = G_LIKELY(qp) ? qp : any_member(node, packet);
    if (G_UNLIKELY(taker && taker->host))
        start_transfer(shard, node, taker, packet);
    else
        take_in(shard, node, port, qp, packet);
}

/* The note of an EVENT_SENT is 0, or the packet's queue pair with one or both of these bits. */
enum { TELLS_QUEUE_PAIR = 1, WAITS_FOR_BUS = 2 };

G_GNUC_NO_INLINE static void follow_note(Port *port, char *note)
{
    unsigned bits = (uintptr_t)note & (TELLS_QUEUE_PAIR | WAITS_FOR_BUS);
    QueuePair *qp = (QueuePair *)(note - bits);
    if (bits & WAITS_FOR_BUS && qp->host->port_free[port->number] > qp->shard->now) {
        port->sending = true;
        shard_schedule(
            qp->shard, qp->host->port_free[port->number],
            (Event){port_event_key(port->node, EVENT_SENT, port->number, 0), .pointer = note});
    } else if (bits & TELLS_QUEUE_PAIR) {
        qp_packet_sent(qp);
    }
}

void adapter_sent(Port *port, void *note)
{
    if (note)
        follow_note(port, note);
}

void adapter_serve(Shard *shard, Port *port)
{
    unsigned vl;
    Packet *packet = port_take(shard, port, &vl);
    if (!packet)
        return;
    uintptr_t note = 0;
    if (G_LIKELY(!(packet->flags & PACKET_MAD))) {
        QueuePair *qp = packet->sender;
        if (port->lanes[vl].last_response == packet)
            port->lanes[vl].last_response = NULL;
        if (qp_packet_leaves(qp, packet))
            note = (uintptr_t)qp | TELLS_QUEUE_PAIR;
        if (G_UNLIKELY(qp->host)) {
            host_send(qp->host, shard->now, port->number, packet);
            note |= (uintptr_t)qp | WAITS_FOR_BUS;
        }
    }
    port_send(shard, port, packet, vl, note);
}
