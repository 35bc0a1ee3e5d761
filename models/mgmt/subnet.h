/* What one sweep of the subnet manager has learnt, all of it from MADs, and the requests by which
 * it learns and changes things. A request is a few bytes; its SMP is made only when it is sent. */
#pragma once

#include "models/link/port.h"
#include "models/mgmt/config.h"
#include "models/routing/routing.h"
#include "models/wire/smp.h"

typedef struct {
    uint8_t info[SMP_DATA_BYTES]; /* the PortInfo last answered */
} KnownPort;

typedef struct {
    PortRef via; /* the last output port on the route by which it was found */
    uint8_t hops;
    uint8_t switch_info[SMP_DATA_BYTES];
    KnownPort *ports;     /* 0 to port_count */
    GPtrArray *overrides; /* the policy's QosOverride for this node; NULL if none */
    bool *block_in_place; /* by block: the switch is known to hold this sweep's routes */
} KnownNode;

/* A manager, as SMInfo describes it. */
typedef struct {
    uint64_t guid;
    uint8_t priority;
    SmState state;
    PortRef port;
} KnownManager;

typedef struct Subnet Subnet;
typedef struct Roster Roster;

/* What a manager keeps from one sweep to the next. */
typedef struct {
    KnownManager self;
    uint64_t prefix;      /* of its subnet's GIDs */
    uint64_t *lid_owners; /* by LID: the GUID of the port that had it last. NULL at first */
    Subnet *written;      /* the last sweep whose routes it began to send, or NULL */
    uint64_t blocks_sent;
    Roster *roster; /* NULL unless it is the master, and has multicast groups to offer */
} SmMemory;

struct Subnet {
    const SmPolicy *policy;
    SmMemory *memory;
    Topology *graph;
    GArray *nodes;             /* KnownNode, in step with the graph's nodes */
    GHashTable *nodes_by_guid; /* see subnet_find_node */
    GHashTable *ports_by_guid;
    PortRef home;              /* the manager's own port */
    GArray *managers;          /* KnownManager: the others */
    PortRef leader;            /* the manager that a standby polls */
    Routes *routes;            /* NULL before routing, and if no engine serves */
    unsigned least_mtu_code;   /* of its cables between switches; set with `routes` */
    GArray *planned;           /* Request */
    GHashTable *tree_planners; /* see multicast_tables.c; NULL at first */
};

typedef struct Request Request;

typedef struct {
    MadMethod method;
    SmpAttribute attribute;
    bool crosses_cable; /* it goes to whatever is cabled to the target */
    /* Fills the zeroed attribute just before sending, or says that the SMP is not needed. */
    bool (*prepare)(const Subnet *subnet, const Request *request, uint8_t *data);
    /* Takes the answer's attribute, and may plan more requests. Either may be NULL. */
    bool (*learn)(Subnet *subnet, const Request *request, const uint8_t *data, GError **error);
} RequestKind;

struct Request {
    const RequestKind *kind;
    PortRef target;
    uint32_t modifier;
};

/* As a target: the manager's own node, before it is known. As `via`: no hop at all. */
#define LOCAL_PORT ((PortRef){TOPO_NONE, 0})

/* Counts references. Both arguments must outlive it. */
Subnet *subnet_new(const SmPolicy *policy, SmMemory *memory);
/* Makes `holder` refer to `subnet` instead. Either may be NULL. */
void subnet_hold(Subnet **holder, Subnet *subnet);

/* Adds a node to the graph, found beyond `via`. */
uint32_t subnet_add_node(Subnet *subnet, const uint8_t *node_info, PortRef via);
void subnet_set_port_guid(Subnet *subnet, PortRef port, uint64_t guid);
/* TOPO_NONE for a GUID that was not reached. */
uint32_t subnet_find_node(const Subnet *subnet, uint64_t guid);
/* NULL for a GUID that was not reached. */
const PortRef *subnet_find_port(const Subnet *subnet, uint64_t guid);

void subnet_plan(Subnet *subnet, const RequestKind *kind, PortRef target, uint32_t modifier);
/* Writes the directed route of a request into its SMP. */
void subnet_route(const Subnet *subnet, const Request *request, uint8_t mad[MAD_BYTES]);

/* A `learn` for PortInfo, whether got or set. */
bool subnet_learn_port(Subnet *subnet, const Request *request, const uint8_t *data, GError **error);
/* The lesser of a PortInfo field at the two ends of a cable. */
unsigned subnet_link_minimum(const Subnet *subnet, PortRef port, Field field);

static inline KnownNode *known_node(const Subnet *subnet, uint32_t node)
{
    return &g_array_index(subnet->nodes, KnownNode, node);
}

static inline uint8_t *known_port_info(const Subnet *subnet, PortRef port)
{
    return known_node(subnet, port.node)->ports[port.port].info;
}

static inline bool known_as_switch(const Subnet *subnet, uint32_t node)
{
    return subnet->graph->nodes[node].kind == NODE_SWITCH;
}

/* Whether a port has LIDs of its own: a switch's port 0, or a cabled port of another node. */
static inline bool known_as_addressed(const Subnet *subnet, PortRef port)
{
    return known_as_switch(subnet, port.node) ? port.port == 0
                                              : port_is_cabled(topology_port(subnet->graph, port));
}

static inline unsigned known_port_state(const Subnet *subnet, PortRef port)
{
    return field_get(known_port_info(subnet, port), PORT_INFO_STATE);
}

/* A switch whose table has no top has not been configured since power-on. */
static inline unsigned known_lft_top(const Subnet *subnet, uint32_t node)
{
    return field_get(known_node(subnet, node)->switch_info, SWITCH_INFO_LFT_TOP);
}

/* Whether a port with an address has come up since this manager last set it, or has had another. */
static inline bool known_as_newly_mastered(const Subnet *subnet, PortRef port)
{
    return known_port_state(subnet, port) == PORT_INIT ||
           field_get(known_port_info(subnet, port), PORT_INFO_SM_LID) !=
               topology_port(subnet->graph, subnet->home)->lid;
}
