#include "models/topology/load.h"
#include "tests/topology/fabrics.h"

static const struct {
    const char *spec, *dump;
} routed_by_opensm[] = {
    {"fat-tree:k=4", SHARED "opensm/fat-tree-k4.topo"},
    {"fat-tree:k=8", SHARED "opensm/fat-tree-k8.topo"},
    {"ring:switches=5", SHARED "opensm/ring5.topo"},
    {"torus:dims=4x4", SHARED "opensm/torus4x4.topo"},
    {"xgft:down=4x4x8,up=4x4", SHARED "opensm/fat-tree-k8.topo"},
};

TEST_ROWS_WITH(a_generator_builds_what_ibnetdiscover_found_on_ibsim, G_N_ELEMENTS(routed_by_opensm),
               SHARED "opensm")
{
    g_autoptr(Topology) ours = load_spec(routed_by_opensm[_i].spec, NULL);
    g_autoptr(Topology) theirs = load_spec(routed_by_opensm[_i].dump, NULL);
    for (uint32_t i = 0; i < theirs->cable_count; i++)
        theirs->cables[i].has_speed = theirs->cables[i].has_width = false;
    for (uint32_t i = 0; i < theirs->node_count; i++)
        theirs->nodes[i].ports[0].lid = theirs->nodes[i].ports[1].lid = 0;
    g_autofree char *got = everything_in(ours);
    g_autofree char *expected = everything_in(theirs);
    assert_same_lines(got, expected);
}

static const struct {
    const char *spec, *cabling;
} small[] = {
    {"pair", "h0:1 h1:1"},
    {" Star : Hosts = 2 ", "h0:1 sw0:1\nh1:1 sw0:2"},
    {"ring:switches=2", "h0:1 sw0:1\nh1:1 sw1:1\nsw0:2 sw1:3\nsw0:3 sw1:2"},
    {"leaf-spine:leaves=2,spines=2,hosts=1",
     "h0:1 leaf0:1\nh1:1 leaf1:1\nleaf0:2 spine0:1\nleaf0:3 spine1:1\nleaf1:2 spine0:2\n"
     "leaf1:3 spine1:2"},
    {"leaf-spine:leaves=2,spines=1,hosts=1,cables=2",
     "h0:1 leaf0:1\nh1:1 leaf1:1\nleaf0:2 spine0:1\nleaf0:3 spine0:2\nleaf1:2 spine0:3\n"
     "leaf1:3 spine0:4"},
    {"rail-optimised:rails=2,servers=2,groups=1,spines=1",
     "h0:1 leaf0:1\nh1:1 leaf1:1\nh2:1 leaf0:2\nh3:1 leaf1:2\nleaf0:3 spine0:1\nleaf1:3 spine0:2"},
    {"mesh:dims=2 X 2",
     "h0:1 sw0:1\nh1:1 sw1:1\nh2:1 sw2:1\nh3:1 sw3:1\nsw0:2 sw1:3\nsw0:4 sw2:5\nsw1:4 sw3:5\n"
     "sw2:2 sw3:3"},
    {"dragonfly+:groups=3,leaves=1,spines=2,hosts=1,global=1",
     "h0:1 leaf0:1\nh1:1 leaf1:1\nh2:1 leaf2:1\nleaf0:2 spine0:1\nleaf0:3 spine1:1\n"
     "leaf1:2 spine2:1\nleaf1:3 spine3:1\nleaf2:2 spine4:1\nleaf2:3 spine5:1\n"
     "spine0:2 spine2:2\nspine1:2 spine4:2\nspine3:2 spine5:2"},
};

TEST_ROWS(down_ports_come_first_and_cables_state_no_rate, G_N_ELEMENTS(small))
{
    g_autoptr(Topology) topology = load_spec(small[_i].spec, NULL);
    g_autofree char *cabling = cabling_of(topology, true);
    ck_assert_str_eq(cabling, small[_i].cabling);
}

static const struct {
    const char *spec;
    unsigned hosts, switches, switch_cables, free_ports;
} counted[] = {
    {"leaf-spine:leaves=6,spines=2,hosts=12,cables=3", 6 * 12, 6 + 2, 6 * 2 * 3, 0},
    {"fat-tree:k=8,hosts=12", 32 * 12, 32 + 32 + 16, 2 * 32 * 4, 0},
    {"fat-tree:k=8,pods=3", 12 * 4, 12 + 12 + 16, 2 * 12 * 4, 0},
    {"fat-tree:k=8,cables=2", 8 * 4, 8 + 8 + 4, 2 * 8 * 4, 0},
    {"xgft:down=5x4x3x2,up=2x3x2", 120, 24 + 6 * 2 + 2 * 6 + 12, 24 * 2 + 12 * 3 + 12 * 2, 0},
    {"xgft:down=4x8x2,up=4x2,rails=8,cables=2", 64, 16 + 8 + 8, 2 * (16 * 4 + 8 * 2), 0},
    {"rail-optimised:rails=8,servers=32,groups=4,spines=16,cables=2", 1024, 32 + 16, 32 * 32, 0},
    {"torus:dims=3x4x5,hosts=2,cables=2", 120, 60, 60 * 3 * 2, 0},
    {"mesh:dims=3x4", 12, 12, 2 * 4 + 3 * 3, 2 * (3 + 4)},
    {"mesh:dims=3 × 4", 12, 12, 2 * 4 + 3 * 3, 2 * (3 + 4)},
    {"mesh:dims=2x2x2x2x2", 32, 32, 32 * 5 / 2, 32 * 5},
    {"dragonfly+:groups=5,leaves=4,spines=3,hosts=2", 40, 5 * 7, 5 * 12 + 10 * 3, 0},
    {"dragonfly+:groups=6,leaves=4,spines=4,hosts=4,global=2", 96, 6 * 8, 6 * 16 + 15 * 2, 6 * 2},
};

TEST_ROWS(nodes_cables_and_ports_add_up, G_N_ELEMENTS(counted))
{
    g_autoptr(Topology) topology = load_spec(counted[_i].spec, NULL);
    unsigned hosts = 0, free_ports = 0;
    for (uint32_t i = 0; i < topology->node_count; i++) {
        hosts += topology->nodes[i].kind == NODE_CA;
        for (unsigned port = 1; port <= topology->nodes[i].port_count; port++)
            free_ports += !port_is_cabled(&topology->nodes[i].ports[port]);
    }
    ck_assert_uint_eq(hosts, counted[_i].hosts);
    ck_assert_uint_eq(topology->node_count - hosts, counted[_i].switches);
    ck_assert_uint_eq(topology->cable_count - hosts, counted[_i].switch_cables);
    ck_assert_uint_eq(free_ports, counted[_i].free_ports);
}

TEST(the_largest_fat_tree_that_fits_a_subnet_is_built)
{
    g_autoptr(Topology) topology = load_spec("fat-tree:k=56", NULL);
    ck_assert_uint_eq(topology->node_count, 56 * 56 * 56 / 4 + 5 * 56 * 56 / 4);
    ck_assert_uint_eq(topology->cable_count, 3 * 56 * 56 * 56 / 4);
}

static const struct {
    const char *spec, *cause;
} refused[] = {
    {"fat-tree:k=58", "needs 52983 LIDs"},
    {"fat-tree:k=1000000", "1000000 ports"},
    {"fat-tree:k=5", "must be even"},
    {"star:hosts=255", "255 ports"},
    {"star:hosts=0", "out of range"},
    {"leaf-spine:leaves=255", "255 ports"},
    {"ring:switches=24576", "needs 49152 LIDs"},
    {"ring:swithces=4", "did you mean 'switches'?"},
    {"fattree:k=4", "did you mean 'fat-tree'?"},
    {"butterfly:x=4", "pair, star, ring"},
    {"dragonfly:groups=4", "did you mean 'dragonfly+'?"},
    {"dragonfly+:groups=254", "255 ports"},
    {"fat-tree:k=8,cables=3", "must divide k/2"},
    {"torus:dims=4x", "such as 4x4, not '4x'"},
    {"torus:dims=4x1", "numbers from 2"},
    {"torus:dims=4,4", "such as dims=4x4"},
    {"torus:dims=40000x40000x40000x40000x40000", "LIDs"},
    {"xgft:down=4x4", "one number more than up=2x2"},
    {"xgft:down=2x2x2x2x2", "the most is 4"},
    {"xgft:down=200x200x200x200,up=50x50x50", "LIDs"},
    {"xgft:rails=3", "rails must divide"},
    {"rail-optimised:rails=1000000,groups=1000000,cables=100,spines=1", "ports"},
    {"fat-tree:8", "such as k=4"},
    {"fat-tree:k=4,k=8", "given twice"},
    {"pair:hosts=3", "takes no keys"},
    {"missing.topo", "missing.topo: no such file"},
};

TEST_ROWS(a_bad_generator_is_refused_where_it_was_typed, G_N_ELEMENTS(refused))
{
    g_autoptr(GError) error = NULL;
    TopologyOrigin origin = {.file = "s.yaml", .line = 3};
    ck_assert_ptr_null(topology_load(refused[_i].spec, origin, NULL, &error));
    ck_assert(g_str_has_prefix(error->message, "s.yaml:3: "));
    assert_contains(error->message, refused[_i].cause);
}
