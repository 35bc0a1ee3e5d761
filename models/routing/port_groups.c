/* All the waits of the tables' own routes go into a graph that is kept free of cycles. Then, for
 * one target switch at a time and outwards from it, a port joins a group if the waits that it
 * brings fit in too: on the next switch's group, and of the table routes that come in.
 *
 * A group leads only to switches that are `open`: their group holds all their table ports for the
 * target. A packet that has left its table route therefore meets no wait that was not tried. */
#include "models/routing/port_groups.h"

#include <string.h>

#include "models/routing/dependencies.h"

/* One switch, as it stands to the target in hand. */
typedef struct {
    uint32_t hops;  /* by the table; TOPO_NONE if that does not lead there */
    bool is_used;   /* traffic for the target may cross it */
    bool is_routed; /* each LID of the target has an entry that leads to a switch */
    bool is_open;
    PortSet entries, inputs; /* the ports by which table routes leave, and come in */
    PortSet group;
} Stop;

typedef struct {
    uint32_t back;            /* the exit in the other direction */
    PortSet awaited, feeders; /* waits known to be in the graph: by port, ahead and behind */
} ExitWaits;

typedef struct {
    const Routes *routes;
    const SwitchGraph *graph;
    Dependencies *dependencies;
    ExitWaits *exits;
    PortSet *exit_ports; /* by switch */
    Stop *stops;
    uint32_t *order, *stack;
    GArray *lids; /* of uint16_t: those of the target's endpoints */
} Grouper;

static void map_exits(Grouper *grouper)
{
    const SwitchGraph *graph = grouper->graph;
    for (uint32_t at = 0; at < graph->switch_count; at++) {
        for (EACH_EXIT(exit, graph, at)) {
            SwitchExit out = graph->exits[exit];
            PortRef ref = {graph->switches[at].node, out.port};
            grouper->exits[exit].back =
                switch_exit(graph, out.peer, topology_port(graph->topology, ref)->peer.port);
            port_set_add(&grouper->exit_ports[at], out.port);
        }
    }
}

static void list_lids(const Grouper *grouper, uint32_t target)
{
    const GraphSwitch *sw = &grouper->graph->switches[target];
    g_array_set_size(grouper->lids, 0);
    for (uint32_t i = 0; i < sw->endpoint_count; i++) {
        for (unsigned offset = 0; offset < grouper->graph->lids_per_endpoint; offset++) {
            uint16_t lid = sw->endpoints[i].lid + offset;
            if (sw->endpoints[i].lid && lid <= grouper->routes->top_lid)
                g_array_append_val(grouper->lids, lid);
        }
    }
}

static uint16_t lid_at(const Grouper *grouper, unsigned index)
{
    return g_array_index(grouper->lids, uint16_t, index);
}

/* TOPO_NONE unless the entry leads to another switch. */
static uint32_t table_exit(const Grouper *grouper, uint32_t at, uint16_t lid)
{
    uint8_t port = grouper->routes->tables[grouper->graph->switches[at].node][lid];
    return port_set_has(&grouper->exit_ports[at], port) ? switch_exit(grouper->graph, at, port)
                                                        : TOPO_NONE;
}

/* False if the wait would close a cycle. */
static bool admit_wait(const Grouper *grouper, uint32_t from, uint32_t to)
{
    const SwitchExit *exits = grouper->graph->exits;
    if (port_set_has(&grouper->exits[from].awaited, exits[to].port))
        return true;
    uint32_t barred;
    if (!dependencies_add_path(grouper->dependencies, (uint32_t[]){from, to}, 2, &barred))
        return false;
    port_set_add(&grouper->exits[from].awaited, exits[to].port);
    port_set_add(&grouper->exits[to].feeders, exits[grouper->exits[from].back].port);
    return true;
}

/* `passed` holds, for each switch, the last LID whose route went through it. */
static bool admit_route(const Grouper *grouper, uint32_t at, uint16_t lid, uint16_t *passed)
{
    for (uint32_t exit = table_exit(grouper, at, lid); exit != TOPO_NONE && passed[at] != lid;) {
        passed[at] = lid;
        at = grouper->graph->exits[exit].peer;
        uint32_t next = table_exit(grouper, at, lid);
        if (next != TOPO_NONE && !admit_wait(grouper, exit, next))
            return false;
        exit = next;
    }
    return true;
}

static bool admit_table_routes(const Grouper *grouper)
{
    const SwitchGraph *graph = grouper->graph;
    g_autofree uint16_t *passed = g_new0(uint16_t, graph->switch_count);
    for (uint32_t target = 0; target < graph->switch_count; target++) {
        list_lids(grouper, target);
        for (unsigned i = 0; i < grouper->lids->len; i++)
            for (uint32_t at = 0; at < graph->switch_count; at++)
                if (graph->switches[at].endpoint_count &&
                    !admit_route(grouper, at, lid_at(grouper, i), passed))
                    return false;
    }
    return true;
}

static void read_entries(const Grouper *grouper, uint32_t at)
{
    const uint8_t *table = grouper->routes->tables[grouper->graph->switches[at].node];
    Stop *stop = &grouper->stops[at];
    *stop = (Stop){.hops = TOPO_NONE};
    for (unsigned i = 0; i < grouper->lids->len; i++)
        port_set_add(&stop->entries, table[lid_at(grouper, i)]);
    stop->is_routed = port_set_is_empty(port_set_without(stop->entries, &grouper->exit_ports[at]));
}

/* Along the routes to the target's first LID. Returns how many switches are in `order`. */
static uint32_t order_by_hops(const Grouper *grouper, uint32_t target)
{
    const SwitchGraph *graph = grouper->graph;
    uint32_t count = 1;
    grouper->order[0] = target;
    grouper->stops[target].hops = 0;
    for (uint32_t next = 0; next < count; next++) {
        uint32_t at = grouper->order[next];
        for (EACH_EXIT(exit, graph, at)) {
            uint32_t peer = graph->exits[exit].peer;
            if (grouper->stops[peer].hops == TOPO_NONE &&
                table_exit(grouper, peer, lid_at(grouper, 0)) == grouper->exits[exit].back) {
                grouper->stops[peer].hops = grouper->stops[at].hops + 1;
                grouper->order[count++] = peer;
            }
        }
    }
    return count;
}

static bool is_nearer(const Stop *next, const Stop *stop)
{
    return next->hops != TOPO_NONE && next->hops + 1 == stop->hops;
}

/* A switch that no traffic crosses may have a roundabout route, whose waits would bar others. */
static void find_used_switches(const Grouper *grouper)
{
    const SwitchGraph *graph = grouper->graph;
    uint32_t depth = 0;
    for (uint32_t at = 0; at < graph->switch_count; at++) {
        grouper->stops[at].is_used = graph->switches[at].endpoint_count > 0;
        if (grouper->stops[at].is_used)
            grouper->stack[depth++] = at;
    }
    while (depth) {
        uint32_t at = grouper->stack[--depth];
        for (EACH_EXIT(exit, graph, at)) {
            SwitchExit out = graph->exits[exit];
            Stop *next = &grouper->stops[out.peer];
            bool is_entry = port_set_has(&grouper->stops[at].entries, out.port);
            if (is_entry)
                port_set_add(&next->inputs, graph->exits[grouper->exits[exit].back].port);
            if (!next->is_used && (is_entry || is_nearer(next, &grouper->stops[at]))) {
                next->is_used = true;
                grouper->stack[depth++] = out.peer;
            }
        }
    }
}

static bool admit_exit(const Grouper *grouper, uint32_t at, uint32_t exit)
{
    const SwitchGraph *graph = grouper->graph;
    uint32_t peer = graph->exits[exit].peer;
    PortSet ahead = port_set_without(grouper->stops[peer].group, &grouper->exits[exit].awaited);
    for (unsigned port; (port = port_set_take(&ahead)) != PORT_SET_END;)
        if (!admit_wait(grouper, exit, switch_exit(graph, peer, port)))
            return false;
    PortSet behind = port_set_without(grouper->stops[at].inputs, &grouper->exits[exit].feeders);
    for (unsigned port; (port = port_set_take(&behind)) != PORT_SET_END;)
        if (!admit_wait(grouper, grouper->exits[switch_exit(graph, at, port)].back, exit))
            return false;
    return true;
}

static void form_group(const Grouper *grouper, uint32_t at)
{
    Stop *stop = &grouper->stops[at];
    for (EACH_EXIT(exit, grouper->graph, at)) {
        SwitchExit out = grouper->graph->exits[exit];
        const Stop *next = &grouper->stops[out.peer];
        if (next->is_open && is_nearer(next, stop) && admit_exit(grouper, at, exit))
            port_set_add(&stop->group, out.port);
    }
    stop->is_open =
        stop->is_routed && port_set_is_empty(port_set_without(stop->entries, &stop->group));
}

/* A switch that has no number left keeps to its table, which is always safe. */
static unsigned number_group(PortGroups *groups, GArray *sets, const PortSet *group)
{
    for (unsigned number = sets->len - 1; number > 0; number--)
        if (memcmp(&g_array_index(sets, PortSet, number), group, sizeof *group) == 0)
            return number;
    if (sets->len == MOST_PORT_GROUPS)
        return 0;
    groups->count++;
    groups->widest = MAX(groups->widest, port_set_count(group));
    return g_array_append_vals(sets, group, 1)->len - 1;
}

static void store_group(const Grouper *grouper, uint32_t at, PortGroups *groups)
{
    const PortSet *group = &grouper->stops[at].group;
    if (port_set_count(group) < 2)
        return;
    SwitchGroups *own = &groups->by_node[grouper->graph->switches[at].node];
    if (!own->by_lid) {
        own->by_lid = g_malloc0(grouper->routes->top_lid + 1);
        own->sets = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(PortSet)), 1);
    }
    unsigned number = number_group(groups, own->sets, group);
    for (unsigned i = 0; i < grouper->lids->len; i++)
        own->by_lid[lid_at(grouper, i)] = number;
}

static void group_towards(const Grouper *grouper, uint32_t target, PortGroups *groups)
{
    list_lids(grouper, target);
    if (grouper->lids->len == 0)
        return;
    for (uint32_t at = 0; at < grouper->graph->switch_count; at++)
        read_entries(grouper, at);
    uint32_t count = order_by_hops(grouper, target);
    find_used_switches(grouper);
    grouper->stops[target].is_open = true;
    for (uint32_t i = 1; i < count; i++) {
        uint32_t at = grouper->order[i];
        if (grouper->stops[at].is_used) {
            form_group(grouper, at);
            store_group(grouper, at, groups);
        }
    }
}

static void group_all(const Routes *routes, const SwitchGraph *graph, PortGroups *groups)
{
    g_autoptr(Dependencies) dependencies = dependencies_new(graph);
    g_autofree ExitWaits *exits = g_new0(ExitWaits, graph->exit_count);
    g_autofree PortSet *exit_ports = g_new0(PortSet, graph->switch_count);
    g_autofree Stop *stops = g_new0(Stop, graph->switch_count);
    g_autofree uint32_t *order = g_new0(uint32_t, graph->switch_count);
    g_autofree uint32_t *stack = g_new0(uint32_t, graph->switch_count);
    g_autoptr(GArray) lids = g_array_new(FALSE, FALSE, sizeof(uint16_t));
    Grouper grouper = {routes, graph, dependencies, exits, exit_ports, stops, order, stack, lids};
    map_exits(&grouper);
    if (!admit_table_routes(&grouper)) {
        groups->refusal = "the tables have a credit loop; ftree and updn make none";
        return;
    }
    for (uint32_t target = 0; target < graph->switch_count; target++)
        if (graph->switches[target].host_count)
            group_towards(&grouper, target, groups);
}

PortGroups *port_groups_new(const Routes *routes, const Topology *topology)
{
    PortGroups *groups = g_new(PortGroups, 1);
    *groups =
        (PortGroups){topology->node_count, g_new0(SwitchGroups, topology->node_count), 0, 0, NULL};
    if (routes->vl_count > 1) {
        groups->refusal = "the routes are spread over layers, each free of credit loops only on "
                          "its own paths; updn needs no layers";
        return groups;
    }
    g_autoptr(SwitchGraph) graph = switch_graph_new(topology);
    group_all(routes, graph, groups);
    return groups;
}

void port_groups_free(PortGroups *groups)
{
    if (!groups)
        return;
    for (uint32_t node = 0; node < groups->node_count; node++) {
        g_free(groups->by_node[node].by_lid);
        g_clear_pointer(&groups->by_node[node].sets, g_array_unref);
    }
    g_free(groups->by_node);
    g_free(groups);
}
