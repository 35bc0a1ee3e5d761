#include "tests/routing/fabrics.h"
#include "tests/support/test.h"

/* Only the paths of two cables wait for anything: five in each direction, which form its loop. */
TEST_ROWS(one_path_each_way_round_a_ring_of_five_moves_to_a_second_vl, 2)
{
    g_autoptr(Topology) topology = load_fabric("ring:switches=5");
    g_autoptr(Routes) routes = route_fabric(_i ? DOR : DFSSSP, topology);
    ck_assert_uint_eq(routes->vl_count, 2);
    unsigned by_distance[5] = {0};
    for (uint32_t from = 0; from < 5; from++)
        for (unsigned distance = 0; distance < 5; distance++)
            by_distance[distance] +=
                routes_path_sl(routes, topology, (PortRef){from, 1},
                               topology->nodes[(from + distance) % 5].ports[1].lid);
    ck_assert_mem_eq(by_distance, ((unsigned[]){0, 0, 1, 1, 0}), sizeof by_distance);
    assert_sound(topology, routes);
}

TEST(dfsssp_has_the_tables_of_sssp)
{
    g_autoptr(Topology) topology = load_fabric("torus:dims=5x4");
    g_autoptr(Routes) plain = route_fabric(SSSP, topology);
    g_autoptr(Routes) layered = route_fabric(DFSSSP, topology);
    for (uint32_t node = 0; node < topology->node_count; node++)
        if (plain->tables[node])
            ck_assert_mem_eq(layered->tables[node], plain->tables[node], plain->top_lid + 1);
}

TEST_ROWS(the_vls_that_are_needed_suffice_and_one_fewer_is_refused, 2)
{
    g_autoptr(Topology) topology = load_fabric("torus:dims=6x6");
    RoutingRequest request = {.engines = {1, {_i ? DOR : DFSSSP}}};
    g_autoptr(Routes) ample = serve_fabric(request, topology);
    request.data_vls = ample->vl_count;
    g_autoptr(Routes) routes = serve_fabric(request, topology);
    assert_sound(topology, routes);
    request.data_vls--;
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(routes_serve(&request, topology, &error));
    assert_contains(error->message, "a path from switch 'sw");
}

TEST(the_order_of_nodes_does_not_change_the_layers)
{
    Random random = {1};
    g_autoptr(Topology) first = load_fabric("torus:dims=5x4");
    g_autoptr(Topology) second = disturb_fabric(first, (Damage){0}, &random);
    g_autoptr(Routes) expected = route_fabric(DFSSSP, first);
    g_autoptr(Routes) routes = route_fabric(DFSSSP, second);
    for (uint32_t node = 0; node < first->node_count; node++)
        if (expected->layers[node])
            ck_assert_mem_eq(routes->layers[node_called(second, first->nodes[node].description)],
                             expected->layers[node], expected->top_lid + 1);
}
