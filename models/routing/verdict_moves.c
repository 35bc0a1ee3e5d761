#include "models/routing/verdict_moves.h"

#include "models/routing/verdict_map.h"
#include "models/topology/lids.h"

typedef struct {
    RouteMap *before, *after;
    Moves *moves;
    bool *changed;      /* by switch */
    uint32_t *diverted; /* by switch, for the LID in hand: the routes that part here */
} Comparison;

/* The first switch from `at` whose entry has changed, or TOPO_NONE. */
static uint32_t parting(const Comparison *comparison, uint32_t at)
{
    const RouteMap *map = comparison->after;
    uint32_t end = map->hops[at].end;
    /* A route that comes to its end twice has been round a loop. */
    for (unsigned ends = 0; at != TOPO_NONE && ends < 2; at = hop_next(map, &map->hops[at])) {
        if (map->hops[at].out != comparison->before->hops[at].out)
            return at;
        ends += at == end;
    }
    return TOPO_NONE;
}

static void count_routes(Comparison *comparison)
{
    for (uint32_t at = 0; at < comparison->after->switch_count; at++) {
        const Hop *hop = &comparison->after->hops[at];
        uint32_t parts_at = hop->senders ? parting(comparison, at) : TOPO_NONE;
        if (parts_at == TOPO_NONE)
            continue;
        comparison->diverted[parts_at] += hop->senders;
        comparison->moves->routes += hop->senders;
        if (hop->fate < 0 && comparison->before->hops[at].fate > 0)
            comparison->moves->broken += hop->senders;
    }
}

static void keep_example(GArray *examples, const Move *move)
{
    unsigned place = examples->len;
    while (place && move->routes > g_array_index(examples, Move, place - 1).routes)
        place--;
    g_array_insert_vals(examples, place, move, 1);
    g_array_set_size(examples, MIN(examples->len, MOST_MOVES));
}

static void compare_lid(Comparison *comparison, PortRef target, uint16_t lid)
{
    route_map_follow(comparison->before, target, lid);
    route_map_follow(comparison->after, target, lid);
    if (target.port)
        count_routes(comparison);
    for (uint32_t at = 0; at < comparison->after->switch_count; at++) {
        const Hop *before = &comparison->before->hops[at], *after = &comparison->after->hops[at];
        if (before->out == after->out)
            continue;
        keep_example(comparison->moves->examples, &(Move){after->node, lid, target, before->out,
                                                          after->out, comparison->diverted[at]});
        comparison->moves->entries++;
        comparison->moves->switches += !comparison->changed[at];
        comparison->changed[at] = true;
        comparison->diverted[at] = 0;
    }
}

Moves *routes_compare(const Routes *before, const Routes *after, const Topology *topology)
{
    g_autoptr(RouteMap) old_map = route_map_new(before, topology);
    g_autoptr(RouteMap) map = route_map_new(after, topology);
    g_autofree bool *changed = g_new0(bool, map->switch_count);
    g_autofree uint32_t *diverted = g_new0(uint32_t, map->switch_count);
    Moves *moves = g_new0(Moves, 1);
    moves->examples = g_array_new(FALSE, FALSE, sizeof(Move));
    Comparison comparison = {old_map, map, moves, changed, diverted};
    for (unsigned i = 0; i < map->adapter_ports->len; i++) {
        PortRef target = g_array_index(map->adapter_ports, PortRef, i);
        const TopoPort *port = topology_port(topology, target);
        for (unsigned path = 0; path < port_lid_count(port); path++)
            compare_lid(&comparison, target, port->lid + path);
    }
    for (uint32_t at = 0; at < map->switch_count; at++) {
        PortRef own = {map->hops[at].node, 0};
        compare_lid(&comparison, own, topology_port(topology, own)->lid);
    }
    return moves;
}

void moves_free(Moves *moves)
{
    g_array_unref(moves->examples);
    g_free(moves);
}
