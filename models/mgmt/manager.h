/* The subnet manager. It sees the fabric only as MADs: its transport takes each SMP that it has
 * ready and brings it each answer. A sweep runs through a table of phases, and a phase starts when
 * the one before has all its answers. At most `outstanding` SMPs await an answer. */
#pragma once

#include "models/mgmt/subnet.h"

typedef struct Manager Manager;

typedef struct {
    SimTime up_time; /* when the last port was known to be Active */
    uint64_t mads;   /* requests sent */
    unsigned sweeps;
} SmOutcome;

/* The MAD is good for the call, which may change it and may deliver an answer before it returns. */
typedef void SmSend(void *transport, uint8_t mad[MAD_BYTES], SimTime now);

Manager *manager_new(const SmPolicy *policy, SmSend *send, void *transport);
void manager_free(Manager *manager);

void manager_start(Manager *manager, SimTime now);
/* A MAD that answers no outstanding request is ignored. */
void manager_receive(Manager *manager, const uint8_t mad[MAD_BYTES], SimTime now);

/* To be asked when no SMP is on its way any more. */
bool manager_outcome(const Manager *manager, SmOutcome *outcome, GError **error);
const Subnet *manager_subnet(const Manager *manager);
