#include "tests/tools/serve/session.h"

static const char *const engines[] = {"minhop", "updn", "ftree"};

/* The second permutation starts after a leaf has lost a cable. Its packets for that cable are lost
 * until OpenSM has heard the trap and rerouted. */
TEST_ROWS(opensm_brings_a_fat_tree_up_carries_traffic_and_reroutes, G_N_ELEMENTS(engines))
{
    write_scenario(
        "topology: fat-tree:k=8\n"
        "traffic:\n"
        "  - {name: before, pattern: permutation, size: 16KiB}\n"
        "  - {name: after, pattern: shift, by: 64, size: 4KiB, start: 200us, timeout: 18}\n"
        "events: {at: 100us, unplug: 'leaf1:5'}\n"
        "expect:\n"
        "  - flows.before.bytes == 2MiB\n"
        "  - flows.before.retransmits == 0\n"
        "  - flows.after.bytes == 512KiB\n"
        "  - flows.after.retransmits > 0\n");
    g_autofree char *script = g_strdup_printf("start_opensm -R %s", engines[_i]);
    g_auto(Session) session = serve_well("s.yaml --sm external", script);
    g_autofree char *log = scratch_contents("osm.log");
    g_autofree char *routed = g_strconcat(engines[_i], " tables configured on all switches", NULL);
    assert_contains(log, routed);
    assert_contains(log, "num:128 (Link state change)");
    ck_assert_str_eq(result_text(&session, "sm.routing"), "external");
    ck_assert_str_eq(result_text(&session, "sm.node"), "h0");
    ck_assert_double_eq(result_number(&session, "serve.bad_status"), 0);
}

/* 4 MiB are 1,024 packets. Management alone sends far fewer through any port. */
TEST(traffic_takes_the_route_that_opensm_wrote)
{
    write_scenario("topology: fat-tree:k=4\nsm: {node: none}\n"
                   "traffic: {name: a, from: h3, to: h12, size: 4MiB}\n");
    g_auto(Session) session = serve_well(
        "s.yaml",
        "opensm -o -R ftree -l 1 -f osm.log >/dev/null\n"
        "lid() { ibnetdiscover -p | awk \"/^CA.*\\\\( '$1' /\"' { print $2 }'; }\n"
        "has_arrived() { (($(counter PortRcvPkts -x \"$(lid h12)\" 1) >= 1024)); }\n"
        "await has_arrived\n"
        "ibtracert \"$(lid h3)\" \"$(lid h12)\" | sed -n 's/.*-> .*}\\[\\(.*\\)\\] lid "
        "\\([0-9]*\\)-.*/\\2 \\1/p' |\n"
        "    while read -r hop; do echo $(($(counter PortRcvPkts -x $hop) / 1024)); done\n");
    ck_assert_str_eq(session.process.out, "1\n1\n1\n1\n1\n1\n");
}

TEST(opensm_as_the_command_replaces_the_scenarios_manager_and_its_mads_are_captured)
{
    write_scenario("topology: star:hosts=3\ntraffic: {name: a, from: h1, to: h2, size: 8KiB}\n"
                   "expect: [flows.a.bytes == 8KiB, sm.routing == 'external']\n");
    g_autofree char *ibfab = g_canonicalize_filename(ibfab_path(), NULL),
                    *folder = scratch_path(".");
    const char *script = "cd \"$1\"; PATH=$PATH:/usr/sbin\n"
                         "\"$2\" serve s.yaml --pcap c.pcap -- opensm -o -f osm.log >&2\n"
                         "tshark -r c.pcap -T fields -e _ws.col.Info | grep -o "
                         "'SubnSet(Linear.*)\\|RDMA Write First'";
    g_auto(Process) process = RUN("bash", "-ec", script, "-", folder, ibfab);
    ck_assert_msg(process.status == 0, "%.1500s", process.err);
    ck_assert_str_eq(process.out, "SubnSet(LinearForwardingTable)\nRDMA Write First\n");
}

/* A ring needs a second VL to be free of credit loops, which dfsssp tells hosts of by the SL. */
TEST(flows_that_ask_get_their_sl_from_opensm)
{
    write_scenario("topology: ring:switches=5\nsm: {node: none}\n"
                   "traffic: {name: a, pattern: all-to-all, size: 4KiB, ask_sa: true}\n"
                   "expect: [flows.a.messages == 20]\n");
    G_GNUC_UNUSED g_auto(Session) session =
        serve_well("s.yaml --pcap c.pcap", "start_opensm -R dfsssp -Q");
    g_autofree char *capture = scratch_path("c.pcap");
    g_auto(Process) tshark = RUN("tshark", "-r", capture, "-Y", "infiniband.reth", "-T", "fields",
                                 "-e", "infiniband.lrh.sl");
    assert_contains(tshark.out, "0\n");
    assert_contains(tshark.out, "1\n");
}

TEST(opensm_finds_itself_at_an_adapter_whose_port_has_the_nodes_guid_and_keeps_the_lids)
{
    g_free(scratch_file("f.topo", "caguid=0x1000\nCa 1 \"H-0000000000001000\" # \"a\"\n"
                                  "[1](1000) \"H-0000000000002000\"[1](2000) # lid 70 lmc 0\n"
                                  "caguid=0x2000\nCa 1 \"H-0000000000002000\" # \"b\"\n"
                                  "[1](2000) \"H-0000000000001000\"[1](1000) # lid 90 lmc 0\n"));
    g_auto(Session) session =
        serve_well("f.topo", "SIM_HOST=H-0000000000002000 start_opensm\nsminfo\nsaquery 70");
    assert_contains(session.process.out, "sm lid 90 sm guid 0x2000,");
    assert_contains(session.process.out, "NodeDescription.........a\n");
}

TEST(the_embedded_master_hands_over_to_an_opensm_of_higher_priority)
{
    g_auto(Session) session =
        serve_well("star:hosts=3 --sm embedded", "SIM_HOST=h2 start_opensm -p 5\nsminfo\nsminfo 1");
    assert_contains(session.process.out, "priority 5 state 3 SMINFO_MASTER");
    assert_contains(session.process.out, "priority 0 state 2 SMINFO_STANDBY");
    g_autofree char *log = scratch_contents("osm.log");
    assert_contains(log, "Entering STANDBY state");
    ck_assert_msg(!strstr(log, "ERR "), "%.1500s", log);
}

TEST(a_manager_that_stalls_or_dies_does_not_stop_the_server)
{
    g_auto(Session) session = serve_well("star:hosts=3", "start_opensm\n"
                                                         "kill -STOP $!\n"
                                                         "console 'Unlink \"h2\"'\n"
                                                         "await state_is Down 0,1 3\n"
                                                         "kill -KILL $!\n"
                                                         "wait $! || true\n"
                                                         "start_opensm -p 3\n"
                                                         "sminfo");
    assert_contains(session.process.out, "priority 3 state 3 SMINFO_MASTER");
    g_autofree char *folder = scratch_path(".");
    g_auto(Process) listing = RUN("ls", folder);
    ck_assert_str_eq(listing.out, "osm.conf\nosm.log\nresults.json\n");
}

/* h1 and h3 have the port GUIDs 0x100003 and 0x100007. The scenario only tells hosts which key to
 * use, and takes h2 for a member too. */
TEST(opensms_partition_file_decides_who_may_talk)
{
    g_free(scratch_file("parts.conf", "Default=0x7fff: ALL=full;\n"
                                      "inner=0x0002: 0x100003=full, 0x100007=full;\n"));
    write_scenario(
        "topology: star:hosts=4\nsm: {node: none}\n"
        "partitions: [{name: inner, pkey: 0x8002, full: [h1, h2, h3]}]\n"
        "traffic:\n"
        "  - {name: in, from: h1, to: h3, partition: inner, transport: ud, size: 256}\n"
        "  - {name: out, from: h1, to: h2, partition: inner, transport: ud, size: 256}\n");
    g_auto(Session) session = serve("s.yaml", "opensm -o -P parts.conf -f osm.log");
    ck_assert_double_eq(result_number(&session, "flows.in.bytes"), 256);
    ck_assert_double_eq(result_number(&session, "flows.out.bytes"), 0);
    ck_assert_double_eq(result_number(&session, "ports.sw0:3.counters.PortXmitConstraintErrors"),
                        1);
}

/* Hosts ask for long enough that OpenSM's first sweep ends, however busy the machine. */
#define GROUP_SCENARIO                                                                             \
    "topology: star:hosts=4\nsm: {node: none, retries: 100}\n"                                     \
    "traffic: {name: a, pattern: multicast, from: h1, group: g, size: 256, rate: 1Mb/s,"           \
    " duration: 200s}\n"

/* OpenSM makes the IPoIB broadcast group by itself. Management sends a host far fewer than 200
 * packets, and h3 is asked only once. */
TEST(multicast_runs_over_opensms_tree_to_the_members_alone)
{
    write_scenario(GROUP_SCENARIO
                   "groups: {name: g, mgid: 'ff12:401b:ffff::ffff:ffff', members: h2}\n");
    g_auto(Session) session =
        serve_well("s.yaml", "start_opensm\n"
                             "lid=$(smpquery -D portinfo 0,1 0 | sed -n 's/^Lid:\\.*//p')\n"
                             "has_flowed() { (($(counter PortXmitPkts $lid 3) >= 200)); }\n"
                             "await has_flowed\n"
                             "(($(counter PortXmitPkts $lid 4) < 100))\n"
                             "kill $!\n"
                             "wait");
    ck_assert_double_gt(result_number(&session, "flows.a.members.h2.messages"), 100);
    ck_assert_double_eq(result_number(&session, "ports.h2:1.counters.PortXmitDiscards"), 0);
}

TEST(a_join_of_a_group_that_opensm_lacks_says_so)
{
    write_scenario(GROUP_SCENARIO "groups: {name: g, mgid: 'ff12::7', members: h2}\n");
    g_auto(Session) session = serve("s.yaml", "start_opensm");
    assert_contains(session.process.err, "the subnet administrator has no group ff12::7");
}
