/* The switches of a topology, in the compact form that routing engines walk. Switches are numbered
 * by cabling and port numbers; GUIDs only settle ties between switches that look alike, and the
 * order of the topology's nodes plays no part. Cables from a switch to itself are left out. */
#pragma once

#include "models/topology/graph.h"

/* One direction of all the cables between two switches. */
typedef struct {
    uint32_t peer;
    uint32_t back; /* the trunk in the other direction */
    uint32_t first_exit, exit_count;
} Trunk;

/* One direction of one cable between two switches. */
typedef struct {
    uint32_t peer;
    uint8_t port;
} SwitchExit;

/* A port of an adapter or router, as the switch that it is cabled to sees it. */
typedef struct {
    uint16_t lid; /* its lowest */
    uint8_t port;
    bool is_host;
} Endpoint;

typedef struct {
    uint32_t node;
    uint16_t lid;
    uint32_t first_trunk, end_trunk; /* by lowest port */
    const Endpoint *endpoints;       /* by port */
    uint32_t endpoint_count, host_count;
    uint32_t first_exit, exit_count;
    uint8_t *exit_of_port; /* counted from first_exit */
    uint32_t island;       /* the lowest switch that it can reach */
} GraphSwitch;

typedef struct {
    const Topology *topology;
    GraphSwitch *switches;
    Trunk *trunks;
    SwitchExit *exits;
    Endpoint *endpoints;
    uint32_t switch_count, trunk_count, exit_count, endpoint_count;
    unsigned lids_per_endpoint; /* 2^LMC */
} SwitchGraph;

SwitchGraph *switch_graph_new(const Topology *topology);
void switch_graph_free(SwitchGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwitchGraph, switch_graph_free)

/* The exit at a port that leads to another switch. */
static inline uint32_t switch_exit(const SwitchGraph *graph, uint32_t at, uint8_t port)
{
    return graph->switches[at].first_exit + graph->switches[at].exit_of_port[port];
}

/* Every switch, those with hosts first. Routes to aggregation nodes on spines are uneven, and would
 * skew those to hosts that came later. */
uint32_t *switches_with_hosts_first(const SwitchGraph *graph);

/* "switch 'name' (GUID)", for a refusal. */
char *describe_switch(const SwitchGraph *graph, uint32_t at);

/* The head of a `for` over the trunks that leave a switch. */
#define EACH_TRUNK(trunk, graph, from)                                                             \
    uint32_t trunk = (graph)->switches[from].first_trunk,                                          \
             trunk##_end = (graph)->switches[from].end_trunk;                                      \
    (trunk) < trunk##_end;                                                                         \
    (trunk)++

/* The same over its exits. */
#define EACH_EXIT(exit, graph, from)                                                               \
    uint32_t exit = (graph)->switches[from].first_exit,                                            \
             exit##_end = (exit) + (graph)->switches[from].exit_count;                             \
    (exit) < exit##_end;                                                                           \
    (exit)++
