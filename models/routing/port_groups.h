/* Port groups for adaptive routing, made from any forwarding tables.
 *
 * A switch's group for a LID holds the ports that lead there in as few hops as its table does, less
 * those that could close a credit loop. The guarantee covers every packet that takes, at each
 * switch, either the table's port or any port of the group. */
#pragma once

#include "models/routing/port_set.h"
#include "models/routing/routing.h"

/* Group 0 is empty, and leaves a LID to its table entry. */
enum { MOST_PORT_GROUPS = 256 };

typedef struct {
    uint8_t *by_lid; /* up to the top LID; NULL if the switch has no groups */
    GArray *sets;    /* of PortSet, by group; likewise */
} SwitchGroups;

struct PortGroups {
    uint32_t node_count;
    SwitchGroups *by_node;
    uint64_t count;      /* in all switches, without their group 0 */
    unsigned widest;     /* the most ports in one */
    const char *refusal; /* why the tables allow no groups at all, or NULL */
};

PortGroups *port_groups_new(const Routes *routes, const Topology *topology);
void port_groups_free(PortGroups *groups);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PortGroups, port_groups_free)

static inline PortSet port_group_for(const PortGroups *groups, uint32_t node, uint16_t lid)
{
    const SwitchGroups *own = &groups->by_node[node];
    return own->by_lid ? g_array_index(own->sets, PortSet, own->by_lid[lid]) : (PortSet){0};
}
