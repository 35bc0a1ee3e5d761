/* What a user tells the subnet manager: its settings as typed, and the policy made from them. */
#pragma once

#include "models/mgmt/partitions.h"
#include "models/mgmt/qos_config.h"
#include "models/routing/routing.h"
#include "models/topology/subnets.h"
#include "sim/params.h"

typedef enum { SM_IN_BAND, SM_INSTANT } SmTransport;

typedef enum { ENFORCE_OFF, ENFORCE_IN, ENFORCE_OUT, ENFORCE_BOTH } Enforcement;

typedef struct {
    GStrv routing;
    char *lfts;
    int64_t lmc;
    char *node; /* NULL: the first host */
    SmTransport transport;
    int64_t outstanding, retries, poll_retries;
    SimTime timeout, sweep_interval, poll_interval;
    char *opensm_file, *partition_file;
    int64_t priority, max_vls;
    Enforcement enforcement;
    SimTime hoq_lifetime, leaf_hoq_lifetime; /* 0: none */
    int64_t vl_stall_count, leaf_vl_stall_count;
} SmConfig;

/* One of several managers, as typed. */
typedef struct {
    char *node;
    int64_t priority;
    bool running;
} ManagerConfig;

/* The same, with its node found. */
typedef struct {
    PortRef port; /* an adapter's cabled port, or a switch's port 0 */
    uint8_t priority;
    bool running; /* from power-on */
} ManagerSeat;

/* One subnet of several, as typed. */
typedef struct {
    char *name, *node, *prefix, *manager;
} SubnetConfig;

typedef struct {
    SimTime latency;
    int64_t hop_limit;
    bool raise_sl;
} RouterConfig;

extern const ParamGroup sm_params, manager_params, subnet_params, router_params;

/* Borrows what it points to, which must outlive the manager. */
typedef struct {
    SmConfig config;
    RoutingRequest routing;
    const ManagerSeat *seats; /* each in a node of its own */
    size_t seat_count;
    unsigned vls; /* data VLs in use, 1 to 15; on a link with fewer, maps fold modulo that number */
    QosTables qos;
    const QosOverride *overrides;
    size_t override_count;
    Partitions *partitions; /* NULL: every port keeps the default P_Key, and none checks */
    GArray *groups;         /* of Group; may be NULL */
    SubnetMap *subnets;     /* NULL: the whole fabric is one, with the default prefix */
    RouterConfig routers;
} SmPolicy;
