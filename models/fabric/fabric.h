/* A topology brought to life: its nodes and links, and the management that runs on them. */
#pragma once

#include "models/fabric/config.h"
#include "models/mgmt/management.h"

typedef struct {
    const Topology *topology;
    Network *network;
    Management *management;
    /* Known after bring-up */
    bool is_up;
    SmOutcome outcome;
    SimTime manager_start;
    SimTime time_zero; /* from which a scenario's times count */
} Fabric;

typedef struct {
    const Topology *topology;
    const LinkPlan *links;
    const SwitchConfig *switches;
    const SmPolicy *policy;
    PortRef manager;
    unsigned shards;
} FabricParts;

/* The topology and the policy must outlive the fabric. */
Fabric *fabric_new(const FabricParts *parts);
void fabric_free(Fabric *fabric);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fabric, fabric_free)

/* Lets the links come up and the manager configure them, then clears the traffic counters. */
bool fabric_bring_up(Fabric *fabric, GError **error);

bool fabric_path(const Fabric *fabric, PortRef from, PortRef to, Path *path);
bool fabric_reached(const Fabric *fabric, PortRef port);

static inline Port *fabric_port(const Fabric *fabric, PortRef ref)
{
    return network_port(fabric->network, ref);
}
