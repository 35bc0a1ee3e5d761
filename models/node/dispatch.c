#include "models/node/dispatch.h"

#include "models/link/physical.h"
#include "models/link/receive.h"
#include "models/node/adapter.h"
#include "models/node/adaptive.h"
#include "models/node/network.h"
#include "models/node/prefetch.h"
#include "models/node/router.h"
#include "models/node/switch.h"

/* For MADs, for packets between subnets, and for packets that the port has reason to doubt. */
G_GNUC_NO_INLINE static void run_rare_arrival(const Network *network, Shard *shard, Node *node,
                                              Port *port, Packet *packet)
{
    bool is_own_mad = packet->vl != MANAGEMENT_VL && packet->flags & PACKET_MAD &&
                      node_owns_lid(node, port->number, packet->dlid);
    bool is_last_stop = node->kind != NODE_SWITCH || packet->vl == MANAGEMENT_VL || is_own_mad;
    if ((port_doubts(port, packet) && !port_screen(shard, port, packet, is_last_stop)) ||
        !port_receive(shard, port, packet))
        return;
    if (packet->vl == MANAGEMENT_VL || is_own_mad)
        network->on_smp(network->smp_context, node, packet);
    else if (node->kind == NODE_SWITCH)
        switch_doubtful_arrival(shard, node, port, packet);
    else if (node->kind == NODE_ROUTER)
        router_arrival(network->routers, node, port, packet);
    else
        adapter_arrival(shard, node, port, packet);
}

/* Returns false if the packet is not plain data for the node to handle. */
static inline bool take_in(const Network *network, Shard *shard, Node *node, Port *port,
                           Packet *packet)
{
    if (G_LIKELY(!(packet->flags & (PACKET_MAD | PACKET_ROUTED)) && !port_doubts(port, packet)))
        return port_receive(shard, port, packet);
    run_rare_arrival(network, shard, node, port, packet);
    return false;
}

G_GNUC_NO_INLINE static void run_rare_event(const Network *network, Shard *shard, Node *node,
                                            Event event)
{
    Port *port = node_port(node, event_port(event));
    switch (event_kind(event)) {
    case EVENT_TIMER:
        ((Timer *)event.pointer)->expire(event.pointer);
        for (unsigned number = 1; node->kind == NODE_CA && number <= node->port_count; number++)
            adapter_serve(shard, node_port(node, number));
        break;
    case EVENT_STORED:
        switch_stored(shard, node, port, event.pointer);
        break;
    case EVENT_HEAD_TIMEOUT:
        switch_head_timeout(shard, node, port);
        break;
    case EVENT_FAULT_NOTICE:
        adaptive_take_notice(node, port, event.word);
        break;
    case EVENT_CREDITS_DUE:
        port_send_periodic_credits(shard, port);
        break;
    default:
        network_after_training(network, port, port_training_event(shard, port, event));
        break;
    }
}

/* Also at a router, which has no table of LIDs and so drops what has no global route. */
static inline void run_at_switch(const Network *network, Shard *shard, Node *node, Event event)
{
    Port *port = node_port(node, event_port(event));
    switch (event_kind(event)) {
    case EVENT_CREDITS:
        port_receive_credits(shard, port, (CreditNote){event.word});
        if (port->stalled)
            switch_serve(shard, node, port);
        break;
    case EVENT_SENT:
        port->sending = false;
        switch_serve(shard, node, port);
        switch_sent(shard, node, event.word);
        break;
    case EVENT_ARRIVAL:
        if (take_in(network, shard, node, port, event.pointer))
            switch_arrival(shard, node, port, event.pointer);
        break;
    default:
        run_rare_event(network, shard, node, event);
        break;
    }
}

static inline void run_at_adapter(const Network *network, Shard *shard, Node *node, Event event)
{
    Port *port = node_port(node, event_port(event));
    switch (event_kind(event)) {
    case EVENT_CREDITS:
        port_receive_credits(shard, port, (CreditNote){event.word});
        break;
    case EVENT_SENT:
        port->sending = false;
        adapter_sent(port, event.pointer);
        break;
    case EVENT_ARRIVAL:
        if (take_in(network, shard, node, port, event.pointer))
            adapter_arrival(shard, node, port, event.pointer);
        break;
    default:
        run_rare_event(network, shard, node, event);
        return;
    }
    adapter_serve(shard, port);
}

__attribute__((flatten)) void dispatch_window(void *context, Shard *shard)
{
    const Network *network = context;
    Node *nodes = network->nodes;
    Lookout lookout;
    lookout_open(&lookout, network, shard);
    Event event;
    for (size_t running = 0; shard_next(shard, &event); running++) {
        if (running < lookout.count)
            fetch_ahead(&lookout, shard, running);
        Node *node = &nodes[event_actor(event)];
        if (node->kind != NODE_CA)
            run_at_switch(network, shard, node, event);
        else
            run_at_adapter(network, shard, node, event);
    }
}
