/* Numbers a network's ports from 0, for observers that keep a record of each. */
#pragma once

#include "models/node/network.h"

static inline size_t port_index(const Network *network, const Port *port)
{
    return port->cold - network->cold_memory;
}

static inline size_t port_index_count(const Network *network)
{
    const Node *last = &network->nodes[network->node_count - 1];
    return port_index(network, node_port(last, last->port_count)) + 1;
}

static inline PortRef port_ref_of(const Port *port)
{
    return (PortRef){port->node, port->number};
}
