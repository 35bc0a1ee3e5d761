/* The subnets of a fabric. Cables that meet in a switch are in one subnet; an adapter or a router
 * may have each port in another. They are numbered in the order of their first nodes. */
#pragma once

#include "models/topology/names.h"

typedef struct {
    char *name;
    uint64_t prefix; /* the upper half of its GIDs */
    PortRef first;   /* the first cabled port in it */
    uint32_t hosts, switches, routers;
} SubnetEntry;

typedef struct {
    const Topology *topology;
    uint32_t count;
    SubnetEntry *entries;
    uint32_t *by_cable;
    bool is_routed; /* a router has ports in two of them */
} SubnetMap;

enum { MOST_SUBNETS = 64 }; /* that a run takes: each needs a manager */

/* Site-local. The first subnet has this prefix by default, and the others count up from it. */
#define FIRST_SUBNET_PREFIX UINT64_C(0xFEC0000000000001)

/* The topology must outlive the map. */
SubnetMap *subnet_map_new(const Topology *topology);
void subnet_map_free(SubnetMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SubnetMap, subnet_map_free)

/* A port with no cable, such as port 0, counts with its node's first cable, or else with subnet 0.
 * A NULL map stands for a fabric of one subnet. */
uint32_t subnet_of(const SubnetMap *map, PortRef port);
/* The node's lowest port in that subnet, or 0. */
uint8_t subnet_port_of(const SubnetMap *map, uint32_t subnet, uint32_t node);

/* By its own name, or by that of a node or port in it. */
bool subnet_find(const SubnetMap *map, const Names *names, const char *name, uint32_t *subnet,
                 GError **error);
/* `count` if none has it. */
uint32_t subnet_with_prefix(const SubnetMap *map, uint64_t prefix);
/* By subnet: the routers to cross from `start`, or TOPO_NONE. */
uint32_t *subnet_steps_from(const SubnetMap *map, uint32_t start);

/* Whether routers lead from some subnet back to it, as two side by side do. */
bool subnets_form_ring(const SubnetMap *map);

/* Reads `fec0:0:0:1::`, with or without `/64`, or OpenSM's 0xfec0000000000001. */
bool prefix_parse(const char *text, uint64_t *prefix, GError **error);
char *prefix_format(uint64_t prefix);

/* One subnet as a topology of its own, in which routers are end nodes. */
Topology *subnet_topology(const SubnetMap *map, uint32_t subnet);
/* One LID for each port, as topology_assign_lid_ranges gives them, for each subnet on its own if
 * routers part them. */
bool subnets_assign_lids(Topology *topology, GError **error);
