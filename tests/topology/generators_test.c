#include "models/topology/load.h"
#include "tests/topology/fabrics.h"

static const struct {
    const char *spec, *dump;
} routed_by_opensm[] = {
    {"fat-tree:k=4", SHARED "opensm/fat-tree-k4.topo"},
    {"fat-tree:k=8", SHARED "opensm/fat-tree-k8.topo"},
    {"ring:switches=5", SHARED "opensm/ring5.topo"},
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
};

TEST_ROWS(down_ports_come_first_and_cables_state_no_rate, G_N_ELEMENTS(small))
{
    g_autoptr(Topology) topology = load_spec(small[_i].spec, NULL);
    g_autofree char *cabling = cabling_of(topology, true);
    ck_assert_str_eq(cabling, small[_i].cabling);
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
    {"torus:x=4", "pair, star, ring"},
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
