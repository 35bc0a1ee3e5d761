/* All nodes, and the engine that runs them. */
#pragma once

#include "models/node/config.h"
#include "models/node/node.h"

typedef struct {
    Engine *engine;
    Node *nodes;
    uint32_t node_count;
    SmpHandler *on_smp;
    void *smp_context;
    void *port_memory;
    PortCold *cold_memory;
} Network;

/* `ends` holds what each end of each cable supports: those of cable i are at 2i and 2i + 1. The
 * links start at once, and are in Init, with their credits, once the engine is idle. */
Network *network_new(const Topology *topology, const LinkConfig *ends, const SwitchConfig *switches,
                     unsigned shards);
void network_free(Network *network);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Network, network_free)

static inline Port *network_port(const Network *network, PortRef ref)
{
    return node_port(&network->nodes[ref.node], ref.port);
}
