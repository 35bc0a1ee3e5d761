#include "models/topology/subgraph.h"
#include "tests/topology/fabrics.h"

TEST(a_part_keeps_all_that_is_known_of_the_nodes_that_still_have_a_cable)
{
    g_autoptr(Topology) whole =
        load_spec("graph { gone [type=hca]; sw [type=switch, lid=5, vendid=2, devid=3];"
                  " disk [type=tca, sysimgguid=9]; gone -- sw; disk -- sw [taillid=7] }",
                  NULL);
    g_autoptr(Topology) part = topology_without_cables(whole, (bool[]){true, false});
    g_autofree char *got = everything_in(part);
    assert_same_lines(got, "100002 9 1 1 0 0 'disk' [1] 100003 7\n"
                           "200000 200000 2 2 2 3 'sw' [0] 200000 5\n"
                           "disk:1 sw:2");
    ck_assert(part->nodes[1].is_target);
}
