/* The diagnostic commands know only what MADs tell them. */
#include "tests/tools/shell/script.h"

#define TREE "fat-tree:k=4"

/* ibping -f 2: two requests from h0 and two answers from h15; the others are outside the capture.
 */
TEST_WITH(a_commands_mads_are_in_the_capture, "/usr/bin/tshark")
{
    g_auto(Process) run = feed_script(
        "cd \"$SCRATCH\" && ibfab shell " TREE " >/dev/null && for f in a b; do tshark -r $f.pcap "
        "-T fields -E separator=, -e infiniband.lrh.slid -e infiniband.lrh.dlid "
        "-e infiniband.mad.mgmtclass -e infiniband.mad.method; done",
        "ibping -c 1 5\ncapture start a.pcap h15\nibping -f -c 2 16\nibping -c 1 5\ncapture stop\n"
        "ibping -c 1 16\ncapture start b.pcap\nperfquery -R 17 1\n");
    ck_assert_str_eq(run.out, "1,16,0x32,0x01\n16,1,0x32,0x81\n1,16,0x32,0x01\n16,1,0x32,0x81\n"
                              "1,17,0x04,0x01\n17,1,0x04,0x81\n1,17,0x04,0x02\n17,1,0x04,0x81\n");
}

TEST(without_a_manager_only_directed_routes_work)
{
    g_auto(Process) run = shell_script(
        "star:hosts=2 --set sm.node=none",
        "sminfo\nperfquery\nibqueryerrors\nibroute sw0\nibtracert 1 2\niblinkinfo --cas-only\n");
    ck_assert_str_eq(run.err, "stdin:1: sminfo: this port knows of no subnet manager\n"
                              "stdin:2: perfquery: this port has no LID\n"
                              "stdin:3: ibqueryerrors: this port knows of no subnet manager\n"
                              "stdin:4: ibroute: cannot find the LID of 'sw0': this port knows of "
                              "no subnet manager\n"
                              "stdin:5: ibtracert: the way to LID 1 is by port 1 of \"h0\", whose "
                              "state is Initialize\n");
    assert_contains(run.out, "CA: h1:");
}

TEST(a_scan_finds_only_what_can_be_reached_from_where_one_is)
{
    g_auto(Process) run =
        shell_script(TREE, "unplug leaf7:[3-4]\nibhosts | wc -l\nlogin h15\nibnodes\n");
    ck_assert_str_eq(run.out, "14\n"
                              "Ca\t: 0x000000000010001c ports 1 \"h14\"\n"
                              "Ca\t: 0x000000000010001e ports 1 \"h15\"\n"
                              "Switch\t: 0x0000000000200007 ports 4 \"leaf7\" base port 0 lid 24 "
                              "lmc 0\n");
}

/* Four tries of 200 ms, and then of 5 ms. */
TEST(a_stale_route_costs_the_timeouts)
{
    g_auto(Process) run = shell_script(
        TREE,
        "stop_sm\nunplug leaf0:4\nperfquery 16\ntime\nperfquery -t 5 16\ntime\nibtracert 1 16\n");
    assert_contains(run.err, "stdin:3: perfquery: no answer from Lid 16\n");
    assert_contains(run.out, "Time 800 ms");
    assert_contains(run.out, "Time 820 ms");
    assert_contains(run.err, "port 4 of \"leaf0\", whose state is Down");
}

TEST(a_fabric_deeper_than_a_directed_route_is_reported)
{
    g_auto(Process) run =
        shell_script("mesh:dims=70,hosts=1 --set sm.node=none", "ibswitches | wc -l\n");
    ck_assert_str_eq(run.out, "63\n");
    assert_contains(run.err, "too far for a directed route");
    ck_assert_int_eq(run.status, 1);
}

/* 16 packets of 4096 bytes, each with an LRH, a BTH and an ICRC, and the first with a RETH. */
TEST(the_console_counts_bytes_without_a_manager_and_shares_its_reset)
{
    g_auto(Process) run = shell_script(
        "star:hosts=3", "traffic from=h1 to=h2 size=64KiB\nadvance\nstop_sm\nlogin sw0\n"
                        "show ib counters 1/3 | grep 'TX bytes'\nperfquery -x -R 4 3\n"
                        "show interface ib 3 | grep 'TX bytes'\n");
    g_auto(GStrv) lines = squeezed_lines(run.out);
    ck_assert_uint_eq(g_strv_length(lines), 4);
    g_autofree char *expected = g_strdup_printf("TX bytes : %d", 16 * (4096 + 8 + 12 + 4) + 16);
    ck_assert_str_eq(lines[2], expected);
    ck_assert_str_eq(lines[3], "TX bytes : 0");
}

TEST(each_port_of_an_adapter_can_send)
{
    g_auto(Process) run = shell_script(
        "'graph { a [type=hca]; node [type=switch]; a -- one; a -- two }' --set sm.node=none",
        "ibswitches\nibswitches -P 2\nlogin a:2\nibswitches\nibstat -p\n");
    ck_assert_msg(g_regex_match_simple("^.*\"one\".*\n.*\"two\".*\n.*\"two\".*\n0x0+100001\n"
                                       "0x0+100002\n$",
                                       run.out, 0, 0),
                  "%s%s", run.out, run.err);
}

TEST(a_description_cannot_drive_the_terminal)
{
    g_auto(Process) run = shell_script(
        "--echo \"$(printf 'graph { node [type=hca]; a [description=\"x\\033[2J\"]; a -- b }')\"",
        "ibhosts\niblinkinfo\nibtracert 2 1\nibping -c 1 1\nvls b\n");
    ck_assert_str_eq(run.err, "");
    assert_contains(run.out, "x\\x1b[2J");
    ck_assert_ptr_null(strchr(run.out, '\033'));
}

static const struct {
    const char *commands, *rate;
} enablings[] = {
    {"width 1", "25"},
    {"width 17", "50"},
    {"espeed 1", "56"},
    {"speed 1", "100"}, /* an extended speed is still enabled */
    {"speed 3,espeed 30", "20"},
    {"speed 1,espeed 30,width 1", "2.5"},
    {"width 1,espeed 30,width 255,espeed 31", "100"},
};

TEST_ROWS(a_link_takes_up_what_ibportstate_enables_once_it_is_reset, G_N_ELEMENTS(enablings))
{
    g_autoptr(GString) script = g_string_new(NULL);
    g_auto(GStrv) operations = g_strsplit(enablings[_i].commands, ",", -1);
    for (char **operation = operations; *operation; operation++)
        g_string_append_printf(script, "ibportstate sw0 2 %s > /dev/null\n", *operation);
    g_string_append(script, "advance > /dev/null\nlogin h1\nibstat | grep Rate\nlogin h0\n"
                            "ibportstate sw0 2 reset > /dev/null\nadvance > /dev/null\n"
                            "login h1\nibstat | grep 'State\\|Rate'\n");
    g_auto(Process) run = shell_script("star:hosts=2", script->str);
    g_autofree char *expected =
        g_strdup_printf("\t\tRate: 100\n\t\tState: Active\n\t\tRate: %s\n", enablings[_i].rate);
    ck_assert_str_eq(run.err, "");
    ck_assert_str_eq(run.out, expected);
}

TEST(a_port_still_supports_what_it_no_longer_enables_until_its_hardware_changes)
{
    g_auto(Process) run =
        shell_script("star:hosts=2", "ibportstate sw0 2 width 1 | grep Width | tail -3\n"
                                     "change sw0:2 width=2x\nadvance > /dev/null\n"
                                     "ibportstate sw0 2 | grep Width | head -3\n");
    ck_assert_str_eq(run.out, "LinkWidthSupported:..............1X or 4X or 2X\n"
                              "LinkWidthEnabled:................1X\n"
                              "LinkWidthActive:.................4X\n"
                              "LinkWidthSupported:..............1X or 2X\n"
                              "LinkWidthEnabled:................1X or 2X\n"
                              "LinkWidthActive:.................2X\n");
}
