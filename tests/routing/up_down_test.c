#include "tests/routing/fabrics.h"
#include "tests/support/test.h"

static uint64_t guid_of(const Topology *topology, const char *name)
{
    return topology->nodes[node_called(topology, name)].guid;
}

static unsigned switches_passed(const Topology *topology, const Routes *routes, const char *from,
                                const char *to)
{
    uint16_t lid = topology->nodes[node_called(topology, to)].ports[1].lid;
    g_autoptr(GArray) route = trace_route(topology, routes, node_called(topology, from), lid);
    return route->len;
}

TEST_ROWS(no_path_on_a_ring_passes_the_switch_opposite_the_root, 6)
{
    g_autoptr(Topology) topology = load_fabric("ring:switches=6");
    g_autofree char *root = g_strdup_printf("sw%d", _i);
    g_autofree char *before = g_strdup_printf("sw%d", (_i + 2) % 6);
    g_autofree char *after = g_strdup_printf("h%d", (_i + 4) % 6);
    uint64_t roots[] = {0xDEAD, guid_of(topology, root)};
    g_autoptr(Routes) routes =
        serve_fabric((RoutingRequest){{1, {UPDN}}, .roots = roots, .root_count = 2}, topology);
    assert_sound(topology, routes);
    ck_assert_uint_eq(switches_passed(topology, routes, before, after), 5);
}

TEST(roots_that_are_all_missing_are_refused)
{
    g_autoptr(Topology) topology = load_fabric("ring");
    g_autoptr(GError) error = NULL;
    RoutingRequest request = {{1, {UPDN}}, .roots = &(uint64_t){0xDEAD}, .root_count = 1};
    ck_assert_ptr_null(routes_serve(&request, topology, &error));
    assert_contains(error->message, "updn finds none of its roots, such as 0x000000000000dead");
}

TEST(adapters_on_two_roots_still_reach_each_other)
{
    Random random = {1};
    g_autoptr(Topology) whole = load_fabric("leaf-spine");
    g_autoptr(Topology) topology =
        disturb_fabric(whole, (Damage){.aggregation_nodes = true}, &random);
    uint64_t roots[] = {guid_of(topology, "spine0"), guid_of(topology, "spine1")};
    g_autoptr(Routes) routes =
        serve_fabric((RoutingRequest){{1, {UPDN}}, .roots = roots, .root_count = 2}, topology);
    g_autoptr(Verdict) verdict = routes_judge(routes, topology);
    ck_assert_uint_eq(verdict->unreachable + verdict->credit_loop->len, 0);
    ck_assert_uint_eq(verdict->max_hops, 4);
}

TEST_ROWS(a_full_tree_has_the_least_possible_load, 2)
{
    g_autoptr(Topology) topology = load_fabric("fat-tree:k=10");
    g_autoptr(Verdict) verdict = judge_engine(_i ? DNUP : UPDN, topology);
    ck_assert_uint_eq(verdict->max_link_load, 250 - 5);
}

/* Port 1 of a spine leads to l0, and port 2 to l1. */
TEST_ROWS(two_roots_are_joined_through_the_leaf_with_the_fewest_adapters, 2)
{
    g_autofree char *cables = g_strdup_printf(
        "s0:1 -- l0:1; s0:2 -- l1:1; s1:1 -- l0:2; s1:2 -- l1:2; h0:1 -- s0:3; h1:1 -- s1:3;"
        "h2:1 -- l0:3; h3:1 -- l1:3; h4:1 -- l%d:4",
        _i);
    g_autoptr(Topology) topology = cable_fabric(cables);
    uint64_t roots[] = {guid_of(topology, "s0"), guid_of(topology, "s1")};
    g_autoptr(Routes) routes =
        serve_fabric((RoutingRequest){{1, {UPDN}}, .roots = roots, .root_count = 2}, topology);
    uint16_t lid = topology->nodes[node_called(topology, "h1")].ports[1].lid;
    ck_assert_uint_eq(routes->tables[node_called(topology, "s0")][lid], _i ? 1 : 2);
}
