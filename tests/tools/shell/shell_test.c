/* The shell as a script sees it: parsing, mistakes, exit statuses, and the simulation's commands.
 */
#include <jansson.h>

#include "tests/tools/shell/script.h"

#define TREE "fat-tree:k=4"

static const struct {
    const char *line, *message;
} mistakes[] = {
    {"ibstta", "unknown command 'ibstta'; did you mean 'ibstat'?"},
    {"show ib countrs", "did you mean 'show ib counters'?"},
    {"capture", "did you mean 'capture start' or 'capture stop'?"},
    {"frobnicate", "'help' lists the commands"},
    {"iblinkinfo --dwon", "iblinkinfo: unknown option '--dwon'; did you mean '--down'?"},
    {"perfquery -q", "perfquery: unknown option '-q'"},
    {"ibping 2 -c", "'-c' needs a value"},
    {"ibtracert 1", "ibtracert: expected FROM TO"},
    {"sminfo 1 2", "unexpected '2'"},
    {"ibroute laef0", "did you mean 'leaf0'?"},
    {"ibroute 49152", "'49152' is no LID"},
    {"ibroute -D 1,2", "start with 0"},
    {"ibroute -G 12", "'12' is no GUID"},
    {"ibportstate 17 1 disabel", "did you mean 'disable'?"},
    {"perfquery 17 4-2", "'2' is no last port"},
    {"ibqueryerrors -s PortXmitWiat", "did you mean 'PortXmitWait'?"},
    {"login h0:2", "h0"},
    {"show ib sm", "'login' to one first"},
    {"advance 5", "unit"},
    {"advance 2500h", "stops at 100 days"},
    {"traffic from=h0 to=h1 siez=1", "did you mean 'size'?"},
    {"traffic from=h0 to=h1 to=h2", "'to' is given twice"},
    {"traffic h0 h1", "expected KEY=VALUE, not 'h0'"},
    {"traffic {from: h0", "traffic: "},
    {"traffic from=h0 to=h1 transport=ud size=1MiB", "MTU"},
    {"unplug leaf0:9", "unplug: "},
    {"change leaf0:1 start_sm=h3", "'start_sm' is a command of its own"},
    {"start_sm h3", "no subnet manager is installed on 'h3'; try 'h0'"},
    {"capture stop", "no capture is running"},
    {"ibstat 'open", "a quote is not closed"},
    {"ibstat |", "'|' needs a program"},
    {"ibstat >> log", "'>' needs one file"},
    {"\033[2J", "\\x1b"},
    {"caf\xe9", "not UTF-8"},
};

TEST_ROWS(a_mistake_is_explained_and_the_shell_goes_on, G_N_ELEMENTS(mistakes))
{
    g_autofree char *script = g_strconcat("\n", mistakes[_i].line, "\nadvance\nsminfo\n", NULL);
    g_auto(Process) run = shell_script(TREE, script);
    ck_assert_int_eq(run.status, 2);
    ck_assert_msg(g_str_has_prefix(run.err, "stdin:2: "), "%s", run.err);
    assert_contains(run.err, mistakes[_i].message);
    assert_contains(run.out, "SMINFO_MASTER");
}

TEST(the_exit_status_is_the_worst_of_any_line)
{
    static const struct {
        const char *script;
        int status;
    } rows[] = {
        {"", 0},
        {"sminfo\nexit\nnonsense\n", 0},
        {"perfquery 999\nsminfo\n", 1},
        {"ibping -c 1 999\n", 1},
        {"unplug h1\nibqueryerrors\n", 1},
        {"iblinkinfo | grep Down\n", 1},
        {"nonsense\nperfquery 999\n", 2},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_auto(Process) run = shell_script(TREE, rows[i].script);
        ck_assert_msg(run.status == rows[i].status, "%s: %d", rows[i].script, run.status);
    }
}

TEST(a_script_as_people_save_it_prints_the_same)
{
    g_auto(Process) clean = shell_script(TREE, "unplug leaf0:3\npower_off h9\niblinkinfo -d\n");
    g_auto(Process) messy = shell_script(TREE, "\xEF\xBB\xBF# checks\r\n\r\n  UNPLUG\t'leaf0:3'  # "
                                               "why\rPower-Off h9\r\niblinkinfo --down");
    assert_contains(clean.out, "Polling");
    ck_assert_str_eq(messy.err, "");
    ck_assert_str_eq(messy.out, clean.out);
}

TEST(an_endless_line_is_refused)
{
    g_auto(Process) run = feed_script("yes | tr -d '\\n' | ibfab shell pair", "");
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, "stdin:1: a line has at most 65536 bytes");
}

TEST(a_script_prints_the_same_bytes_each_time)
{
    static const char script[] = "change leaf0:3 ber=1e-6\n"
                                 "traffic pattern=uniform size=4KiB count=50\n"
                                 "ibnetdiscover\nibping -f 9\nibqueryerrors\nadvance\nflows\n";
    g_auto(Process) first = shell_script(TREE, script);
    g_auto(Process) second = shell_script(TREE, script);
    assert_contains(first.out, "PortRcvErrors");
    ck_assert_str_eq(first.out, second.out);
}

/* 4x EDR carries 100 Gb/s, of which 4096 bytes in 4128 are payload. */
TEST(typed_traffic_counts_its_start_and_its_rate_from_now)
{
    g_auto(Process) run = shell_script("pair", "advance 1s\n"
                                               "traffic from=h0 to=h1 size=8MiB start=1ms\n"
                                               "advance 1ms\nflows\nadvance\nflows\n");
    ck_assert_msg(g_regex_match_simple("flow0 +0 +0 B .* unfinished\n.*flow0 +1 +8 MiB +99.[12]",
                                       run.out, G_REGEX_DOTALL, 0),
                  "%s", run.out);
}

TEST(typed_traffic_may_be_in_braces_and_joins_the_scenarios)
{
    g_auto(Process) run = shell_script(
        "star:hosts=4 --set 'traffic={name: flow1, from: h0, to: h1}' --set explain=true "
        "--set 'groups={name: all, members: [h1, h2]}'",
        "traffic {pattern: incast, to: h0, hosts: \"h[1-3]\", size: 1KiB}\n"
        "traffic name=news pattern=multicast from=h3 group=all size=100 count=2\n"
        "traffic name=news from=h0 to=h1\nadvance\nflows\n");
    ck_assert_str_eq(run.err, "stdin:3: traffic: the name 'news' is taken\n");
    ck_assert_msg(
        g_regex_match_simple("flow1 +1 +64 KiB .*\nflow2 +3 +3 KiB .*\nnews +4 +400 B .* done",
                             run.out, 0, 0),
        "%s", run.out);
}

TEST(a_typed_workload_reports_what_it_does_in_a_scenario)
{
    g_auto(Process) shell =
        shell_script("star:hosts=4", "advance 1s\ntraffic collective=allreduce size=1MiB\n"
                                     "advance\nflows\n");
    g_autofree char *path =
        scratch_file("same.yaml", "topology: star:hosts=4\n"
                                  "traffic: {collective: allreduce, size: 1MiB}\n");
    g_auto(Process) run = IBFAB("run", path);
    const char *report = strstr(shell.out, "\nWorkload");
    ck_assert_msg(report, "%s%s", shell.out, shell.err);
    assert_contains(run.out, report);
}

TEST(typed_traffic_can_make_groups_beside_those_in_use)
{
    g_auto(Process) run =
        shell_script(TREE, "traffic name=a pattern=multicast from=h0 hosts=h[1-9] size=100\n"
                           "traffic name=x pattern=multicast from=h0 hosts=h0\n"
                           "traffic name=b pattern=multicast from=h9 hosts=h[1-2] size=100\n"
                           "traffic name=c ipoib=ping from=h3 to=h12\n"
                           "traffic name=d ipoib=ping from=h4 to=h13\n"
                           "traffic name=e pattern=multicast from=h15 group=a size=100\n"
                           "advance\nflows\n");
    assert_contains(run.err, "stdin:2: traffic: no host but the sender");
    ck_assert_msg(g_regex_match_simple("\na +9 +900 B .* done\nb +2 +200 B .* done\n"
                                       "c +[1-9].* done\nd +[1-9].* done\ne +9 +900 B .* done\n",
                                       run.out, 0, 0),
                  "%s%s", run.out, run.err);
}

TEST(a_typed_workload_cannot_choose_its_cable)
{
    g_auto(Process) run = shell_script("pair", "traffic coupling=mixed from=h0 to=h1\n");
    assert_contains(run.err, "would choose its cable");
}

TEST(a_cable_that_is_put_back_comes_up_as_time_advances)
{
    g_auto(Process) run = shell_script("pair", "unplug h1\nibstat | grep State\nplug h1\nadvance\n"
                                               "ibstat | grep State\n");
    ck_assert_msg(g_regex_match_simple("State: Down\n.*\n\t\tState: Active", run.out, 0, 0), "%s",
                  run.out);
}

TEST(advance_without_a_time_stops_after_a_minute)
{
    g_auto(Process) run =
        shell_script("pair", "traffic from=h0 to=h1 size=1 rate=1Mb/s start=2h\nadvance\n");
    assert_contains(run.out, "Time 60 s\n");
}

TEST(a_topology_that_is_saved_loads_again)
{
    g_auto(Process) saved =
        feed_script("cd \"$SCRATCH\" && ibfab shell " TREE " && ibfab topo f.topo --json -",
                    "ibnetdiscover > f.topo\nibnetdiscover -p | true\n");
    ck_assert_str_eq(saved.err, "");
    json_auto_t *topology = json_loads(saved.out, 0, NULL);
    const json_t *fabric = json_object_get(topology, "fabric");
    ck_assert_int_eq(json_integer_value(json_object_get(fabric, "cables")), 48);
}

TEST(no_command_overwrites_an_input)
{
    g_free(scratch_file("in.yaml", "topology: pair\n"));
    g_auto(Process) run = feed_script("cd \"$SCRATCH\"; ibfab shell in.yaml; cat in.yaml",
                                      "ibstat > in.yaml\ncapture start in.yaml\n");
    ck_assert_str_eq(run.out, "topology: pair\n");
    assert_contains(run.err, "stdin:2: capture start: 'in.yaml' is an input");
}
