/* What happened to a subnet, and how its managers dealt with it. This is an observer: it sees the
 * whole network, in control steps, and no node learns anything from it. */
#pragma once

#include "models/mgmt/sweep_report.h"
#include "models/node/network.h"
#include "models/topology/subnets.h"

typedef enum { LINK_WENT_DOWN, LINK_CAME_UP, MASTER_STOPPED, MANAGER_TOOK_OVER } ChangeKind;

typedef struct {
    ChangeKind kind;
    SimTime at;
    uint32_t subnet;
    GArray *ports; /* PortRef: an end of each cable that changed then, or the manager's port */
    uint64_t dropped_before; /* packets that the network had lost by then */

    /* Known once a sweep that began after it has ended */
    bool is_swept;
    SweepReport sweep;
    uint32_t manager; /* its node */
    uint64_t dropped_after;
} SubnetChange;

typedef struct {
    const Network *network;
    const SubnetMap *subnets; /* may be NULL; a sweep deals only with its own */
    GArray *changes;          /* SubnetChange, in order of time */
    unsigned first_unswept;
    SimTime counted_at;
    uint64_t dropped; /* as of `counted_at` */
} History;

void history_init(History *history, const Network *network);
void history_clear(History *history);

/* To be called before a control step does something that loses packets at once. */
void history_expect_change(History *history);
void history_add_change(History *history, ChangeKind kind, PortRef port, SimTime time);
void history_add_sweep(History *history, const SweepReport *sweep, PortRef manager);

/* Packets lost anywhere between a change and the end of its sweep, or else the present. */
uint64_t history_dropped(const History *history, const SubnetChange *change);
