#include "models/routing/verdict_traffic.h"
#include "tests/routing/fabrics.h"
#include "tests/support/test.h"

static const char *const fabrics[] = {"fat-tree:k=4", "ring:switches=6,hosts=2",
                                      "leaf-spine:leaves=5,spines=2,hosts=7"};

TEST_ROWS(the_worst_shift_is_that_of_a_plain_walk_in_any_order_of_nodes, G_N_ELEMENTS(fabrics))
{
    g_autoptr(Topology) ordered = load_fabric(fabrics[_i]);
    g_autoptr(Topology) topology = disturb_fabric(ordered, (Damage){0}, &(Random){_i});
    g_autoptr(Routes) routes = route_fabric(MINHOP, topology);
    RouteCongestion congestion = routes_congestion(routes, topology, 1, 1);
    ck_assert_uint_eq(congestion.shifts_tried, congestion.hosts - 1);
    ck_assert_uint_eq(congestion.worst_flows, worst_shift(topology, routes));
}

#define DUMBBELL "h0:1 -- a:1; h1:1 -- a:2; h2:1 -- b:1; h3:1 -- b:2; a:3 -- b:3"

/* Of three pairings, one keeps to the switches, and two share the middle cable. */
TEST(a_dumbbell_has_two_thirds_of_full_bisection)
{
    g_autoptr(Topology) topology = cable_fabric(DUMBBELL);
    g_autoptr(Routes) routes = route_fabric(MINHOP, topology);
    double bisection = routes_congestion(routes, topology, 1, 1).bisection;
    ck_assert_double_eq_tol(bisection, (1 + 0.5 + 0.5) / 3, 0.02);
    ck_assert(bisection == routes_congestion(routes, topology, 1, 1).bisection);
    ck_assert(bisection != routes_congestion(routes, topology, 2, 1).bisection);
}

TEST(a_flow_in_a_forwarding_loop_gets_nothing)
{
    g_autoptr(Topology) topology = cable_fabric("h0:1 -- a:1; h1:1 -- b:1; a:3 -- b:3");
    g_autoptr(Routes) routes = route_fabric(MINHOP, topology);
    uint16_t lid = topology->nodes[node_called(topology, "h1")].ports[1].lid;
    routes->tables[node_called(topology, "b")][lid] = 3;
    ck_assert_double_eq(routes_congestion(routes, topology, 1, 1).bisection, 0.5);
}
