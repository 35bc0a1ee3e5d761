/* The subnet management agent in each node: it answers Get and Set from the node's own state. */
#pragma once

#include "models/node/network.h"
#include "models/wire/smp.h"

/* The part of a node that only its agent knows. */
typedef struct {
    Node *node;
    const TopoNode *identity;
    uint16_t lft_top;
    const Port *manager_port; /* NULL if no manager runs here */
} Agent;

/* Gives the ports the LIDs that `identity` has for them. */
void agent_init(Agent *agent, Node *node, const TopoNode *identity);

/* Turns a request that came in at `input` into its answer. False for a MAD that takes none. A Set
 * that is refused changes nothing. */
bool agent_answer(Agent *agent, unsigned input, uint8_t mad[MAD_BYTES]);
