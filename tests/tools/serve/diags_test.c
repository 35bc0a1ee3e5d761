#include "tests/tools/serve/session.h"

/* The lines in which ibfab's own writer gives a topology, whatever their order. */
static char *sorted_lines(const char *topology)
{
    g_auto(Process) process =
        RUN("bash", "-c",
            "set -o pipefail; \"$1\" topo \"$2\" --to ibnetdiscover | grep -v '^#' | sort", "-",
            ibfab_path(), topology);
    ck_assert_int_eq(process.status, 0);
    return g_steal_pointer(&process.out);
}

TEST_ROWS(ibnetdiscover_returns_the_topology_that_was_loaded, 2)
{
    const char *source = (const char *[]){"fat-tree:k=8", "topologies/small-cluster.topo"}[_i];
    g_auto(Process) written = IBFAB("topo", source, "--to", "ibnetdiscover");
    g_autoptr(GString) text = g_string_new(written.out);
    g_string_replace(text, " (default width) (default speed)", "", 0);
    g_autofree char *loaded = scratch_file("loaded.topo", text->str),
                    *found = scratch_path("found.topo");
    G_GNUC_UNUSED g_auto(Session) session = serve_well("loaded.topo", "ibnetdiscover >found.topo");
    g_autofree char *expected = sorted_lines(loaded), *seen = sorted_lines(found);
    ck_assert_uint_gt(strlen(expected), 1000);
    ck_assert_msg(g_str_equal(seen, expected), "%.1500s", seen);
}

/* 1 MiB is 256 packets of 4,120 bytes from LRH to ICRC, and one RETH. The switch has LID 4. */
TEST(perfquery_reads_what_the_traffic_made_and_resets_it)
{
    write_scenario("topology: star:hosts=3\ntraffic: {name: a, from: h1, to: h2, size: 1MiB}\n");
    g_auto(Session) session =
        serve_well("s.yaml", "is_done() { (($(counter PortRcvPkts 4 2) >= 256)); }\n"
                             "await is_done\n"
                             "counter PortRcvPkts 4 2\n"
                             "counter PortRcvData 4 2\n"
                             "counter PortXmitData -x 4 3\n"
                             "perfquery -R 4 2\n"
                             "counter PortRcvData 4 2\n");
    int words = (256 * 4120 + 16) / 4;
    g_autofree char *expected = g_strdup_printf("256\n%d\n%d\n0\n", words, words);
    ck_assert_str_eq(session.process.out, expected);
}

TEST(ibportstate_disables_a_port_and_enables_it_again)
{
    g_auto(Session) session =
        serve_well("star:hosts=3 --sm embedded", "ibportstate 4 2 | grep -A2 Peer\n"
                                                 "ibportstate 4 3 disable >/dev/null\n"
                                                 "ibportstate 4 2 disable >/dev/null\n"
                                                 "ibportstate 4 2 enable >/dev/null\n"
                                                 "await state_is Active 0,1,2 1\n");
    assert_contains(
        session.process.out,
        "DR path slid 1; dlid 65535; 0,2 port 1\nLinkState:.......................Active");
    ck_assert_str_eq(result_text(&session, "ports.sw0:3.phys_state"), "Disabled");
    ck_assert_str_eq(result_text(&session, "ports.h2:1.state"), "Down");
}

TEST(ibportstate_narrows_and_slows_a_link)
{
    g_auto(Session) session =
        serve_well("star:hosts=2 --sm embedded",
                   "ibportstate 3 2 width 1 espeed 30 fdr10 0\n"
                   "ibportstate 3 2 reset\n"
                   "await state_is Active 0,1,2 1\n"
                   "iblinkinfo --switches-only | grep '1X  *10.0 Gbps Active.*\"h1\"'\n"
                   "smpquery mepi 3 2 | grep 'LinkSpeedActive:\\.*0x00'\n");
    ck_assert_double_eq(result_number(&session, "serve.bad_status"), 0);
}

/* h0 to h3 have the LIDs 1 to 4, leaf0 and leaf1 5 and 6, and the spine 7. */
static const struct {
    const char *command, *part;
} queries[] = {
    {"sminfo", "sm lid 1 sm guid 0x100001, activity count"},
    {"sminfo -D 0,1,1", "priority 0 state 3 SMINFO_MASTER"},
    {"saquery 3", "NodeDescription.........h2\n"},
    {"saquery -c", "Class version............2\n"},
    {"saquery -s", "EndPortLid..............1\n"},
    {"saquery PIR 6/2", "PortNum.................2\n"},
    {"saquery LR 5/3", "ToLID......................7\n"},
    {"saquery SWIR 7", "LinearFDBTop............................0x7\n"},
    {"saquery SMIR 1", "SMState...............3\n"},
    {"saquery --src-to-dst 2:4",
     "mtu.....................0x85\n\t\trate....................0x90\n"},
    {"echo \"[$(saquery 99)]\"", "[]"},
    {"ibtracert 1 4 | grep -o '\".*\"' | xargs", "h0 leaf0 spine0 leaf1 h3 h3\n"},
    {"ibping -c 1 -f 3", "1 packets transmitted, 1 received"},
    {"ibqueryerrors", "7 nodes checked, 0 bad nodes found"},
    {"ibstat", "Base lid: 2\n"},
};

TEST_ROWS(the_embedded_manager_serves_the_real_tools, G_N_ELEMENTS(queries))
{
    g_auto(Session) session = serve_well(
        "leaf-spine:leaves=2,spines=1,hosts=2 --sm embedded --node h1", queries[_i].command);
    assert_contains(session.process.out, queries[_i].part);
}

TEST(opensms_vendor_attribute_shows_fdr10)
{
    g_auto(Session) session = serve_well("pair --set links.speed=FDR10", "smpquery -D mepi 0 1");
    assert_contains(session.process.out, "LinkSpeedActive:.................0x01");
}

TEST(a_request_that_is_lost_comes_back_and_is_counted)
{
    g_auto(Session) session = serve("star:hosts=2 --sm embedded", "smpquery nodeinfo 99");
    ck_assert_int_ne(session.process.status, 0);
    ck_assert_double_gt(result_number(&session, "serve.mads"), 0);
    ck_assert_double_eq(result_number(&session, "serve.unanswered"),
                        result_number(&session, "serve.mads"));
    ck_assert_double_eq(result_number(&session, "serve.dropped"),
                        result_number(&session, "serve.mads"));
}
