/* A master's record of who has joined each multicast group, and the MCMemberRecord service that
 * keeps it. */
#pragma once

#include "models/mgmt/groups.h"
#include "models/mgmt/subnet.h"

struct Roster {
    unsigned group_count;
    GHashTable **members; /* by group: a set of RosterEntry */
    bool *is_stale;       /* by group: its tree is older than its members, or than the fabric */
    bool wants_trees;     /* some group is stale */
    GHashTable *invited;  /* the GUIDs of ports that were asked to register since they came up */
    GHashTable *tables;   /* by the GUID of a switch: what multicast_tables.c knows of it */
};

typedef struct {
    uint64_t guid;
    uint8_t join_state;
} RosterEntry;

Roster *roster_new(unsigned group_count);
void roster_free(Roster *roster);

/* Each turns the request's record into the answer's, and returns a status. A port that may not join
 * is told its own P_Key, MTU and rate, from which it can see why. */
unsigned roster_join(const Subnet *subnet, uint64_t components, uint8_t *record);
unsigned roster_leave(const Subnet *subnet, uint64_t components, uint8_t *record);

/* Whether the link at a port has the group's MTU and rate. */
bool roster_link_carries(const Subnet *subnet, PortRef port, const Group *group);
