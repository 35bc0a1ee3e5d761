#include "tests/routing/fabrics.h"

#include "models/topology/lids.h"
#include "models/topology/load.h"
#include "tests/support/test.h"

enum { SPARE_PORTS = 4, TYPED_PORTS = 16 };

static Topology *with_lids(Topology *topology)
{
    ck_assert(topology_assign_lid_ranges(topology, 0, NULL));
    return topology;
}

Topology *load_fabric(const char *spec)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    Topology *topology = topology_load(spec, (TopologyOrigin){0}, warnings, &error);
    assert_no_error(error);
    return with_lids(topology);
}

uint32_t node_called(const Topology *topology, const char *description)
{
    for (uint32_t node = 0; node < topology->node_count; node++)
        if (g_str_equal(topology->nodes[node].description, description))
            return node;
    return TOPO_NONE;
}

static uint32_t add_node(Topology *topology, NodeKind kind, uint8_t ports, const char *description)
{
    uint64_t guid = UINT64_C(0xABC) << 40 | topology->node_count << 8;
    uint32_t node = topology_add_node(topology, kind, ports, guid, description);
    for (unsigned port = 1; kind == NODE_CA && port <= ports; port++)
        topology->nodes[node].ports[port].guid = guid + port;
    return node;
}

static PortRef typed_port(Topology *topology, char *text)
{
    g_auto(GStrv) parts = g_strsplit(g_strstrip(text), ":", 2);
    uint32_t node = node_called(topology, parts[0]);
    if (node == TOPO_NONE)
        node = add_node(topology, *text == 'h' ? NODE_CA : NODE_SWITCH, TYPED_PORTS, parts[0]);
    return (PortRef){node, g_ascii_strtoull(parts[1], NULL, 10)};
}

Topology *cable_fabric(const char *cables)
{
    Topology *topology = topology_new();
    g_auto(GStrv) list = g_strsplit(cables, ";", -1);
    for (char **cable = list; *cable; cable++) {
        g_auto(GStrv) ends = g_strsplit(*cable, "--", 2);
        PortRef near = typed_port(topology, ends[0]);
        topology_connect(topology, near, typed_port(topology, ends[1]));
    }
    return with_lids(topology);
}

static bool happens(Random *random, unsigned percent)
{
    return random_below(random, 100) < percent;
}

/* Returns each node's new index. */
static uint32_t *copy_nodes_shuffled(Topology *copy, const Topology *topology, Random *random)
{
    g_autofree uint32_t *order = g_new0(uint32_t, topology->node_count);
    for (uint32_t i = 0; i < topology->node_count; i++) {
        uint32_t other = random_below(random, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    uint32_t *moved = g_new0(uint32_t, topology->node_count);
    for (uint32_t i = 0; i < topology->node_count; i++) {
        const TopoNode *node = &topology->nodes[order[i]];
        uint8_t ports = node->port_count + (node->kind == NODE_SWITCH ? SPARE_PORTS : 0);
        moved[order[i]] = topology_add_node(copy, node->kind, ports, node->guid, node->description);
        for (unsigned port = 0; port <= node->port_count; port++) {
            copy->nodes[i].ports[port].guid = node->ports[port].guid;
            copy->nodes[i].ports[port].lid = node->ports[port].lid;
        }
    }
    return moved;
}

static void add_extras(Topology *copy, Damage damage, Random *random)
{
    uint32_t count = copy->node_count;
    for (uint32_t node = 0; node < count; node++) {
        if (copy->nodes[node].kind != NODE_SWITCH)
            continue;
        uint8_t last = copy->nodes[node].port_count;
        if (damage.aggregation_nodes)
            topology_connect(copy, (PortRef){node, last},
                             (PortRef){add_node(copy, NODE_CA, 1, "Aggregation Node"), 1});
        if (happens(random, damage.gain_host))
            topology_connect(copy, (PortRef){node, last - 1},
                             (PortRef){add_node(copy, NODE_CA, 1, "extra"), 1});
        if (!happens(random, damage.gain_cable))
            continue;
        PortRef far = {random_below(random, count), 0};
        while (copy->nodes[far.node].kind != NODE_SWITCH)
            far.node = random_below(random, count);
        far.port = copy->nodes[far.node].port_count - 3;
        if (!port_is_cabled(topology_port(copy, far)))
            topology_connect(copy, (PortRef){node, last - 2}, far);
    }
}

Topology *disturb_fabric(const Topology *topology, Damage damage, Random *random)
{
    Topology *copy = topology_new();
    g_autofree uint32_t *moved = copy_nodes_shuffled(copy, topology, random);
    for (uint32_t i = 0; i < topology->cable_count; i++) {
        PortRef a = topology->cables[i].ends[0], b = topology->cables[i].ends[1];
        bool to_host = topology->nodes[a.node].kind != topology->nodes[b.node].kind;
        if (!happens(random, to_host ? damage.lose_host : damage.lose_cable))
            topology_connect(copy, (PortRef){moved[a.node], a.port},
                             (PortRef){moved[b.node], b.port});
    }
    add_extras(copy, damage, random);
    return with_lids(copy);
}

Routes *serve_fabric(RoutingRequest request, Topology *topology)
{
    g_autoptr(GError) error = NULL;
    Routes *routes = routes_serve(&request, topology, &error);
    assert_no_error(error);
    return routes;
}

/* The fabric has its LIDs already, so serving it changes nothing. */
Routes *try_engine(int engine, const Topology *topology, GError **error)
{
    return routes_serve(&(RoutingRequest){.engines = {1, {engine}}}, (Topology *)topology, error);
}

Routes *route_fabric(int engine, const Topology *topology)
{
    g_autoptr(GError) error = NULL;
    Routes *routes = try_engine(engine, topology, &error);
    assert_no_error(error);
    return routes;
}

Verdict *judge_engine(int engine, const Topology *topology)
{
    g_autoptr(Routes) routes = route_fabric(engine, topology);
    return routes_judge(routes, topology);
}

void assert_sound(const Topology *topology, const Routes *routes)
{
    g_autoptr(Verdict) verdict = routes_judge(routes, topology);
    g_autoptr(Verdict) shortest = judge_engine(MINHOP, topology);
    ck_assert_uint_eq(verdict->unreachable, shortest->unreachable);
    ck_assert_uint_eq(verdict->misdelivered, 0);
    ck_assert_uint_eq(verdict->credit_loop->len, 0);
}

static bool holds_lid(const TopoPort *port, uint16_t lid)
{
    return port->lid >> port->lmc == lid >> port->lmc;
}

GArray *trace_route(const Topology *topology, const Routes *routes, uint32_t node, uint16_t lid)
{
    GArray *route = g_array_new(FALSE, FALSE, sizeof(PortRef));
    PortRef at = {node, 0};
    while (!holds_lid(topology_port(topology, at), lid)) {
        PortRef out = {at.node, routes->tables[at.node] ? routes->tables[at.node][lid] : NO_ROUTE};
        if (out.port == NO_ROUTE || !port_is_cabled(topology_port(topology, out)) ||
            route->len > topology->node_count)
            ck_abort_msg("LID %u is lost at %s", lid, topology->nodes[at.node].description);
        g_array_append_val(route, out);
        at = topology_port(topology, out)->peer;
        if (topology->nodes[at.node].kind == NODE_SWITCH)
            at.port = 0;
    }
    return route;
}

static GPtrArray *numbered_host_ports(const Topology *topology)
{
    GPtrArray *ports = g_ptr_array_new();
    for (;;) {
        g_autofree char *name = g_strdup_printf("h%u", ports->len);
        uint32_t node = node_called(topology, name);
        if (node == TOPO_NONE)
            return ports;
        g_ptr_array_add(ports, &topology->nodes[node].ports[1]);
    }
}

unsigned worst_shift(const Topology *topology, const Routes *routes)
{
    g_autoptr(GPtrArray) hosts = numbered_host_ports(topology);
    unsigned worst = 0;
    for (guint shift = 1; shift < hosts->len; shift++) {
        g_autofree unsigned *flows = g_new0(unsigned, 2 * topology->cable_count);
        for (guint i = 0; i < hosts->len; i++) {
            const TopoPort *from = hosts->pdata[i], *to = hosts->pdata[(i + shift) % hosts->len];
            g_autoptr(GArray) route = trace_route(topology, routes, from->peer.node, to->lid);
            for (guint hop = 0; hop < route->len; hop++) {
                PortRef out = g_array_index(route, PortRef, hop);
                uint32_t way = cable_end(topology, out);
                flows[way]++;
                worst = MAX(worst, flows[way]);
            }
        }
    }
    return worst;
}
