/* A switch, a router or a channel adapter. A node touches only its own state and its own shard. */
#pragma once

#include "models/link/port.h"
#include "models/topology/graph.h"

typedef struct Adaptive Adaptive;
typedef struct Multicast Multicast;
typedef struct QueuePair QueuePair;

typedef struct {
    _Alignas(CACHE_LINE) char *ports; /* 0 to port_count; only a switch uses port 0 */
    uint16_t port_size;
    uint8_t kind; /* a NodeKind */
    uint8_t port_count;
    uint32_t id; /* its index in the network, and in the topology */
    Shard *shard;

    Multicast *multicast; /* NULL until it has a part in any */

    /* A switch */
    uint8_t *lft;       /* the linear forwarding table */
    Packet **voq_tails; /* for round-robin service only: by output VL, output and input */
    uint16_t lft_size;  /* one past LinearFDBTop */
    bool fifo_inputs : 1, marks_fecn : 1;
    bool lft_is_packed : 1; /* in the network's block */
    bool is_elaborate;      /* has FIFO inputs, round-robin service, port groups or FECN marking */

    /* An adapter */
    uint32_t queue_pair_count;
    union {
        QueuePair **queue_pairs;
        Adaptive *adaptive; /* of a switch; NULL unless it can route adaptively */
    };
} Node;

_Static_assert(sizeof(Node) == CACHE_LINE, "a hop stays cheap");

static inline Port *node_port(const Node *node, unsigned number)
{
    return (Port *)(node->ports + (size_t)number * node->port_size);
}

/* Starts the next packet on one of its ports, if one can go. */
void node_serve(Node *node, Port *port);

enum { LFT_BLOCK_LIDS = 64 };

/* Whether `lid` addresses the node, for a packet at port `number`. */
static inline bool node_owns_lid(const Node *node, unsigned number, uint16_t lid)
{
    const PortCold *cold = node_port(node, node->kind == NODE_SWITCH ? 0 : number)->cold;
    return (lid ^ cold->lid) >> cold->lmc == 0;
}

/* Gets each SMP, and each MAD for the node's QP1, that has arrived at port `packet->input`. It must
 * pass it to node_send_smp, node_send_gmp or node_free_smp. The time is node->shard->now. */
typedef void SmpHandler(void *context, Node *node, Packet *packet);

/* A directed-route SMP of this node's own. Its 256 bytes, at `mad`, are for the caller to fill. */
Packet *node_new_smp(Node *node);
/* Makes a received SMP this node's own, to be rewritten as the reply. Frees its buffer. */
void node_adopt_smp(Node *node, Packet *packet);
/* Queues it on VL15 of `output`, from 1 to port_count. A port that is Down drops it. */
void node_send_smp(Node *node, unsigned output, Packet *packet);
/* The same for a MAD of the node's own for QP1, which goes as data, from an Active port. */
void node_send_gmp(Node *node, unsigned output, Packet *packet);
void node_free_smp(Node *node, Packet *packet);
