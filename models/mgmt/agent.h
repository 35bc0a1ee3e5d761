/* The subnet management agent in each node: it answers Get and Set from the node's own state. */
#pragma once

#include "models/node/network.h"
#include "models/wire/smp.h"

/* The part of a node that only its agent knows. */
typedef struct {
    const Network *network;
    Node *node;
    const TopoNode *identity;
    const Port *manager_port; /* NULL if no manager runs here */

    uint8_t port_to_register; /* of an adapter, whose clients a Set has just asked to; else 0 */

    /* A switch */
    uint32_t lft_stored; /* entries, of which the switch uses those up to the top */
    bool port_changed;
    bool trap_pending; /* until it is repressed */
    uint64_t trap_transaction;
} Agent;

void agent_init(Agent *agent, const Network *network, uint32_t node, const TopoNode *identity);
/* Gives the ports the LIDs that `identity` has for them, as if from an earlier manager. */
void agent_recall_lids(const Agent *agent);

/* Turns a request that came in at `input` into its answer. False for a MAD that takes none. A Set
 * that is refused changes nothing. */
bool agent_answer(Agent *agent, unsigned input, uint8_t mad[MAD_BYTES]);

/* Forgets the switch's LID, its manager and its routes. */
void agent_reset_switch(Agent *agent);

/* A port of the switch has gone Down or come up. If it has a manager, a trap is then pending. */
void agent_note_port_change(Agent *agent);
void agent_write_trap(const Agent *agent, uint8_t mad[MAD_BYTES]);
