#include "models/routing/verdict_map.h"

static void add_switch(RouteMap *map, uint32_t index)
{
    const TopoNode *node = &map->topology->nodes[index];
    Hop *hop = &map->hops[map->numbers[index]];
    *hop = (Hop){map->routes->tables[index], index, map->channel_count, .island = TOPO_NONE,
                 .port_count = node->port_count};
    for (unsigned number = 0; number <= node->port_count; number++) {
        uint32_t peer = node->ports[number].peer.node;
        bool is_cabled = port_is_cabled(&node->ports[number]);
        hop->adapters += is_cabled && map->topology->nodes[peer].kind == NODE_CA;
        map->channels[map->channel_count++] =
            (Channel){{index, number}, is_cabled ? map->numbers[peer] : TOPO_NONE};
    }
}

static void mark_island(RouteMap *map, uint32_t first)
{
    map->hops[first].island = map->trail[0] = first;
    for (uint32_t pending = 1; pending;) {
        const Hop *hop = &map->hops[map->trail[--pending]];
        for (unsigned port = 1; port <= hop->port_count; port++) {
            uint32_t next = map->channels[hop->first_channel + port].next;
            if (next == TOPO_NONE || map->hops[next].island != TOPO_NONE)
                continue;
            map->hops[next].island = first;
            map->trail[pending++] = next;
        }
    }
}

RouteMap *route_map_new(const Routes *routes, const Topology *topology)
{
    RouteMap *map = g_new(RouteMap, 1);
    *map = (RouteMap){topology, routes, .numbers = g_new(uint32_t, topology->node_count),
                      .adapter_ports = g_array_new(FALSE, FALSE, sizeof(PortRef))};
    size_t channels = 0;
    for (uint32_t i = 0; i < topology->node_count; i++) {
        const TopoNode *node = &topology->nodes[i];
        map->numbers[i] = node->kind == NODE_SWITCH ? map->switch_count++ : TOPO_NONE;
        channels += node->kind == NODE_SWITCH ? node->port_count + 1 : 0;
        for (unsigned port = 1; node->kind == NODE_CA && port <= node->port_count; port++)
            if (port_is_cabled(&node->ports[port]))
                g_array_append_vals(map->adapter_ports, &(PortRef){i, port}, 1);
    }
    map->hops = g_new0(Hop, map->switch_count);
    map->channels = g_new0(Channel, channels);
    map->trail = g_new(uint32_t, map->switch_count);
    map->relays = g_new(uint32_t, map->switch_count);
    for (uint32_t node = 0; node < topology->node_count; node++)
        if (topology->nodes[node].kind == NODE_SWITCH)
            add_switch(map, node);
    for (uint32_t at = 0; at < map->switch_count; at++)
        if (map->hops[at].island == TOPO_NONE)
            mark_island(map, at);
    return map;
}

void route_map_free(RouteMap *map)
{
    g_free(map->numbers);
    g_free(map->hops);
    g_free(map->channels);
    g_array_unref(map->adapter_ports);
    g_free(map->trail);
    g_free(map->relays);
    g_free(map);
}

/* The fate of a packet whose entry leads to no switch. */
static int32_t last_hop_fate(const RouteMap *map, const Hop *hop, PortRef target)
{
    PortRef out = {hop->node, hop->out};
    if (hop->out > hop->port_count)
        return FATE_UNREACHABLE;
    const TopoPort *port = topology_port(map->topology, out);
    if (out.port && !port_is_cabled(port))
        return FATE_UNREACHABLE;
    return port_ref_equal(out.port ? port->peer : out, target) ? 1 : FATE_MISDELIVERED;
}

/* Follows the tables until it meets a switch whose fate is known, and settles those on the way. */
static void walk(RouteMap *map, uint32_t at, PortRef target)
{
    uint32_t length = 0;
    while (map->hops[at].fate == FATE_UNKNOWN) {
        Hop *hop = &map->hops[at];
        uint32_t next = hop_next(map, hop);
        hop->end = at;
        if (next == TOPO_NONE) {
            hop->fate = last_hop_fate(map, hop, target);
            break;
        }
        hop->fate = FATE_UNREACHABLE; /* stands if the walk comes back */
        map->trail[length++] = at;
        at = next;
    }
    int32_t fate = map->hops[at].fate;
    uint32_t end = map->hops[at].end;
    while (length--) {
        if (fate > 0) {
            fate++;
            map->relays[map->relay_count++] = map->trail[length];
        }
        map->hops[map->trail[length]].fate = fate;
        map->hops[map->trail[length]].end = end;
    }
}

void route_map_follow(RouteMap *map, PortRef target, uint16_t lid)
{
    map->relay_count = 0;
    for (uint32_t at = 0; at < map->switch_count; at++) {
        Hop *hop = &map->hops[at];
        hop->out = hop_entry(map, hop, lid);
        hop->fate = FATE_UNKNOWN;
        hop->senders = hop->adapters;
    }
    /* The target's own switch goes first, so that it takes the blame for a loop that it is in. */
    uint32_t home = route_map_home(map, target);
    if (home != TOPO_NONE) {
        map->hops[home].senders -= target.port != 0;
        walk(map, home, target);
    }
    for (uint32_t at = 0; at < map->switch_count; at++)
        if (map->hops[at].senders)
            walk(map, at, target);
}
