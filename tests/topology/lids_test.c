#include "models/topology/lids.h"
#include "tests/topology/fabrics.h"

TEST_ROWS(valid_lids_stay_and_the_rest_fill_the_gaps_by_guid, 2)
{
    static const struct {
        uint16_t had, gets;
    } by_guid[] = {{0, 1}, {2, 2}, {2, 3}, {0xFFFF, 5}, {4, 4}, {0xBFFF, 0xBFFF}};
    const unsigned last = G_N_ELEMENTS(by_guid) - 1;
    g_autoptr(Topology) topology = topology_new();
    for (unsigned i = 0; i <= last; i++) {
        unsigned row = _i ? last - i : i;
        topology_add_node(topology, NODE_SWITCH, 1, row + 1, "sw");
        topology->nodes[i].ports[0].lid = by_guid[row].had;
    }
    ck_assert(topology_assign_lid_ranges(topology, 0, NULL));
    for (unsigned i = 0; i <= last; i++)
        ck_assert_uint_eq(topology->nodes[i].ports[0].lid,
                          by_guid[topology->nodes[i].guid - 1].gets);
}

TEST(only_the_cabled_ports_of_an_adapter_get_a_lid)
{
    g_autoptr(Topology) topology = load_spec("graph { node [type=hca]; a:2 -- b }", NULL);
    ck_assert(topology_assign_lid_ranges(topology, 0, NULL));
    ck_assert_uint_eq(topology->nodes[0].ports[1].lid, 0);
    ck_assert_uint_eq(topology->nodes[0].ports[2].lid, 1);
}

TEST(a_subnet_holds_49151_lids_and_no_more)
{
    g_autoptr(Topology) topology = topology_new();
    while (topology->node_count < 49151)
        topology_add_node(topology, NODE_SWITCH, 1, topology->node_count + 1, "sw");
    ck_assert(topology_assign_lid_ranges(topology, 0, NULL));
    topology_add_node(topology, NODE_SWITCH, 1, 1 << 20, "sw");
    ck_assert(!topology_assign_lid_ranges(topology, 0, NULL));
}

TEST(an_lmc_gives_adapters_aligned_runs_and_switches_one_lid)
{
    static const struct {
        uint16_t had, gets;
    } hosts[] = {{0, 4}, {8, 8}, {8, 12}, {21, 20}, {0xBFFC, 0xBFFC}};
    g_autoptr(Topology) topology = load_spec("star:hosts=5", NULL);
    for (unsigned i = 0; i < G_N_ELEMENTS(hosts); i++)
        topology->nodes[i].ports[1].lid = hosts[i].had;
    TopoPort *own = &topology->nodes[5].ports[0];
    own->lid = 18;
    ck_assert(topology_assign_lid_ranges(topology, 2, NULL));
    for (unsigned i = 0; i < G_N_ELEMENTS(hosts); i++) {
        ck_assert_uint_eq(topology->nodes[i].ports[1].lid, hosts[i].gets);
        ck_assert_uint_eq(topology->nodes[i].ports[1].lmc, 2);
    }
    ck_assert_uint_eq(own->lid, 18);
    ck_assert_uint_eq(own->lmc, 0);
}

TEST(an_lmc_that_needs_too_many_lids_is_refused)
{
    g_autoptr(Topology) topology = load_spec("leaf-spine:leaves=4,spines=1,hosts=96", NULL);
    g_autoptr(GError) error = NULL;
    ck_assert(!topology_assign_lid_ranges(topology, 7, &error));
    assert_contains(error->message, "with LMC 7 the fabric needs 49157 LIDs");
}
