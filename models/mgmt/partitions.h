/* The partitions that a manager is told to set up, as rules on who belongs to each. Where two rules
 * name one port, the later one wins. */
#pragma once

#include "models/topology/graph.h"
#include "sim/params.h"

enum { DEFAULT_PARTITION = 0x7FFF };

typedef enum { NO_MEMBER, LIMITED_MEMBER, FULL_MEMBER } Membership;

/* Whom a rule names. The first three are NodeKinds. */
typedef enum { ALL_CAS = NODE_CA, ALL_SWITCHES, ALL_ROUTERS, ALL_PORTS, MANAGER_PORT } PortClass;

typedef struct {
    uint32_t order; /* 0: there is no such rule */
    Membership membership;
} MemberRule;

typedef struct {
    char *name;
    uint16_t number;  /* the low 15 bits of its P_Key */
    bool comes_first; /* in a port's table */
    uint32_t rule_count;
    MemberRule by_class[MANAGER_PORT + 1];
    GHashTable *by_guid;
} Partition;

typedef struct {
    GPtrArray *list; /* the default partition, then the others as they were defined */
    GHashTable *by_number, *by_name;
    uint16_t last_generated;
} Partitions;

/* Holds the default partition, in which every port is a limited member. The manager's own port is
 * a full one, whatever later rules say. */
Partitions *partitions_new(void);
void partitions_free(Partitions *partitions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Partitions, partitions_free)

/* The partition with that P_Key or, where `pkey` is 0, with that name. If there is none yet it is
 * made, in the second case with the lowest free P_Key. NULL once they have run out. */
Partition *partitions_define(Partitions *partitions, const char *name, uint16_t pkey,
                             GError **error);
/* By name, or by P_Key with or without its membership bit. */
Partition *partitions_find(const Partitions *partitions, const char *text, GError **error);
/* NULL if there is none. */
Partition *partitions_numbered(const Partitions *partitions, uint16_t pkey);
bool pkey_check(uint64_t pkey, GError **error);

void partition_add_class(Partition *partition, PortClass ports, Membership membership);
void partition_add_port(Partition *partition, uint64_t guid, Membership membership);

typedef struct {
    uint64_t guid;
    NodeKind kind;
    bool runs_manager;
} EndPort;

/* The P_Key that a port holds for a partition, or 0. */
uint16_t partition_key_of(const Partition *partition, EndPort port);
/* Writes the first `room` of a port's P_Keys, and returns how many it has. */
unsigned partitions_keys_of(const Partitions *partitions, EndPort port, uint16_t *keys,
                            unsigned room);

/* An entry of a scenario's `partitions`, as typed. */
typedef struct {
    char *name;
    int64_t pkey;
    GStrv full, limited;
} PartitionConfig;

extern const ParamGroup partition_params;
