#include "tests/routing/fabrics.h"
#include "tests/support/test.h"

/* Port 2 leads along the first dimension, and port 4 along the second. */
static void assert_corner_to_corner(const Topology *topology, const Routes *routes, unsigned offset,
                                    const char *expected)
{
    uint16_t lid = topology->nodes[node_called(topology, "h11")].ports[1].lid + offset;
    g_autoptr(GArray) route = trace_route(topology, routes, node_called(topology, "sw0"), lid);
    g_autoptr(GString) ports = g_string_new(NULL);
    for (guint i = 0; i < route->len; i++)
        g_string_append_printf(ports, "%u", g_array_index(route, PortRef, i).port);
    ck_assert_str_eq(ports->str, expected);
}

TEST_ROWS(dimensions_go_in_order_and_backwards_for_odd_lids_given_a_second_vl, 2)
{
    g_autoptr(Topology) topology = load_fabric("mesh:dims=4x3");
    g_autoptr(Routes) routes =
        serve_fabric((RoutingRequest){{1, {DOR}}, .data_vls = 1 + _i, .lmc = 1}, topology);
    assert_corner_to_corner(topology, routes, 0, "222441");
    assert_corner_to_corner(topology, routes, 1, _i ? "442221" : "222441");
    ck_assert_uint_eq(routes->vl_count, 1 + _i);
    assert_sound(topology, routes);
}

TEST(the_busiest_cable_of_a_mesh_carries_half_a_row_to_half_of_all)
{
    g_autoptr(Topology) topology = load_fabric("mesh:dims=6x6");
    g_autoptr(Verdict) verdict = judge_engine(DOR, topology);
    ck_assert_uint_eq(verdict->max_link_load, 3 * 18);
}
