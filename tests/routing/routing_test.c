/* What every engine owes. `_i` is the engine. */
#include "tests/routing/fabrics.h"
#include "tests/support/test.h"

static const Damage worn = {.lose_cable = 5, .lose_host = 20, .aggregation_nodes = true};

static uint16_t lid_of(const Topology *topology, const char *name, uint8_t port)
{
    return topology->nodes[node_called(topology, name)].ports[port].lid;
}

TEST(minhop_is_the_default_engine)
{
    ck_assert_str_eq(routing_engine_names[MINHOP], "minhop");
    ck_assert_str_eq(routing_engine_names[FTREE], "ftree");
    ck_assert_ptr_null(routing_engine_names[ENGINE_COUNT]);
}

TEST_ROWS(every_switch_reaches_every_lid, ENGINE_COUNT)
{
    g_autoptr(Topology) topology = load_fabric("fat-tree:k=8");
    g_autoptr(Routes) routes = route_fabric(_i, topology);
    ck_assert_uint_eq(routes->top_lid, 128 + 80);
    for (uint32_t node = 0; node < topology->node_count; node++) {
        if (topology->nodes[node].kind != NODE_SWITCH) {
            ck_assert_ptr_null(routes->tables[node]);
            continue;
        }
        ck_assert_uint_eq(routes->tables[node][0], NO_ROUTE);
        ck_assert_uint_eq(routes->tables[node][topology->nodes[node].ports[0].lid], 0);
        for (uint16_t lid = 1; lid <= routes->top_lid; lid++)
            g_array_unref(trace_route(topology, routes, node, lid));
    }
}

TEST_ROWS(a_lid_that_no_port_holds_has_no_route, ENGINE_COUNT)
{
    g_autoptr(Topology) topology = load_fabric("leaf-spine:leaves=3,spines=2,hosts=3");
    TopoPort *port = &topology->nodes[node_called(topology, "h1")].ports[1];
    uint16_t vacated = port->lid;
    port->lid = MAX_UNICAST_LID;
    g_autoptr(Routes) routes = route_fabric(_i, topology);
    const uint8_t *table = routes->tables[node_called(topology, "spine1")];
    ck_assert_uint_eq(table[vacated], NO_ROUTE);
    ck_assert_uint_eq(table[MAX_UNICAST_LID - 1], NO_ROUTE);
    ck_assert_uint_eq(table[MAX_UNICAST_LID], 1);
}

static const struct {
    const char *cables;
    unsigned pairs, unreachable, max_hops;
} small_fabrics[] = {
    {"h0:1 -- h1:1", 2, 0, 1},
    {"h0:1 -- a:1; h1:1 -- a:2; h2:1 -- a:3", 6, 0, 2},
    {"a:1 -- b:1; b:2 -- c:1; c:2 -- a:2", 0, 0, 0},
    /* A cable from a switch to itself. */
    {"h0:1 -- a:1; a:2 -- a:3; a:4 -- b:2; h1:1 -- b:1", 2, 0, 3},
    /* Both ports of a host on one leaf, and on two. */
    {"h0:1 -- a:1; h0:2 -- a:2; h1:1 -- a:3; h1:2 -- b:1; a:4 -- c:1; b:2 -- c:2", 12, 0, 4},
    /* A host does not forward, so each port reaches only the other on its switch. */
    {"h0:1 -- a:1; h1:1 -- a:2; h1:2 -- b:1; h2:1 -- b:2", 12, 8, 2},
};

TEST_ROWS(odd_small_fabrics_are_served, ENGINE_COUNT *G_N_ELEMENTS(small_fabrics))
{
    int row = _i / ENGINE_COUNT;
    g_autoptr(Topology) topology = cable_fabric(small_fabrics[row].cables);
    g_autoptr(Verdict) verdict = judge_engine(_i % ENGINE_COUNT, topology);
    ck_assert_uint_eq(verdict->pairs, small_fabrics[row].pairs);
    ck_assert_uint_eq(verdict->unreachable, small_fabrics[row].unreachable);
    ck_assert_uint_eq(verdict->misdelivered, 0);
    ck_assert_uint_eq(verdict->max_hops, small_fabrics[row].max_hops);
}

TEST_ROWS(parallel_cables_carry_one_destination_each, ENGINE_COUNT)
{
    g_autoptr(Topology) topology =
        cable_fabric("h0:1 -- a:1; h1:1 -- a:2; h2:1 -- a:3; h3:1 -- a:4;"
                     "h4:1 -- b:1; h5:1 -- b:2; h6:1 -- b:3; h7:1 -- b:4;"
                     "a:5 -- b:8; a:6 -- b:7; a:7 -- b:6; a:9 -- b:5");
    g_autoptr(Routes) routes = route_fabric(_i, topology);
    g_autoptr(Verdict) verdict = routes_judge(routes, topology);
    ck_assert_uint_eq(verdict->max_link_load, 4);
    ck_assert_uint_eq(worst_shift(topology, routes), 1);
    ck_assert_uint_eq(routes->tables[node_called(topology, "b")][lid_of(topology, "h6", 1)], 3);
}

TEST_ROWS(the_widest_switches_are_served, ENGINE_COUNT)
{
    g_autoptr(Topology) topology = load_fabric("leaf-spine:leaves=254,spines=2,hosts=2");
    g_autoptr(Verdict) verdict = judge_engine(_i, topology);
    ck_assert_uint_eq(verdict->unreachable + verdict->misdelivered, 0);
    ck_assert_uint_eq(verdict->max_link_load, 2 * 253);
}

TEST_ROWS(the_order_of_nodes_does_not_change_the_tables, 10 * ENGINE_COUNT)
{
    Random random = {_i};
    g_autoptr(Topology) whole = load_fabric("fat-tree:k=6");
    g_autoptr(Topology) first =
        disturb_fabric(whole, _i < ENGINE_COUNT ? (Damage){0} : worn, &random);
    g_autoptr(Topology) second = disturb_fabric(first, (Damage){0}, &random);
    g_autoptr(Routes) expected = route_fabric(_i % ENGINE_COUNT, first);
    g_autoptr(Routes) routes = route_fabric(_i % ENGINE_COUNT, second);
    for (uint32_t node = 0; node < first->node_count; node++)
        if (expected->tables[node])
            ck_assert_mem_eq(routes->tables[node_called(second, first->nodes[node].description)],
                             expected->tables[node], expected->top_lid + 1);
}

TEST_ROWS(guids_and_lids_do_not_change_the_routes, ENGINE_COUNT)
{
    Random random = {1};
    g_autoptr(Topology) first = load_fabric("fat-tree:k=8");
    g_autoptr(Topology) second = load_fabric("fat-tree:k=8");
    uint16_t mirror = first->node_count + 1;
    for (uint32_t node = 0; node < second->node_count; node++) {
        TopoPort *port = &second->nodes[node].ports[second->nodes[node].kind == NODE_CA];
        second->nodes[node].guid = port->guid = random_next(&random);
        port->lid = mirror - port->lid;
    }
    g_autoptr(Routes) expected = route_fabric(_i, first);
    g_autoptr(Routes) routes = route_fabric(_i, second);
    unsigned differences = 0;
    for (uint32_t node = 0; node < first->node_count; node++)
        for (uint16_t lid = 1; routes->tables[node] && lid < mirror; lid++)
            differences += routes->tables[node][mirror - lid] != expected->tables[node][lid];
    ck_assert_uint_eq(differences, 0);
}

/* max_link_load under OpenSM 3.3.23; for ftree, with the roots given where it needs them. */
static const struct {
    const char *path;
    uint64_t pairs, load[ENGINE_COUNT];
} measured[] = {
    {SHARED "opensm/fat-tree-k4.topo", 240, {24, 14}},
    {SHARED "opensm/fat-tree-k8.topo", 16256, {448, 124}},
    {SHARED "opensm/fat-tree-k8-cut3.topo", 16256, {440, 252}},
    {SHARED "opensm/leaf-spine-half.topo", 2256, {80, 80}},
    {SHARED "opensm/ring5.topo", 20, {3}},
    {SHARED "opensm/torus4x4.topo", 240, {14}},
    {SHARED "fabrics/stage-qdr-fdr10.topo", 20880, {472, 480}},
    {SHARED "fabrics/topograph-ndr.topo", 338142, {2408, 2196}},
    {SHARED "fabrics/selene-compute-hdr.topo", 18839940, {13105, 14659}},
};

TEST_ROWS_WITH(load_is_within_5_percent_of_opensm, G_N_ELEMENTS(measured), SHARED "opensm")
{
    g_autoptr(Topology) topology = load_fabric(measured[_i].path);
    for (int engine = 0; engine < ENGINE_COUNT && measured[_i].load[engine]; engine++) {
        g_autoptr(Verdict) verdict = judge_engine(engine, topology);
        ck_assert_uint_eq(verdict->pairs, measured[_i].pairs);
        ck_assert_uint_eq(verdict->unreachable + verdict->misdelivered, 0);
        ck_assert_uint_le(verdict->max_link_load, measured[_i].load[engine] * 105 / 100);
        if (engine == FTREE)
            ck_assert_uint_eq(verdict->credit_loop->len, 0);
    }
}
