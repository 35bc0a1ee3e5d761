/* The subnet management interface: how each node passes on a directed-route SMP. */
#pragma once

#include "models/wire/smp.h"

typedef enum { SMI_DROP, SMI_SEND, SMI_TO_AGENT, SMI_TO_MANAGER } SmiAction;

/* The node that holds the SMP. */
typedef struct {
    bool is_switch;
    uint8_t port_count;
    uint8_t port; /* where the SMP came in, or where its manager sits */
} SmiPlace;

/* Both update the hop pointer and return path, and set `output` for SMI_SEND. */

/* For an SMP that comes from this node's own manager or agent. */
SmiAction smi_originate(uint8_t mad[MAD_BYTES], SmiPlace place, uint8_t *output);
/* For an SMP that comes off a cable. */
SmiAction smi_receive(uint8_t mad[MAD_BYTES], SmiPlace place, uint8_t *output);
