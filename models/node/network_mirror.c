#include "models/node/network_mirror.h"

#include "models/node/adapter.h"
#include "models/node/adaptive.h"
#include "models/node/router.h"

/* From one member up to, but without, another. An address means nothing in another process, so each
 * span states its size, and whoever changes the struct is sent here. */
#define MIRROR_SPAN(mirror, Type, object, first, end, size)                                        \
    do {                                                                                           \
        _Static_assert(offsetof(Type, end) - offsetof(Type, first) == (size),                      \
                       "ranks copy these members: keep pointers out, then state the new size");    \
        mirror_bytes(mirror, (char *)(object) + offsetof(Type, first), size);                      \
    } while (0)

static void mirror_cold(Mirror *mirror, PortCold *cold)
{
    MIRROR(mirror, cold->vl15_held);
    MIRROR_SPAN(mirror, PortCold, cold, config, peer_config, 112);
    MIRROR_SPAN(mirror, PortCold, cold, training, sl2vl_by_input, 56);
    MIRROR(mirror, cold->guards);
    MIRROR(mirror, cold->cc.counts);
    MIRROR_SPAN(mirror, PortCold, cold, noise_stream, dropped, 176);
    MIRROR(mirror, cold->dropped);
    if (cold->noise)
        MIRROR(mirror, *cold->noise);
}

static void mirror_port(Mirror *mirror, Port *port, unsigned lanes)
{
    MIRROR_SPAN(mirror, Port, port, free_at, cold, 96);
    MIRROR_SPAN(mirror, Port, port, node, arbiter, 10);
    MIRROR(mirror, port->arbiter);
    for (Lane *lane = port->lanes; lane < port->lanes + lanes; lane++)
        MIRROR_SPAN(mirror, Lane, lane, credits, last_response, 32);
    mirror_cold(mirror, port->cold);
}

static void mirror_queue_pair(Mirror *mirror, QueuePair *qp)
{
    Requester *requester = &qp->requester;
    Responder *responder = &qp->responder;
    MIRROR_SPAN(mirror, Path, &qp->path, slid, route, 8);
    MIRROR_SPAN(mirror, QueuePair, qp, pkey, requester, 8);
    MIRROR_SPAN(mirror, Requester, requester, next, oldest, 48);
    MIRROR_SPAN(mirror, Requester, requester, posted, ack_timer, 32);
    MIRROR_SPAN(mirror, Responder, responder, bytes, replies, 64);
    MIRROR(mirror, responder->rnr_naks);
    MIRROR(mirror, responder->corrupt);
    MIRROR(mirror, responder->unannounced);
    if (qp_has_migrated(qp)) {
        qp->port = qp->alternate->port;
        qp->path.route = qp->alternate->path.route;
    }
}

/* The search for congestion reads its backlog. All of a node's queue pairs share it. */
static void mirror_host(Mirror *mirror, const Node *node)
{
    for (uint32_t i = 0; i < node->queue_pair_count; i++) {
        Host *host = node->queue_pairs[i]->host;
        if (host) {
            MIRROR(mirror, host->lane_free);
            return;
        }
    }
}

typedef struct {
    uint64_t lid;
    Detour detour;
} ListedDetour;

static void mirror_detours(Mirror *mirror, Adaptive *adaptive)
{
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(ListedDetour));
    g_autoptr(GList) lids = adaptive->detours ? g_hash_table_get_keys(adaptive->detours) : NULL;
    for (const GList *lid = lids; lid; lid = lid->next) {
        const Detour *detour = g_hash_table_lookup(adaptive->detours, lid->data);
        g_array_append_vals(list, &(ListedDetour){GPOINTER_TO_UINT(lid->data), *detour}, 1);
    }
    mirror_array(mirror, list);
    if (!mirror->is_reading)
        return;
    g_clear_pointer(&adaptive->detours, g_hash_table_unref);
    if (list->len > 0)
        adaptive->detours = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (unsigned i = 0; i < list->len; i++) {
        const ListedDetour *listed = &g_array_index(list, ListedDetour, i);
        g_hash_table_insert(adaptive->detours, GUINT_TO_POINTER(listed->lid),
                            g_memdup2(&listed->detour, sizeof(Detour)));
    }
}

static void mirror_adaptive(Mirror *mirror, Adaptive *adaptive)
{
    MIRROR(mirror, adaptive->counts);
    mirror_detours(mirror, adaptive);
    if (adaptive->flowlets)
        mirror_bytes(mirror, adaptive->flowlets, sizeof(Flowlet) << FLOWLET_BITS);
}

static void mirror_router(Mirror *mirror, RouterState *router)
{
    MIRROR(mirror, router->forwarded);
    MIRROR(mirror, router->expired);
    MIRROR(mirror, router->unroutable);
}

void network_mirror(Mirror *mirror, const Network *network)
{
    for (Node *node = network->nodes; node < network->nodes + network->node_count; node++) {
        if (!mirror_turn_to(mirror, node->shard))
            continue;
        unsigned lanes = (node->port_size - sizeof(Port)) / sizeof(Lane);
        for (unsigned number = node->kind != NODE_SWITCH; number <= node->port_count; number++)
            mirror_port(mirror, node_port(node, number), lanes);
        for (uint32_t i = 0; i < node->queue_pair_count; i++)
            mirror_queue_pair(mirror, node->queue_pairs[i]);
        mirror_host(mirror, node);
        if (node->kind == NODE_SWITCH && node->adaptive)
            mirror_adaptive(mirror, node->adaptive);
        if (network->routers && network->routers->by_node[node->id])
            mirror_router(mirror, network->routers->by_node[node->id]);
    }
}
