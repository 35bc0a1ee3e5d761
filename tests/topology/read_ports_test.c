#include "tests/topology/fabrics.h"

TEST(a_switch_is_as_wide_as_its_highest_listed_port)
{
    g_autoptr(Topology) topology =
        load_saved("SW 1 36 0x0a 4x ???                  'it's # 1'\n"
                   "SW 1  3 0x0a 4x QDR - CA 7 2 0x0b ( 'it's # 1' - 'n1 HCA-1' )\n"
                   "CA 7  2 0x0b 4x QDR - SW 1 3 0x0a ( 'n1 HCA-1' - 'it's # 1' )\n",
                   NULL);
    g_autofree char *got = everything_in(topology);
    assert_same_lines(got, "a a 2 36 0 0 'it's # 1' [0] a 1\n"
                           "b b 1 2 0 0 'n1 HCA-1' [2] b 7\n"
                           "it's # 1:3 n1 HCA-1:2 4xQDR");
}
