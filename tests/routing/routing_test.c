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
    g_autoptr(Topology) topology = load_fabric("star");
    g_autoptr(Routes) routes = serve_fabric((RoutingRequest){0}, topology);
    ck_assert_str_eq(routes->engine, "minhop");
    ck_assert_uint_eq(routes->refusals->len, 0);
    ck_assert_uint_eq(routes->vl_count, 1);
    ck_assert_ptr_null(routing_engine_names[ENGINE_COUNT]);
}

TEST(a_list_of_engines_is_read_as_people_type_it)
{
    EngineList list;
    ck_assert(engine_list_parse(" dor,DFSSSP, sssp dnup,updn,ftree,minhop,", &list, NULL));
    ck_assert_uint_eq(list.count, ENGINE_COUNT);
    ck_assert_mem_eq(list.engines, ((uint8_t[]){DOR, DFSSSP, SSSP, DNUP, UPDN, FTREE, MINHOP}),
                     ENGINE_COUNT);
}

static const struct {
    const char *text, *cause;
} bad_lists[] = {
    {"ftree,updown", "did you mean 'updn'?"},
    {"ftree,FTREE", "ftree is given twice"},
    {" , ", "name an engine"},
};

TEST_ROWS(a_bad_list_of_engines_is_refused, G_N_ELEMENTS(bad_lists))
{
    g_autoptr(GError) error = NULL;
    ck_assert(!engine_list_parse(bad_lists[_i].text, &(EngineList){0}, &error));
    assert_contains(error->message, bad_lists[_i].cause);
}

TEST(the_next_engine_serves_and_the_refusal_is_kept)
{
    g_autoptr(Topology) topology = load_fabric("ring");
    g_autoptr(Routes) routes =
        serve_fabric((RoutingRequest){.engines = {3, {FTREE, UPDN, MINHOP}}}, topology);
    ck_assert_str_eq(routes->engine, "updn");
    ck_assert_uint_eq(routes->refusals->len, 1);
    assert_contains((char *)routes->refusals->pdata[0], "ftree needs a fat tree, but switch 'sw");
}

TEST(when_all_engines_refuse_each_gives_its_cause)
{
    g_autoptr(Topology) topology = load_fabric("ring");
    g_autoptr(GError) error = NULL;
    RoutingRequest request = {{2, {FTREE, DFSSSP}}, .data_vls = 1};
    ck_assert_ptr_null(routes_serve(&request, topology, &error));
    assert_contains(error->message, "ftree needs a fat tree");
    assert_contains(error->message,
                    "dfsssp needs more than 1 data VL here, or a path from switch 'sw");
}

TEST(imported_tables_follow_guids_to_another_graph_with_their_lids)
{
    Random random = {1};
    g_autoptr(Topology) source = load_fabric("fat-tree:k=4");
    g_autoptr(Topology) found = disturb_fabric(source, (Damage){0}, &random);
    g_autoptr(Routes) tables = serve_fabric((RoutingRequest){{1, {FTREE}}, .lmc = 1}, source);
    g_autoptr(Routes) routes =
        serve_fabric((RoutingRequest){.imported = tables, .imported_for = source}, found);
    ck_assert_str_eq(routes->engine, "file");
    ck_assert_uint_eq(routes->top_lid, tables->top_lid);
    ck_assert_uint_eq(lid_of(found, "h9", 1), lid_of(source, "h9", 1));
    assert_sound(found, routes);
    ck_assert_uint_eq(worst_shift(found, routes), 1);
}

static unsigned count_ways(const Topology *topology, const Routes *routes, const char *from,
                           const char *to, unsigned lids)
{
    g_autoptr(GHashTable) ports = g_hash_table_new(NULL, NULL);
    for (unsigned offset = 0; offset < lids; offset++) {
        g_autoptr(GArray) route = trace_route(topology, routes, node_called(topology, from),
                                              lid_of(topology, to, 1) + offset);
        g_hash_table_add(ports, GUINT_TO_POINTER(g_array_index(route, PortRef, 0).port));
    }
    return g_hash_table_size(ports);
}

/* dor has two orders of dimensions, and so two neighbours to choose from. */
static const struct {
    const char *spec;
    unsigned ways, dor_ways;
} multipath[] = {
    {"fat-tree:k=8", 4, 2},
    {"leaf-spine:leaves=4,spines=2,hosts=8,cables=2", 4, 4},
    {"leaf-spine:leaves=4,spines=3,hosts=8", 3, 2},
};

TEST_ROWS(the_lids_of_a_port_take_different_ways, ENGINE_COUNT *G_N_ELEMENTS(multipath))
{
    int row = _i / ENGINE_COUNT, engine = _i % ENGINE_COUNT;
    g_autoptr(Topology) topology = load_fabric(multipath[row].spec);
    g_autoptr(Routes) routes = serve_fabric((RoutingRequest){{1, {engine}}, .lmc = 2}, topology);
    for (unsigned host = 8; host < 32; host++) {
        g_autofree char *name = g_strdup_printf("h%u", host);
        ck_assert_uint_eq(count_ways(topology, routes, "leaf0", name, 4),
                          engine == DOR ? multipath[row].dor_ways : multipath[row].ways);
    }
    assert_sound(topology, routes);
}

TEST_ROWS(an_lmc_leaves_the_routes_to_base_lids_as_they_were, ENGINE_COUNT)
{
    Random random = {1};
    g_autoptr(Topology) whole = load_fabric("fat-tree:k=6");
    g_autoptr(Topology) topology = disturb_fabric(whole, worn, &random);
    g_autoptr(Routes) routes = serve_fabric((RoutingRequest){{1, {_i}}, .lmc = 2}, topology);
    g_autoptr(Routes) plain = serve_fabric((RoutingRequest){.engines = {1, {_i}}}, topology);
    unsigned differences = 0;
    for (uint32_t node = 0; node < topology->node_count; node++)
        for (uint16_t lid = 1; plain->tables[node] && lid <= plain->top_lid; lid++)
            differences += plain->tables[node][lid] != NO_ROUTE &&
                           plain->tables[node][lid] != routes->tables[node][lid];
    ck_assert_uint_eq(differences, 0);
}

/* By engine: r if it refuses, L if it leaves a credit loop, or else the most VLs that it may need.
 * Dimension order on a torus needs no more than a VL for each set of wrap-around cables. */
static const struct {
    const char *spec, outcomes[ENGINE_COUNT + 1];
} generated[] = {
    {"leaf-spine:leaves=6,spines=2,hosts=8,cables=2", "1111111"},
    {"fat-tree:k=8,hosts=8,pods=3,cables=2", "1111111"},
    {"xgft:down=3x2x3x2,up=2x1x3", "1111111"},
    {"rail-optimised", "1111111"},
    {"dragonfly+:groups=5,leaves=3,spines=3", "1111111"},
    {"dragonfly+:groups=9,leaves=4,spines=4,global=1", "1111111"},
    {"mesh:dims=4x4", "L111L21"},
    {"mesh:dims=2x2x2x2", "Lr11L21"},
    {"torus:dims=5x5", "Lr11L44"},
    {"torus:dims=5x5x5", "Lr11L88"},
};

TEST_ROWS(generated_fabrics_are_served_or_refused, ENGINE_COUNT *G_N_ELEMENTS(generated))
{
    char outcome = generated[_i / ENGINE_COUNT].outcomes[_i % ENGINE_COUNT];
    g_autoptr(Topology) topology = load_fabric(generated[_i / ENGINE_COUNT].spec);
    g_autoptr(Routes) routes = try_engine(_i % ENGINE_COUNT, topology, NULL);
    ck_assert_int_eq(!routes, outcome == 'r');
    if (!routes)
        return;
    g_autoptr(Verdict) verdict = routes_judge(routes, topology);
    ck_assert_uint_eq(verdict->unreachable + verdict->misdelivered, 0);
    ck_assert_int_eq(verdict->credit_loop->len > 0, outcome == 'L');
    ck_assert_int_le(routes->vl_count, outcome == 'L' ? 1 : outcome - '0');
}

TEST_ROWS(any_fabric_is_served_with_no_credit_loop, 4 * 4)
{
    static const char *const specs[] = {"fat-tree:k=4", "fat-tree:k=6", "ring:switches=12",
                                        "torus"};
    static const uint8_t engines[] = {UPDN, DNUP, DFSSSP, DOR};
    Random random = {_i};
    g_autoptr(Topology) whole = load_fabric(specs[_i / 4]);
    for (unsigned round = 0; round < 100; round++) {
        Damage damage = {round % 40, round % 70, round % 30, round, round % 3 == 0};
        g_autoptr(Topology) topology = disturb_fabric(whole, damage, &random);
        RoutingRequest request = {{1, {engines[_i % 4]}}, .lmc = round % 2};
        g_autoptr(Routes) routes = serve_fabric(request, topology);
        assert_sound(topology, routes);
    }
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
    ck_assert_uint_eq(verdict->max_link_load, (_i == DOR ? 4 : 2) * 253);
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
