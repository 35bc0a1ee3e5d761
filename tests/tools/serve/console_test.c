#include <unistd.h>

#include "tests/tools/serve/session.h"

static Process type(const char *fabric, const char *lines)
{
    g_autofree char *path = scratch_file("lines", lines),
                    *name = g_strdup_printf("ibfab-test-%d", getpid());
    return IBFAB("serve", fabric, "--quiet", "--sm", "embedded", "--socket", name, "--console",
                 path);
}

TEST(unlink_and_relink_take_a_link_down_and_bring_it_back)
{
    g_auto(Session) session = serve_well("star:hosts=3 --sm embedded",
                                         "console 'Unlink \"sw0\"[2]'; console 'unlink h2'\n"
                                         "await state_is Down 0,1 3\n"
                                         "state_is Down 0,1 2\n"
                                         "console 'ReLink \"h1\"'\n"
                                         "await state_is Active 0,1,2 1\n");
    ck_assert_str_eq(result_text(&session, "ports.sw0:3.state"), "Down");
}

TEST(link_joins_ports_that_the_topology_does_not_and_traffic_crosses)
{
    g_free(scratch_file("f.net", "Hca 1 \"a\"\n[1] \"s\"[1]\n"
                                 "Switch 4 \"s\"\n[1] \"a\"[1]\n[2] \"t\"[2]\n"
                                 "Switch 4 \"t\"\n[1] \"b\"[1]\n[2] \"s\"[2]\n"
                                 "Hca 1 \"b\"\n[1] \"t\"[1]\n"));
    write_scenario("topology: f.net\ntraffic: {name: x, from: a, to: b, size: 64KiB}\n"
                   "expect: [flows.x.bytes == 64KiB]\n");
    g_auto(Session) session = serve_well(
        "s.yaml --sm external", "console 'Unlink \"s\"[2]'\n"
                                "console 'Link \"s\"[3] \"t\"[4]'\n"
                                "console 'Unlink \"b\"[1]'; console 'Link \"b\"[1] \"t\"[2]'\n"
                                "await state_is Init 0,1,3,2 1\n"
                                "await state_is Init 0,1,3 2\n"
                                "opensm -o -f osm.log >/dev/null\n");
    ck_assert_str_eq(result_text(&session, "ports.b:1.peer"), "t:2");
    ck_assert_double_ge(result_number(&session, "ports.s:3.counters.PortXmitData"), 65536 / 4.0);
}

TEST(a_new_cable_stays_within_its_subnet)
{
    write_scenario("topology: subnets:hosts=2\n"
                   "traffic: {name: x, from: h0, to: h2, size: 1KiB, start: 2s}\n"
                   "expect: [flows.x.bytes == 1KiB]\n");
    g_free(scratch_file("moves", "Unlink h0\nUnlink h2\nUnlink h3\n"
                                 "Link h0[1] sw1[1]\nReLink h0\nLink h2[1] sw1[2]\n"));
    g_auto(Session) session = serve_well("s.yaml --console moves", "true");
    assert_contains(session.process.err,
                    "moves:4: Link: those ports are in the subnets 'subnet0' and 'subnet1'");
    ck_assert_str_eq(result_text(&session, "ports.h2:1.peer"), "sw1:2");
}

TEST(error_loses_the_requests_for_one_attribute)
{
    g_auto(Session) session =
        serve_well("star:hosts=2", "console 'Error \"h1\"[1] 100 0x10'\n"
                                   "is_lost() { ! smpquery -D nodedesc 0,1,2; }\n"
                                   "await is_lost\n"
                                   "smpquery -D nodeinfo 0,1,2 >/dev/null\n"
                                   "console 'Error \"h1\" 0'\n"
                                   "await smpquery -D nodedesc 0,1,2\n");
    ck_assert_double_gt(result_number(&session, "serve.dropped"), 0);
}

TEST(a_counter_that_is_set_shows_in_ibqueryerrors)
{
    g_auto(Session) session =
        serve("star:hosts=2 --sm embedded",
              "console 'PerformanceSet \"sw0\"[2] PortCounters.SymbolErrorCounter=7'\n"
              "ibqueryerrors");
    assert_contains(session.process.out, "port 2: [SymbolErrorCounter == 7]");
}

TEST(a_script_may_have_crlf_comments_any_case_and_other_scripts)
{
    g_autofree char *inner = scratch_file(
        "inner", "\xEF\xBB\xBF# moves h1\r\n  BASELID \"h1\" [ 1 ] 0x10 2 # four LIDs\r\n");
    g_autofree char *lines = g_strdup_printf(
        "Start\rRoute 1 2\n\n!%s\nWait 0.001\nClear h0:1\ndump h1\nDump \"h0\"\nq", inner);
    g_auto(Process) process = type("star:hosts=2", lines);
    ck_assert_str_eq(process.err, "");
    ck_assert_str_eq(process.out,
                     "\"h0\"[1] -> \"sw0\"[1]\n\"sw0\"[2] -> \"h1\"[1]\n"
                     "\"h1\"[1]\t\"sw0\"[2]\tlid 16 lmc 2 smlid 1\t4x EDR\tActive/LinkUp\n"
                     "\"h0\"[1]\tlid 0 lmc 0 smlid 0\tDown/Polling\n");
}

TEST(without_a_command_standard_input_is_the_console_and_its_end_stops_nothing)
{
    g_autofree char *ibfab = g_canonicalize_filename(ibfab_path(), NULL),
                    *folder = scratch_path(".");
    g_auto(Process) process =
        RUN("bash", "-ec",
            "cd \"$1\"; PATH=$PATH:/usr/sbin; touch out\n"
            "IBSIM_SOCKNAME=ibfab-test-$$ \"$2\" serve star:hosts=3 <<<'Unlink h2' 2>out &\n"
            "trap 'kill $!; wait $!' EXIT\n"
            "until grep -q COMMAND out; do kill -0 $!; sleep 0.02; done\n"
            "eval \"$(sed -n 's/COMMAND/ibnetdiscover -t 60000 -H/p' out)\"",
            "-", folder, ibfab);
    ck_assert_msg(process.status == 0, "%.1500s", process.err);
    assert_contains(process.out, "\"h1\"");
    ck_assert_ptr_null(strstr(process.out, "\"h2\""));
}

static const struct {
    const char *line, *complaint;
} mistakes[] = {
    {"Unlnk \"h0\"", "unknown command 'Unlnk'; did you mean 'Unlink'?"},
    {"Unlink \"sw1\"[1]", "did you mean 'sw0'?"},
    {"Unlink \"sw0\"[9]", "expected a port from 0 to 2, not '9'"},
    {"Unlink \"sw0\"[0]", "that port is not linked"},
    {"Unlink \"sw0[1]", "no closing quote"},
    {"Unlink \"sw0\"[1] \"h0\"[1]", "unexpected '\"h0\"[1]'"},
    {"Link \"h0\"[1] \"h1\"[1]", "h0:1 is linked already"},
    {"Link \"sw0\" \"h1\"", "name a port"},
    {"Error \"h0\"[1] 101", "a percentage from 0 to 100"},
    {"Ber \"h0\"[1] 2", "from 0 to 0.5"},
    {"PerformanceSet h0 PortCounters.SymbolErrorCount=1", "'PortCounters.SymbolErrorCounter'?"},
    {"PerformanceSet h0 PortCounters.LinkDownedCounter=256", "from 0 to 255"},
    {"Baselid h0 3 1", "a multiple of its length"},
    {"Route 1 50", "no port has LID 50"},
    {"X 3", "no client has that number"},
    {"Wait soon", "expected seconds"},
    {"!/no/such/file", "/no/such/file"},
};

TEST_ROWS(a_mistake_is_reported_with_its_line_and_the_console_goes_on, G_N_ELEMENTS(mistakes))
{
    g_autofree char *lines = g_strdup_printf("\n%s\nDump h0\nQuit\n", mistakes[_i].line);
    g_auto(Process) process = type("star:hosts=2", lines);
    assert_contains(process.err, "lines:2: ");
    assert_contains(process.err, mistakes[_i].complaint);
    assert_contains(process.out, "Active/LinkUp");
    ck_assert_int_eq(process.status, 0);
}

TEST(a_script_that_calls_itself_is_given_up)
{
    g_autofree char *path = scratch_path("again"),
                    *text = g_strdup_printf("!%s\n!%s\n", path, path);
    g_autofree char *lines = g_strdup_printf("!%s\nQuit\n", path);
    g_free(scratch_file("again", text));
    g_auto(Process) process = type("pair", lines);
    assert_contains(process.err, "again:1: scripts nest at most 8 deep");
}
