#include "models/routing/table_file.h"
#include "tests/support/run.h"

static const struct {
    const char *text, *error;
} mistakes[] = {
    {"sm: {routing: [ftree, updown]}", ":2: routing: unknown engine 'updown'"},
    {"sm: {routing: []}", ":2: routing: name an engine"},
    {"sm: {routing: 'exec:true'}", ":2: routing: unknown engine"},
    {"sm: {routing: ftree}", ":2: ftree needs a fat tree, but switch 'sw"},
    {"sm: {routing: updn, lfts: x}", ":2: give 'routing' or 'lfts', not both"},
    {"sm: {lfts: absent.lfts}", "absent.lfts"},
    {"sm: {node: h0}\nmanagers: {node: h1}", ":2: give 'sm.node' or 'managers', not both"},
    {"managers: {priority: 1}", ":2: a manager needs 'node'"},
    {"managers: {node: h0, priority: 16}", ":2: priority"},
    {"managers:\n- node: h0\n- node: 'h0:1'", ":4: 'h0' has a manager already"},
    {"events: {at: 1s, stop_sm: h1}", ":2: no subnet manager runs on 'h1'"},
    {"traffic: {from: h0, to: h1, path: 2}", ":2: there is no path 2 with sm.lmc: 0; it needs 2"},
};

TEST_ROWS(a_mistake_is_refused_with_its_line, G_N_ELEMENTS(mistakes))
{
    g_autofree char *text = g_strconcat("topology: ring:switches=5\n", mistakes[_i].text, NULL);
    g_autofree char *path = scratch_file("bad.yaml", text);
    g_auto(Process) run = IBFAB("run", path);
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, mistakes[_i].error);
}

TEST_ROWS(a_run_without_a_manager_fails_and_says_why, 2)
{
    g_autofree char *path =
        scratch_file("none.yaml", _i ? "topology: pair\nsm: {node: none}"
                                     : "topology: pair\nmanagers: []\nuntil: 1h\n"
                                       "traffic: {from: h0, to: h1}");
    g_auto(Process) run = IBFAB("run", path);
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, "no subnet manager is running");
}

TEST(the_summary_says_why_an_engine_was_passed_over_and_what_changed)
{
    g_auto(Process) run = IBFAB("run", "scenarios/cases/no-silent-fallback.yaml", "--set",
                                "events={at: 1s, unplug: h3}");
    assert_contains(run.out, "ftree needs a fat tree");
    assert_contains(run.out, "link down, h3:1");
    assert_contains(run.out, "at 1 s routing changed to ftree");
}

TEST_ROWS(flows_take_the_sl_of_their_path_unless_they_give_one, 2)
{
    g_auto(Run) run = run_scenario("topology: ring:switches=5\nsm: {routing: dfsssp}\n"
                                   "traffic: {pattern: shift, by: 2, size: 4MiB%s}",
                                   _i ? ", sl: 0" : "");
    assert_that(&run, "end.reason == '%s'", _i ? "deadlock" : "done");
}

/* Two flows between the same two leaves, over two spines. */
TEST_ROWS(with_lmc_flows_spread_over_the_paths_or_take_the_one_they_name, 2)
{
    const char *path = _i ? ", path: 1" : "";
    g_auto(Run) run = run_scenario("topology: leaf-spine:leaves=2,spines=2,hosts=1\nsm: {lmc: 1}\n"
                                   "traffic: [{from: h0, to: h1, ask_sa: true%s},"
                                   " {from: h0, to: h1%s}]",
                                   path, path);
    assert_that(&run, "totals.bytes == 128KiB");
    double first = run_number(&run, "ports['leaf0:2'].counters.PortXmitPkts");
    double second = run_number(&run, "ports['leaf0:3'].counters.PortXmitPkts");
    ck_assert_double_eq(MIN(first, second), _i ? 0 : 16);
    ck_assert_double_eq(first + second, 32);
}

/* A table is bent to send everything for the far leaf through one spine. */
TEST_ROWS(traffic_follows_imported_tables, 2)
{
    const char *fabric = "topology: leaf-spine:leaves=2,spines=2,hosts=1\n";
    g_auto(Run) source = run_prepare(fabric, 1);
    Topology *topology = source.scenario->topology;
    g_autoptr(Routes) routes = routes_serve(&(RoutingRequest){0}, topology, NULL);
    uint32_t leaf;
    PortRef far;
    ck_assert(names_find_node(source.scenario->names, "leaf0", &leaf, NULL));
    ck_assert(names_find_host(source.scenario->names, "h1", &far, NULL));
    routes->tables[leaf][topology_port(topology, far)->lid] = 2 + _i;
    g_autofree char *path = scratch_path("bent.lfts");
    FILE *stream = fopen(path, "w");
    table_file_write(routes, topology, stream);
    ck_assert_int_eq(fclose(stream), 0);

    g_auto(Run) run = run_scenario("%ssm: {lfts: bent.lfts}\ntraffic: {from: h0, to: h1}", fabric);
    assert_that(&run, "sm.routing == 'file'");
    assert_that(&run, "ports['leaf0:%d'].counters.PortXmitPkts == 16", 2 + _i);
}

TEST_WITH(opensms_own_tables_deadlock_the_ring_or_serve_it, SHARED "opensm")
{
    g_autofree char *folder = g_canonicalize_filename(SHARED "opensm", NULL);
    for (int updn = 0; updn < 2; updn++) {
        g_auto(Run) run = run_scenario(
            "topology: %s/ring5.topo\nsm: {lfts: %s/ring5.%s.lfts}\n"
            "traffic: {pattern: shift, by: 2, hosts: [h0, h1, h2, h3, h4], size: 4MiB}",
            folder, folder, updn ? "updn" : "minhop");
        assert_that(&run, "end.reason == '%s'", updn ? "done" : "deadlock");
    }
}
