/* Tables and cables, laid out for following routes. The routes to one LID form a tree, so all of
 * them are followed in one visit to each switch. Switches are numbered from 0 here. */
#pragma once

#include "models/routing/routing.h"

/* A route's fate is its length in cables from the switch in hand, or one of these. */
enum { FATE_UNKNOWN = 0, FATE_UNREACHABLE = -1, FATE_MISDELIVERED = -2 };

/* The sending side of a switch's port. */
typedef struct {
    PortRef port;
    uint32_t next; /* the switch at the far end, or TOPO_NONE */
} Channel;

typedef struct {
    const uint8_t *table;
    uint32_t node;
    uint32_t first_channel; /* that of port 0 */
    uint32_t island;        /* the lowest switch that cables between switches join it to */
    uint8_t port_count;
    uint8_t adapters; /* ports cabled to it */
    /* For the LID that was followed last: */
    uint8_t senders; /* the adapters, less the target */
    uint8_t out;
    int32_t fate; /* unknown where no route passes */
    uint32_t end; /* the switch at which the route ends, or first comes back */
} Hop;

typedef struct {
    const Topology *topology;
    const Routes *routes;
    uint32_t *numbers; /* by node; TOPO_NONE if it is no switch */
    Hop *hops;
    Channel *channels;
    uint32_t switch_count, channel_count;
    GArray *adapter_ports; /* of PortRef: the cabled ones */
    uint32_t *trail;       /* the switches of one walk */
    uint32_t *relays;      /* those that deliver through another, each after its next hop */
    uint32_t relay_count;
} RouteMap;

RouteMap *route_map_new(const Routes *routes, const Topology *topology);
void route_map_free(RouteMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RouteMap, route_map_free)

/* Follows `lid` from every adapter. `target` is an adapter's port, or a switch's port 0. */
void route_map_follow(RouteMap *map, PortRef target, uint16_t lid);

/* The switch that holds a port or is cabled to it, or TOPO_NONE. */
static inline uint32_t route_map_home(const RouteMap *map, PortRef port)
{
    return map->numbers[port.port ? topology_port(map->topology, port)->peer.node : port.node];
}

static inline uint8_t hop_entry(const RouteMap *map, const Hop *hop, uint16_t lid)
{
    return lid && lid <= map->routes->top_lid ? hop->table[lid] : NO_ROUTE;
}

/* The switch that the entry in hand leads to, or TOPO_NONE. */
static inline uint32_t hop_next(const RouteMap *map, const Hop *hop)
{
    return hop->out > hop->port_count ? TOPO_NONE
                                      : map->channels[hop->first_channel + hop->out].next;
}
