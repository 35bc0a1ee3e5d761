/* The subnet manager. It sees the fabric only as MADs, and does one task at a time:
 *
 *   Discovering  learns the fabric and the other managers, and becomes master or standby
 *   Master       sweeps heavily when told of a change (discovers, routes, sets what differs), and
 *                lightly now and then (asks each switch whether a port has changed)
 *   Standby      polls the master, and discovers again once that has been silent too long
 *
 * It sets no timer. Its owner asks when it is next due, and calls manager_step then. */
#pragma once

#include "models/mgmt/errand.h"
#include "models/mgmt/sweep_report.h"

typedef struct Manager Manager;

typedef struct {
    uint64_t mads; /* requests sent */
    uint64_t sweeps, light_sweeps, traps;
} SmCounts;

/* It starts out stopped. The policy must outlive it. */
Manager *manager_new(const SmPolicy *policy, uint64_t port_guid, uint8_t priority, SmSend *send,
                     void *transport);
void manager_free(Manager *manager);

/* None of these sends anything before the next step. */
void manager_start(Manager *manager, SimTime now);
void manager_stop(Manager *manager);
void manager_own_port_changed(Manager *manager, SimTime now);
/* Turns a trap, or a request for SMInfo, into its answer. The manager must be running. */
void manager_answer(Manager *manager, uint8_t mad[MAD_BYTES], SimTime now);

/* Takes the answer to one of its SMPs. Returns whether more are awaited. */
bool manager_receive(Manager *manager, const uint8_t mad[MAD_BYTES], SimTime now);

/* When work under way next needs a step, and when periodic work does. SIM_NEVER for none. */
SimTime manager_deadline(const Manager *manager);
SimTime manager_routine_time(const Manager *manager);
void manager_step(Manager *manager, SimTime now);

/* Takes the oldest report that is left. The caller must clear it. */
bool manager_take_report(Manager *manager, SweepReport *report);
SmState manager_state(const Manager *manager);
SmCounts manager_counts(const Manager *manager);
/* As of its last sweep that put routes in place, or NULL. */
const Subnet *manager_subnet(const Manager *manager);
