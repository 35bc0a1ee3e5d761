#include "models/topology/lids.h"
#include "models/topology/writers.h"
#include "tests/topology/fabrics.h"

typedef void Write(const Topology *topology, GString *text, GPtrArray *warnings);

static char *written(Write *write, const Topology *topology, unsigned expected_warnings)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    GString *text = g_string_new(NULL);
    write(topology, text, warnings);
    ck_assert_uint_eq(warnings->len, expected_warnings);
    return g_string_free(text, FALSE);
}

static void assert_round_trips(const char *spec)
{
    g_autoptr(Topology) topology = load_spec(spec, NULL);
    ck_assert(topology_assign_lid_ranges(topology, 0, NULL));
    g_autofree char *expected = everything_in(topology);
    for (int format = 0; format < 2; format++) {
        g_autofree char *text = written(format ? write_dot : write_ibnetdiscover, topology, 0);
        g_autoptr(Topology) again = load_saved(text, NULL);
        g_autofree char *got = everything_in(again);
        assert_same_lines(got, expected);
    }
}

static const char *const own[] = {
    "pair",
    "fat-tree:k=4",
    "topologies/dumbbell.net",
    "topologies/small-cluster.topo",
    ("graph { r [type=router]; node [type=switch]; \"</script><b>\\\"&\" -- \"ends in \\\\\";"
     " p [description=\"%1 # lid 5\"]; p -- r [speed=NDR]; p -- p; \"graph\" -- \"né\" }"),
};

TEST_ROWS(a_fabric_comes_back_the_same_from_either_format, G_N_ELEMENTS(own))
{
    assert_round_trips(own[_i]);
}

static const char *const real[] = {"topograph-ndr.topo", "stage-qdr-fdr10.topo",
                                   "ufm-lab-mixed.topo", "manpage-sdr-grouped.topo",
                                   "tables/plafrim.ports"};

TEST_ROWS_WITH(a_real_fabric_comes_back_the_same_from_either_format, G_N_ELEMENTS(real),
               SHARED "fabrics")
{
    g_autofree char *path = g_strconcat(SHARED "fabrics/", real[_i], NULL);
    assert_round_trips(path);
}

TEST_WITH(records_are_laid_out_as_ibnetdiscover_prints_them, SHARED "opensm")
{
    g_autofree char *dump = file_text(SHARED "opensm/fat-tree-k4.topo");
    g_autoptr(Topology) topology = load_saved(dump, NULL);
    g_autofree char *text = written(write_ibnetdiscover, topology, 0);
    assert_same_lines(strstr(text, "vendid"), strstr(dump, "vendid"));
}

TEST(dot_keeps_lengths_and_a_dump_warns_that_it_cannot)
{
    g_autoptr(Topology) topology =
        load_spec("graph { node [type=hca]; a -- b [length=\"1.25km\", cable=lr] }", NULL);
    g_free(written(write_ibnetdiscover, topology, 1));
    g_autofree char *text = written(write_dot, topology, 0);
    g_autoptr(Topology) again = load_saved(text, NULL);
    ck_assert_double_eq(again->cables[0].length_m, 1250);
    ck_assert_int_eq(again->cables[0].kind, CABLE_LR);
}

TEST(dot_keeps_targets_and_a_dump_warns_that_it_cannot)
{
    g_autoptr(Topology) topology = load_spec("graph { a [type=hca]; b [type=tca]; a -- b }", NULL);
    g_free(written(write_ibnetdiscover, topology, 1));
    g_autofree char *text = written(write_dot, topology, 0);
    g_autoptr(Topology) again = load_saved(text, NULL);
    ck_assert(!again->nodes[0].is_target && again->nodes[1].is_target);
}

TEST_ROWS(control_characters_neither_reach_the_terminal_nor_merge_nodes, 2)
{
    g_autoptr(Topology) topology =
        load_spec("graph { node [type=hca]; \"a\033b\" -- \"a\ab\" }", NULL);
    ck_assert(topology_assign_lid_ranges(topology, 0, NULL));
    g_autofree char *text = written(_i ? write_dot : write_ibnetdiscover, topology, 0);
    ck_assert_ptr_null(strpbrk(text, "\033\a"));
    g_autoptr(Topology) again = load_saved(text, NULL);
    ck_assert_uint_eq(again->node_count, 2);
}

TEST(slurm_gets_hosts_or_switches_on_each_line_but_never_both)
{
    g_autoptr(Topology) topology = load_spec(
        "graph { node [type=switch]; {leaf0 \"leaf 1\"} -- top; node [type=hca];"
        " {\"n1 mlx5_0\" \"n1 mlx5_1\" n2} -- leaf0; {n3 \"MT4123 Mellanox Technologies\"} --"
        " \"leaf 1\"; admin -- top }",
        NULL);
    g_autofree char *text = written(write_slurm, topology, 1);
    assert_same_lines(strchr(text, '\n') + 1,
                      "SwitchName=leaf0 Nodes=n[1-2]\n"
                      "# \"leaf 1\"\nSwitchName=s0000000000200001 Nodes=n3\n"
                      "SwitchName=top-hosts Nodes=admin\n"
                      "SwitchName=top Switches=leaf0,s0000000000200001,top-hosts\n");
}
