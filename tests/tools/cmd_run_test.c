#include <jansson.h>

#include "tests/support/test.h"

#define ONE_FLOW "topology: star:hosts=4\ntraffic: [{name: a, from: h0, to: h1, size: 64KiB}]\n"
#define STARVED ONE_FLOW "qos: {vlarb_low: '1:64'}\n"

static const struct {
    const char *text;
    int status;
    const char *out, *err;
} endings[] = {
    {"topology: pair", 0, "2 adapters, 1 cable", "packet-hops/s"},
    {ONE_FLOW "expect: flows.a.bytes == 64KiB", 0, "65536", ""},
    {ONE_FLOW "expect: ports['h0:1'].counters.PortXmitData > 16384", 0, "yes", ""},
    {ONE_FLOW "expect: flows.a.packets < 16", 1, "NO",
     "s.yaml:3: expected flows.a.packets < 16, but saw 16"},
    {ONE_FLOW "expect: deadlock.cycle.length == 5", 1, "NO", "but saw null"},
    {ONE_FLOW "expect: flows.a.gpbs > 1", 2, "", "s.yaml:3: flows.a.gpbs: no 'gpbs' in a; did you"},
    {ONE_FLOW "expect: deadlock.cylce.length == 5", 2, "", "did you mean 'cycle'?"},
    {ONE_FLOW "expect: deadlock.cycle[0].lane == 0", 2, "", "no 'lane'"},
    {ONE_FLOW "until: 1us", 0, "unfinished", ""},
    {ONE_FLOW "until: 2ms", 0, "; the run went on to 'until' at 2 ms\n", ""},
    {ONE_FLOW, 0, " us\n\nFlow", ""},
    {ONE_FLOW "until: 45.000006s\nexpect: end.until_ns < 1", 1, " 45000006000", "saw 45000006000"},
    {"topology: 'graph { s [type=switch]; a [type=hca]; r [type=router]; a -- s -- r }'", 0,
     "1 switch, 1 adapter, 1 router, 2 cables", ""},
    {ONE_FLOW "until: 1", 2, "", "s.yaml:3: until: '1' needs a unit"},
    {"topology: star:hosts=3\nlinks: {vls: 1}\n"
     "traffic: {pattern: incast, to: h2, size: 0, depth: 65536, duration: 200us}",
     0, "crosses it, but delivered no payload", ""},
    {STARVED, 1, "VL0", "s.yaml:2: 'a' "},
    {STARVED "expect: flows.a.status != 'done'", 0, "VL0", "warning: "},
};

TEST_ROWS(the_exit_status_and_both_streams_tell_how_a_run_ended, G_N_ELEMENTS(endings))
{
    g_autofree char *path = scratch_file("s.yaml", endings[_i].text);
    g_auto(Process) run = IBFAB("run", path);
    ck_assert_msg(run.status == endings[_i].status, "exit %d: %s", run.status, run.err);
    assert_contains(run.out, endings[_i].out);
    assert_contains(run.err, endings[_i].err);
}

TEST(standard_output_carries_only_the_json_that_is_sent_there)
{
    g_autofree char *path = scratch_file("s.yaml", ONE_FLOW "expect: flows.a.packets == 16");
    g_auto(Process) run = IBFAB("run", path, "--json", "-", "--set", "links.mtu=2048");
    ck_assert_int_eq(run.status, 1);
    json_auto_t *results = json_loads(run.out, 0, NULL);
    int packets, held;
    const char *width;
    ck_assert_int_eq(json_unpack(results, "{s:[{s:i, s:b}], s:{s:{s:s}}}", "expect", "value",
                                 &packets, "ok", &held, "ports", "h0:1", "width", &width),
                     0);
    ck_assert(packets == 32 && !held);
    ck_assert_str_eq(width, "4x");
}

/* The shift locks the ring within microseconds. The flow against it lasts 5 ms, on its own VL. */
TEST(a_deadlock_is_dated_from_when_it_set_in)
{
    g_autofree char *path = scratch_file(
        "s.yaml", "topology: ring:switches=5\ntraffic: [{pattern: shift, by: 2, size: 1MiB},"
                  " {from: h1, to: h0, sl: 1, duration: 5ms}]");
    g_auto(Process) run = IBFAB("run", path);
    ck_assert(g_regex_match_simple("deadlock at [0-9.]+ us:", run.out, 0, 0));
}

TEST(a_quiet_run_that_holds_prints_nothing)
{
    g_autofree char *path = scratch_file("s.yaml", ONE_FLOW);
    g_auto(Process) run = IBFAB("run", path, "--quiet");
    ck_assert_int_eq(run.status, 0);
    ck_assert_str_eq(run.out, "");
    ck_assert_str_eq(run.err, "");
}

TEST(results_follow_the_seed_and_not_the_shards)
{
    g_autofree char *path = scratch_file(
        "s.yaml", "topology: fat-tree:k=4\nseed: 9\ntraffic: {pattern: permutation, per_flow: on}");
    g_auto(Process) plain = IBFAB("run", path, "--json", "-");
    g_auto(Process) same = IBFAB("run", path, "--json", "-", "--seed", "9", "--shards", "3");
    g_auto(Process) other = IBFAB("run", path, "--json", "-", "--seed", "10");
    ck_assert(plain.status == 0 && other.status == 0);
    ck_assert(g_str_equal(plain.out, same.out));
    ck_assert(!g_str_equal(plain.out, other.out));
}

TEST(a_name_cannot_drive_the_terminal)
{
    g_autofree char *path =
        scratch_file("s.yaml", "topology: pair\ntraffic: {name: \"\\e[2J\", pattern: shift}");
    g_auto(Process) run = IBFAB("run", path);
    assert_contains(run.out, "\\x1b[2J");
    ck_assert_ptr_null(strchr(run.out, '\033'));
}

/* Each starts with the scenario s.yaml, its topology t.dot, and an earlier output out.json. */
static const struct {
    const char *options[4], *cause;
} misuses[] = {
    {{"--json", "-", "--pcap", "-"}, "only one of"},
    {{"--json", "new", "--pcap", "./new"}, "the same file"},
    {{"--json", "./s.yaml"}, "is an input"},
    {{"--pcap", "t.dot"}, "is an input"},
    {{"--json", "out.json", "--pcap", "absent/x.pcap"}, "cannot write"},
    {{"--json", "out.json", "--set", "expect=totals.droped == 0"}, "did you mean 'dropped'?"},
    {{"--seed", "x"}, "--seed: 'x' is not a whole number"},
    {{"--shards", "0"}, "--shards: '0' is out of range"},
};

TEST_ROWS(a_refused_run_leaves_every_file_as_it_was, G_N_ELEMENTS(misuses))
{
    static const char *const files[][2] = {
        {"s.yaml", "topology: t.dot"},
        {"t.dot", "graph { a [type=hca]; b [type=hca]; a -- b }"},
        {"out.json", "earlier"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        g_free(scratch_file(files[i][0], files[i][1]));
    g_autofree char *folder = scratch_path(".");
    g_autofree char *ibfab = g_canonicalize_filename(ibfab_path(), NULL);
    const char *const *options = misuses[_i].options;
    g_auto(Process) run = RUN("env", "-C", folder, ibfab, "run", "s.yaml", options[0], options[1],
                              options[2], options[3]);
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, misuses[_i].cause);
    g_auto(Process) listing = RUN("ls", folder);
    ck_assert_str_eq(listing.out, "out.json\ns.yaml\nt.dot\n");
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = scratch_path(files[i][0]);
        g_autofree char *contents = NULL;
        ck_assert(g_file_get_contents(path, &contents, NULL, NULL));
        ck_assert_str_eq(contents, files[i][1]);
    }
}
