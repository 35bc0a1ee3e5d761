#include <errno.h>
#include <signal.h>

#include "tests/tools/serve/session.h"

static const struct {
    const char *script;
    int status;
} endings[] = {
    {"exit 7", 7},
    {"kill -KILL $$", 128 + SIGKILL},
    {"kill -TERM $PPID; exec sleep 100", 128 + SIGTERM},
    {"console Quit; exec sleep 100", 128 + SIGTERM},
};

TEST_ROWS(the_commands_status_is_passed_on_and_signals_reach_it, G_N_ELEMENTS(endings))
{
    g_auto(Session) session = serve("pair", endings[_i].script);
    ck_assert_int_eq(session.process.status, endings[_i].status);
    ck_assert_double_eq(result_number(&session, "fabric.cas"), 2);
}

TEST(a_command_that_does_not_exist_gives_127)
{
    g_auto(Process) process = IBFAB("serve", "pair", "--", "no-such-program");
    ck_assert_int_eq(process.status, 127);
    assert_contains(process.err, "no-such-program");
}

TEST(a_client_that_is_left_running_is_ended_and_the_folder_removed)
{
    g_auto(Session) session = serve_well("pair", "start_opensm; echo -n $! \"$IBFAB_CONSOLE\"");
    char *console;
    pid_t opensm = (pid_t)strtol(session.process.out, &console, 10);
    ck_assert_int_gt(opensm, 0);
    ck_assert(kill(opensm, 0) != 0 && errno == ESRCH);
    assert_contains(console, "/console");
    ck_assert(!g_file_test(console + 1, G_FILE_TEST_EXISTS));
}

TEST(a_scenario_runs_to_its_end_after_the_command_and_is_judged)
{
    write_scenario("topology: pair\ntraffic: {name: a, from: h0, to: h1, size: 8KiB, start: 1h}\n"
                   "expect: [flows.a.bytes == 1]\n");
    g_auto(Session) session = serve("s.yaml", "");
    ck_assert_int_eq(session.process.status, 1);
    assert_contains(session.process.err, "s.yaml:3: expected flows.a.bytes == 1, but saw 8192");
}

TEST(a_judged_scenario_ends_at_its_until)
{
    write_scenario(
        "topology: pair\nuntil: 1h\n"
        "traffic: {name: a, from: h0, to: h1, size: 8KiB, start: 3599.9999s, duration: 1h}\n");
    g_auto(Session) session = serve_well("s.yaml", "");
    ck_assert_str_eq(result_text(&session, "end.reason"), "until");
    ck_assert_double_eq_tol(result_number(&session, "flows.a.bytes"), 100e-6 * 99.2e9 / 8, 2e4);
}

/* Its retries would take hours, so the command cannot outlast them. */
TEST(a_deadlock_ends_a_judged_scenario_before_its_retries_do)
{
    write_scenario(
        "topology: ring:switches=5\n"
        "traffic: {name: a, pattern: shift, by: 2, size: 1MiB, count: 100, timeout: 30}\n"
        "expect: [deadlock.cycle.length == 5, flows.a.status == 'unfinished']\n");
    g_auto(Session) session = serve_well("s.yaml", "");
    ck_assert_str_eq(result_text(&session, "end.reason"), "deadlock");
}

TEST(traffic_that_no_manager_lets_start_fails_the_run)
{
    write_scenario("topology: pair\ntraffic: {name: a, from: h0, to: h1}\n");
    g_auto(Session) session = serve("s.yaml --sm external", "");
    ck_assert_int_eq(session.process.status, 1);
    assert_contains(session.process.err, "the subnet never came up");
}

TEST(an_unknown_sim_host_is_refused_with_a_suggestion)
{
    g_auto(Session) session = serve("fat-tree:k=4", "SIM_HOST=laef0 ibstat");
    ck_assert_int_ne(session.process.status, 0);
    assert_contains(session.process.err, "did you mean 'leaf0'?");
}

static const struct {
    const char *arguments, *complaint;
} refusals[] = {
    {"pair --sm extrenal", "did you mean 'external'?"},
    {"pair --node h7", "h7"},
    {"pair --set 'expect=[totals.droped == 0]'", "did you mean 'dropped'?"},
    {"pair --pcap results.json", "--json"},
    {"pair --console missing", "missing"},
    {"missing.yaml", "missing.yaml"},
};

TEST_ROWS(bad_input_is_refused_before_the_command_runs, G_N_ELEMENTS(refusals))
{
    g_auto(Session) session = serve(refusals[_i].arguments, "echo ran");
    ck_assert_int_eq(session.process.status, 2);
    assert_contains(session.process.err, refusals[_i].complaint);
    ck_assert_str_eq(session.process.out, "");
    ck_assert_ptr_null(session.results);
}
