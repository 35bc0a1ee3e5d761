#include "tests/routing/fabrics.h"
#include "tests/support/test.h"

/* The least possible load: the routes into a leaf, over its cables. */
static const struct {
    const char *spec;
    unsigned load;
} full_trees[] = {
    {"fat-tree:k=2", 1},
    {"fat-tree:k=4", 16 - 2},
    {"fat-tree:k=6", 54 - 3},
    {"fat-tree:k=8", 128 - 4},
    {"fat-tree:k=10", 250 - 5},
    {"leaf-spine:leaves=2,spines=4,hosts=4", 4},
    {"leaf-spine:leaves=3,spines=5,hosts=5", 10},
    {"leaf-spine:leaves=18,spines=9,hosts=9", 17 * 9},
    {"leaf-spine:leaves=70,spines=2,hosts=2", 69 * 2},
    {"leaf-spine:leaves=4,spines=4,hosts=2", 6},
    {"leaf-spine:leaves=5,spines=4,hosts=3", 12},
    {"xgft:down=2x3x2x3,up=2x3x2", 36 - 2},
};

TEST_ROWS(no_shift_of_a_full_tree_shares_a_cable, 2 * G_N_ELEMENTS(full_trees))
{
    Random random = {_i};
    g_autoptr(Topology) whole = load_fabric(full_trees[_i / 2].spec);
    g_autoptr(Topology) topology =
        disturb_fabric(whole, (Damage){.aggregation_nodes = _i % 2}, &random);
    g_autoptr(Routes) routes = route_fabric(FTREE, topology);
    ck_assert_uint_eq(worst_shift(topology, routes), 1);
}

TEST_ROWS(a_full_tree_has_the_least_possible_load, G_N_ELEMENTS(full_trees))
{
    g_autoptr(Topology) topology = load_fabric(full_trees[_i].spec);
    g_autoptr(Verdict) verdict = judge_engine(FTREE, topology);
    ck_assert_uint_eq(verdict->max_link_load, full_trees[_i].load);
}

static const char *const doubled_trees[] = {
    "leaf-spine:leaves=4,spines=2,hosts=4,cables=2",
    "leaf-spine:leaves=5,spines=3,hosts=9,cables=3",
    "fat-tree:k=8,cables=2",
    "fat-tree:k=12,cables=2",
    "fat-tree:k=12,cables=3,pods=3",
};

TEST_ROWS(no_shift_shares_one_of_parallel_cables, G_N_ELEMENTS(doubled_trees))
{
    g_autoptr(Topology) topology = load_fabric(doubled_trees[_i]);
    g_autoptr(Routes) routes = route_fabric(FTREE, topology);
    ck_assert_uint_eq(worst_shift(topology, routes), 1);
}

TEST(shifts_share_cables_only_as_far_as_a_tree_is_oversubscribed)
{
    g_autoptr(Topology) topology = load_fabric("leaf-spine:leaves=6,spines=3,hosts=6");
    g_autoptr(Routes) routes = route_fabric(FTREE, topology);
    ck_assert_uint_eq(worst_shift(topology, routes), 2);
}

TEST_ROWS(taking_hosts_away_never_raises_the_load, 50)
{
    Random random = {_i};
    g_autoptr(Topology) whole = load_fabric("leaf-spine:leaves=4,spines=4,hosts=4");
    g_autoptr(Topology) topology = disturb_fabric(whole, (Damage){.lose_host = 10 + _i}, &random);
    g_autoptr(Verdict) verdict = judge_engine(FTREE, topology);
    ck_assert_uint_eq(verdict->unreachable + verdict->credit_loop->len, 0);
    ck_assert_uint_le(verdict->max_link_load, 12);
}

TEST(hosts_on_spines_reach_each_other_through_one_leaf)
{
    g_autoptr(Topology) topology =
        cable_fabric("a:1 -- x:1; a:2 -- y:1; b:1 -- x:2; b:2 -- y:2; c:1 -- x:3; c:2 -- y:3;"
                     "h0:1 -- a:3; h1:1 -- a:4; h2:1 -- b:3; h3:1 -- b:4; h4:1 -- c:3;"
                     "h5:1 -- c:4; hx:1 -- x:4; hy:1 -- y:4");
    g_autoptr(Verdict) verdict = judge_engine(FTREE, topology);
    ck_assert_uint_eq(verdict->unreachable + verdict->credit_loop->len, 0);
    ck_assert_uint_eq(verdict->max_hops, 4);
}

static const char *const trees[] = {"fat-tree:k=4", "fat-tree:k=8",
                                    "leaf-spine:leaves=8,spines=4,hosts=4"};

static const Damage damages[] = {
    {.aggregation_nodes = true},
    {.lose_cable = 5, .lose_host = 30},
    {.lose_cable = 5, .lose_host = 30, .aggregation_nodes = true},
    {.lose_cable = 3, .lose_host = 70, .gain_host = 15},
    {.lose_cable = 3, .gain_host = 5, .gain_cable = 3, .aggregation_nodes = true},
};

TEST_ROWS(a_worn_tree_is_served_with_no_credit_loop, G_N_ELEMENTS(trees) * G_N_ELEMENTS(damages))
{
    Random random = {_i};
    g_autoptr(Topology) whole = load_fabric(trees[_i / G_N_ELEMENTS(damages)]);
    for (int round = 0; round < 20; round++) {
        g_autoptr(Topology) topology =
            disturb_fabric(whole, damages[_i % G_N_ELEMENTS(damages)], &random);
        g_autoptr(Routes) routes = route_fabric(FTREE, topology);
        assert_sound(topology, routes);
    }
}

TEST_ROWS(any_fabric_is_refused_or_served_with_no_credit_loop, 3)
{
    Random random = {_i};
    g_autoptr(Topology) whole =
        load_fabric((const char *[]){"fat-tree:k=4", "fat-tree:k=6", "ring:switches=12"}[_i]);
    unsigned served = 0;
    for (unsigned round = 0; round < 300; round++) {
        Damage damage = {round % 40, round % 70, round % 30, round % 100, round % 3 == 0};
        g_autoptr(Topology) topology = disturb_fabric(whole, damage, &random);
        g_autoptr(Routes) routes = try_engine(FTREE, topology, NULL);
        if (routes) {
            assert_sound(topology, routes);
            served++;
        }
    }
    ck_assert_uint_gt(served, 100);
}

static void assert_refused(const char *spec)
{
    g_autoptr(Topology) topology = load_fabric(spec);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(try_engine(FTREE, topology, &error));
    assert_contains(error->message, "ftree needs a fat tree, but switch 'sw");
}

TEST_ROWS(a_ring_is_refused_by_the_name_of_a_switch, 6)
{
    g_autofree char *spec = g_strdup_printf("ring:switches=%d", 3 + _i);
    assert_refused(spec);
}

TEST(a_circle_of_leaves_and_spines_is_refused)
{
    g_autoptr(Topology) topology =
        cable_fabric("h0:1 -- a:1; h1:1 -- b:1; h2:1 -- c:1; h3:1 -- d:1; h4:1 -- e:1;"
                     "a:2 -- top0:1; b:2 -- top1:1; c:2 -- top2:1; d:2 -- top3:1; e:2 -- top4:1;"
                     "b:3 -- top0:2; c:3 -- top1:2; d:3 -- top2:2; e:3 -- top3:2; a:3 -- top4:2");
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(try_engine(FTREE, topology, &error));
    assert_contains(error->message, "switch 'top");
}

TEST_WITH(a_torus_is_refused_by_the_name_of_a_switch, SHARED "opensm/torus4x4.topo")
{
    assert_refused(SHARED "opensm/torus4x4.topo");
}

TEST_WITH(directors_are_served_with_and_without_aggregation_nodes,
          SHARED "fabrics/ufm-director-hdr.topo")
{
    g_autoptr(Topology) plain = load_fabric(SHARED "fabrics/ufm-director-hdr.topo");
    g_autoptr(Verdict) verdict = judge_engine(FTREE, plain);
    ck_assert_uint_eq(verdict->unreachable + verdict->credit_loop->len, 0);
    /* Each leaf has a cable for each host, so none need carry much more than one host's routes. */
    ck_assert_uint_le(verdict->max_link_load, 2328 * 110 / 100);

    Random random = {1};
    g_autoptr(Topology) topology = disturb_fabric(plain, damages[0], &random);
    g_autoptr(Routes) routes = route_fabric(FTREE, topology);
    assert_sound(topology, routes);
}

TEST(given_roots_settle_which_way_is_up)
{
    g_autoptr(Topology) topology = load_fabric("ring:switches=5");
    uint64_t root = topology->nodes[node_called(topology, "sw0")].guid;
    g_autoptr(Routes) routes =
        serve_fabric((RoutingRequest){{1, {FTREE}}, .roots = &root, .root_count = 1}, topology);
    assert_sound(topology, routes);
}

TEST_ROWS(every_lid_of_a_port_keeps_shifts_apart, 8)
{
    g_autoptr(Topology) topology = load_fabric("fat-tree:k=6");
    g_autoptr(Routes) routes = serve_fabric((RoutingRequest){{1, {FTREE}}, .lmc = 3}, topology);
    for (uint32_t node = 0; node < topology->node_count; node++)
        if (topology->nodes[node].kind == NODE_CA)
            topology->nodes[node].ports[1].lid += _i;
    ck_assert_uint_eq(worst_shift(topology, routes), 1);
}
