/* Subnet management on a network: an agent in every node, one manager, and the transport between
 * them. In band, SMPs cross the links on VL15. Instant, the same SMPs are walked along the same
 * cables, with no packet and in no time. */
#pragma once

#include "models/mgmt/manager.h"
#include "models/node/network.h"
#include "models/transport/path.h"

typedef struct Management Management;

/* Binds the network's SMP handler. Only the agents see `hardware`, for GUIDs, descriptions and
 * first LIDs; it must outlive them. `manager_port` is an adapter's port or a switch's port 0. */
Management *management_new(Network *network, const Topology *hardware, PortRef manager_port,
                           const SmPolicy *policy);
void management_free(Management *management);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Management, management_free)

/* A control step, once the links are in Init. The caller then runs the engine until it is idle. */
void management_start(Management *management, SimTime now);
/* How bring-up went, or why it failed. */
bool management_outcome(const Management *management, SmOutcome *outcome, GError **error);

/* False if there is no route both there and back. */
bool management_path(const Management *management, uint64_t source_port_guid,
                     uint64_t destination_port_guid, Path *path);
bool management_reached(const Management *management, uint64_t port_guid);
