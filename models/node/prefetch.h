/* A hop touches a chain of cache lines, each found from the one before. Five stages fetch them for
 * events that are still to come, each stage reading only what the one before it asked for. A wrong
 * guess wastes a fetch and changes nothing.
 *
 * The kinds of a window's events follow no pattern, so a branch on one is often missed. The stages
 * therefore `choose`, and where there is nothing to fetch they name a line that is already there.
 */
#pragma once

#include "models/node/adapter.h"
#include "models/node/network.h"
#include "models/node/switch.h"

enum {
    CACHED_PORT_BYTES = 512 * 1024, /* a fabric with less stays in cache, and is faster without */
    FEW_EVENTS = 8,                 /* in a window that is not worth it */
    STAGE_EVENTS = 5,               /* that run between one stage and the next */
    STAGES = 5,
    LEADS = 32,
};

_Static_assert(LEADS >= STAGES * STAGE_EVENTS, "each event in the stages has a lead");

/* What the stages have found out about an event so far. Other events run between two stages, so a
 * lead holds nothing that one could free or move, such as a packet or a forwarding table. */
typedef struct {
    const Node *node;
    const Port *port; /* its own, and then the one whose lane it will change */
    size_t dlid;      /* of an arriving packet that the table covers, or else 0 */
    WorkRequest *const *request;
} Lead;

typedef struct {
    const Node *nodes;
    size_t count; /* of the events to fetch for */
    WorkRequest *no_request;
    Lead leads[LEADS];
} Lookout;

/* The empty statement keeps the compiler from making a branch of it. */
ALWAYS_INLINE const void *choose(bool condition, const void *if_so, const void *if_not)
{
    __asm__("" : "+r"(if_so), "+r"(if_not));
    return condition ? if_so : if_not;
}

ALWAYS_INLINE void fetch_port(const Port *port, bool will_send)
{
    __builtin_prefetch(port);
    __builtin_prefetch((const char *)port + (size_t)CACHE_LINE * will_send);
    __builtin_prefetch(port->lanes);
}

/* The analyser cannot see that a lead has passed the earlier stages. */
/* NOLINTBEGIN(clang-analyzer-core.NullDereference,clang-analyzer-core.uninitialized.Assign) */

ALWAYS_INLINE void fetch_node(const Lookout *lookout, Event event, Lead *lead)
{
    lead->node = &lookout->nodes[event_actor(event)];
    lead->request = &lookout->no_request;
    __builtin_prefetch(lead->node);
}

/* The number of an arriving packet's output, or else of the event's own port. */
ALWAYS_INLINE const uint8_t *route_of(const Lead *lead)
{
    return (const uint8_t *)choose(lead->dlid, lead->node->lft, &lead->port->number) + lead->dlid;
}

ALWAYS_INLINE void fetch_own(Event event, Lead *lead)
{
    const Node *node = lead->node;
    const Port *port = lead->port = node_port(node, event_port(event));
    fetch_port(port, event_kind(event) == EVENT_SENT);
    __builtin_prefetch(choose(event_kind(event) == EVENT_ARRIVAL, event.pointer, port));
    lead->dlid = event_hint(event) & -(size_t)(event_hint(event) < node->lft_size);
    __builtin_prefetch(choose(node->kind == NODE_CA, node->queue_pairs, route_of(lead)));
}

/* The output of a packet that arrives, or the input of one that has left, and the next to leave. */
ALWAYS_INLINE void fetch_onward(Event event, Lead *lead)
{
    const Port *port = lead->port;
    const Packet *head = port->lanes[0].queue.head;
    bool arrives = event_kind(event) == EVENT_ARRIVAL, has_left = event_kind(event) == EVENT_SENT;
    __builtin_prefetch(choose(!arrives & (head != NULL), head, port));
    unsigned input = (Holding){event.word}.input;
    unsigned output = *route_of(lead);
    unsigned number = output ^ ((output ^ input) & -(unsigned)has_left);
    number &= -(unsigned)(number <= lead->node->port_count);
    const Port *other = choose(number, node_port(lead->node, number), port);
    fetch_port(other, arrives | (!has_left & port->stalled));
    lead->port = choose(arrives, other, port);
}

ALWAYS_INLINE void fetch_queue_pair(Event event, Lead *lead)
{
    const Packet *head = lead->port->lanes[0].queue.head;
    if (event_kind(event) == EVENT_ARRIVAL) {
        const QueuePair *qp =
            adapter_queue_pair(lead->node, ((const Packet *)event.pointer)->dest_qp);
        if (qp) {
            __builtin_prefetch(qp);
            __builtin_prefetch(&qp->responder);
        }
    } else if (head && !(head->flags & PACKET_MAD)) {
        const QueuePair *qp = head->sender;
        __builtin_prefetch(qp);
        __builtin_prefetch(&qp->requester);
        lead->request = &qp->requester.current;
    }
}

/* At a switch: the packet behind which one will queue, or the one that will come to the head. */
ALWAYS_INLINE void fetch_queue(Event event, Lead *lead)
{
    if (G_UNLIKELY(lead->node->kind == NODE_CA)) {
        fetch_queue_pair(event, lead);
        return;
    }
    _Static_assert(offsetof(Packet, next) == 0, "a packet is its own link");
    const PacketQueue *queue = &lead->port->lanes[0].queue;
    Packet *const *link = choose(event_kind(event) == EVENT_ARRIVAL, &queue->tail, queue->head);
    link = choose(queue->head, link, &queue->head);
    __builtin_prefetch(choose(*link, *link, queue));
}

/* Each stage takes the event at its distance from the one that is `running`, if there is one. */
ALWAYS_INLINE void fetch_ahead(Lookout *lookout, const Shard *shard, size_t running)
{
    Lead *leads = lookout->leads;
    size_t at = running + (size_t)STAGES * STAGE_EVENTS;
    if (at < lookout->count)
        fetch_node(lookout, shard_peek(shard, at), &leads[at % LEADS]);
    at -= STAGE_EVENTS;
    if (at < lookout->count)
        fetch_own(shard_peek(shard, at), &leads[at % LEADS]);
    at -= STAGE_EVENTS;
    if (at < lookout->count)
        fetch_onward(shard_peek(shard, at), &leads[at % LEADS]);
    at -= STAGE_EVENTS;
    if (at < lookout->count)
        fetch_queue(shard_peek(shard, at), &leads[at % LEADS]);
    at -= STAGE_EVENTS;
    if (at < lookout->count) {
        const WorkRequest *request = *leads[at % LEADS].request;
        __builtin_prefetch(choose(request, request, lookout));
    }
}

/* NOLINTEND(clang-analyzer-core.NullDereference,clang-analyzer-core.uninitialized.Assign) */

/* Fills the stages with a window's first events, as if others had run before them. */
ALWAYS_INLINE void lookout_open(Lookout *lookout, const Network *network, const Shard *shard)
{
    lookout->count = 0;
    if (network->port_bytes <= CACHED_PORT_BYTES || shard_remaining(shard) <= FEW_EVENTS)
        return;
    lookout->nodes = network->nodes;
    lookout->count = shard_remaining(shard);
    lookout->no_request = NULL;
    for (size_t running = -(size_t)STAGES * STAGE_EVENTS; running != 0; running++)
        fetch_ahead(lookout, shard, running);
}
