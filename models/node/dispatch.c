#include "models/node/dispatch.h"

#include "models/link/receive.h"
#include "models/node/adapter.h"
#include "models/node/network.h"
#include "models/node/switch.h"

/* Returns false if the packet is not data for the node to handle. */
static inline bool take_in(const Network *network, Shard *shard, Node *node, Port *port,
                           Packet *packet)
{
    if (!port_receive(shard, port, packet))
        return false;
    if (G_LIKELY(packet->vl != MANAGEMENT_VL))
        return true;
    network->on_smp(network->smp_context, node, packet);
    return false;
}

static inline void expire(Timer *timer)
{
    timer->expire(timer);
}

static inline void run_at_switch(const Network *network, Shard *shard, Node *node, Event event)
{
    Port *port = node_port(node, event_port(event));
    switch (event_kind(event)) {
    case EVENT_CREDITS:
        port_receive_credits(port, (CreditNote){event.word});
        if (port->stalled)
            switch_serve(shard, node, port);
        break;
    case EVENT_SENT:
        port->sending = false;
        switch_serve(shard, node, port);
        switch_sent(shard, node, event.word);
        break;
    case EVENT_STORED:
        switch_stored(shard, node, port, event.pointer);
        break;
    case EVENT_ARRIVAL:
        if (take_in(network, shard, node, port, event.pointer))
            switch_arrival(shard, node, port, event.pointer);
        break;
    case EVENT_TIMER:
        expire(event.pointer);
        break;
    }
}

static inline void run_at_adapter(const Network *network, Shard *shard, Node *node, Event event)
{
    Port *port = node_port(node, event_port(event));
    switch (event_kind(event)) {
    case EVENT_CREDITS:
        port_receive_credits(port, (CreditNote){event.word});
        break;
    case EVENT_SENT:
        port->sending = false;
        adapter_sent(event.pointer);
        break;
    case EVENT_ARRIVAL:
        if (take_in(network, shard, node, port, event.pointer))
            adapter_arrival(shard, node, port, event.pointer);
        break;
    default: /* a timer, which may have given any port work */
        expire(event.pointer);
        for (unsigned number = 1; number <= node->port_count; number++)
            adapter_serve(shard, node_port(node, number));
        return;
    }
    adapter_serve(shard, port);
}

void dispatch_window(void *context, Shard *shard)
{
    const Network *network = context;
    Event event;
    while (shard_next(shard, &event)) {
        Node *node = &network->nodes[event_actor(event)];
        if (node->kind == NODE_SWITCH)
            run_at_switch(network, shard, node, event);
        else
            run_at_adapter(network, shard, node, event);
    }
}
