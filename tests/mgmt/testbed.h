/* A network with agents and a manager. A test changes the settings, then brings it up. */
#pragma once

#include "models/mgmt/management.h"
#include "tests/support/test.h"

typedef struct {
    Topology *topology;
    LinkConfig *ends; /* the defaults: EDR 4x, MTU 4096, 4 VLs */
    SmPolicy policy;
    PortRef manager_port; /* the first adapter's first cabled port */
    unsigned shards;

    ManagerSeat seat;
    Network *network;
    Management *management;
    SmOutcome outcome;
} Testbed;

/* Takes over the topology, and fills in its GUIDs. */
Testbed *testbed_new(Topology *topology);
Testbed *testbed_load(const char *spec);
/* `kinds` has a letter for each node: S for a switch of 8 ports, H for a host of 2. `cables` reads
 * "0:1-2:1 0:2-1:1", in nodes and ports. */
Testbed *testbed_wire(const char *kinds, const char *cables);
void testbed_free(Testbed *bed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Testbed, testbed_free)

LinkConfig *testbed_end(const Testbed *bed, PortRef port);

/* Leaves the links in Init. */
void testbed_power_on(Testbed *bed);
/* Both power on first, if that is still to do. The second asserts success. */
bool testbed_try(Testbed *bed, GError **error);
void testbed_bring_up(Testbed *bed);

Port *testbed_port(const Testbed *bed, uint32_t node, uint8_t port);
bool testbed_reached(const Testbed *bed, uint32_t node, uint8_t port);
/* The MTU of the path, or 0 if there is none. Asserts that the path's LIDs are the ports' own. */
unsigned testbed_path_mtu(const Testbed *bed, PortRef source, PortRef destination);
