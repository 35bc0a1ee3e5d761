/* What tshark reads on the two sides of a router. */
#include "tests/support/tshark.h"

static const char both_sides[] = "topology: subnets\n"
                                 "subnets: {node: h5, prefix: 'fd00:0:0:7::'}\n"
                                 "routers: {hop_limit: 9}\n"
                                 "capture: {ports: r0, start: 0s}\n"
                                 "traffic:\n"
                                 "- {from: h1, to: h6, op: write, size: 100}\n"
                                 "- {from: h1, to: h6, transport: ud, size: 100, start: 10us}\n";

/* A line for each packet. */
static GStrv crcs_and_addresses(const char *path)
{
    g_autofree char *lines =
        decode(path, "!_ws.malformed",
               "infiniband.invariant.crc infiniband.variant.crc infiniband.lrh.slid "
               "infiniband.lrh.dlid infiniband.grh.hoplmt infiniband.grh.sgid infiniband.grh.dgid");
    return g_strsplit(g_strchomp(lines), "\n", -1);
}

/* In each subnet the hosts have LIDs 1 to 4, the switch 5 and the router 6. */
#define THERE " fec0::1:0:0:10:3 fd00::7:0:0:10:d"
#define BACK " fd00::7:0:0:10:d fec0::1:0:0:10:3"

TEST(a_router_rewrites_the_lrh_lowers_the_hop_limit_and_keeps_the_icrc)
{
    static const char *const addresses[][2] = {{"2 6 9" THERE, "6 3 8" THERE},
                                               {"3 6 9" BACK, "6 2 8" BACK},
                                               {"2 6 9" THERE, "6 3 8" THERE}};
    g_autofree char *path = capture(both_sides);
    g_auto(GStrv) lines = crcs_and_addresses(path);
    ck_assert_int_eq(g_strv_length(lines), 2 * G_N_ELEMENTS(addresses));
    for (size_t i = 0; i < G_N_ELEMENTS(addresses); i++) {
        g_auto(GStrv) before = g_strsplit(lines[2 * i], " ", 3);
        g_auto(GStrv) after = g_strsplit(lines[2 * i + 1], " ", 3);
        ck_assert(g_str_has_prefix(before[0], "0x"));
        ck_assert_str_eq(before[0], after[0]);
        ck_assert_str_ne(before[1], after[1]);
        ck_assert_str_eq(before[2], addresses[i][0]);
        ck_assert_str_eq(after[2], addresses[i][1]);
    }
}

TEST_WITH(both_crcs_are_valid_on_both_sides, CHECK_PCAP)
{
    g_autofree char *path = capture(both_sides);
    g_auto(Process) check = RUN("python3", CHECK_PCAP, path);
    assert_contains(check.out, "6 packets, 0 bad");
}

/* Both flows go from LID 1 to LID 2, and to queue pair 2. */
TEST(like_lids_in_two_subnets_keep_their_own_gids_and_flows)
{
    g_autofree char *path =
        capture("topology: subnets\n"
                "capture: {flows: second, ports: 'sw*'}\ntraffic:\n"
                "- {name: second, from: h4, to: h5, transport: ud, grh: true}\n"
                "- {name: first, from: h0, to: h1, transport: ud, grh: true}\n");
    g_auto(GStrv) lines = crcs_and_addresses(path);
    ck_assert_int_eq(g_strv_length(lines), 2);
    for (char **line = lines; *line; line++)
        assert_contains(*line, " 1 2 0 fec0::2:0:0:10:9 fec0::2:0:0:10:b");
}
