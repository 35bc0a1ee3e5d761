#include "tests/support/run.h"

TEST(a_scenario_sets_names_prefixes_and_managers)
{
    g_auto(Run) run = run_scenario("topology: subnets:count=4\nmanagers: {node: h14}\nsubnets:\n"
                                   "- {name: east, manager: h2, prefix: 0xfec0000000000002}\n"
                                   "- {node: 'r1:2', manager: sw2, prefix: 'FD00:1:2:3::/64'}");
    assert_that(&run, "subnets.east.manager == \"h2\"");
    assert_that(&run, "subnets.east.prefix == \"fec0:0:0:2::\"");
    assert_that(&run, "subnets.subnet1.manager == \"h4\"");
    assert_that(&run, "subnets.subnet1.prefix == \"fec0:0:0:3::\"");
    assert_that(&run, "subnets.subnet2.manager == \"sw2\"");
    assert_that(&run, "subnets.subnet2.prefix == \"fd00:1:2:3::\"");
    assert_that(&run, "subnets.subnet3.manager == \"h14\"");
}

TEST(a_cable_between_routers_is_a_subnet_that_one_of_them_manages)
{
    g_auto(Run) run = run_scenario("topology: 'graph { node [type=hca]; a; b; node [type=router];"
                                   " a -- p -- q -- b }'\ntraffic: {from: a, to: b}");
    assert_that(&run, "subnets.subnet2.manager == \"p\"");
    assert_that(&run, "flows.flow0.status == \"done\"");
}

TEST(a_host_in_two_subnets_manages_the_one_with_no_switch)
{
    g_auto(Run) run = run_scenario("topology: 'graph { node [type=hca]; a; b; s [type=switch];"
                                   " r [type=router]; {a b r} -- s; a -- r }'");
    assert_that(&run, "subnets.subnet0.manager == \"b\"");
    assert_that(&run, "subnets.subnet1.manager == \"a\"");
}

TEST(a_router_within_one_subnet_parts_nothing)
{
    g_auto(Run) run = run_scenario("topology: 'graph { a [type=hca]; s [type=switch];"
                                   " r [type=router]; a -- s -- r -- s }'");
    ck_assert_ptr_null(json_object_get(run.results, "subnets"));
}

static const struct {
    const char *line, *cause;
} faults[] = {
    {"subnets: {name: east}", "a subnet needs 'node'"},
    {"subnets: {node: r0}", "'r0' is in several subnets"},
    {"subnets: [{node: h0}, {node: sw0}]", "an earlier entry is for the same subnet"},
    {"subnets: {node: h0, name: subnet1}", "another subnet is called 'subnet1'"},
    {"subnets: {node: h0, manager: h5}", "'h5' is in subnet1, not in subnet0"},
    {"subnets: {node: h0, prefix: 'fec0::1'}", "'fec0::1' is not a prefix of 64 bits"},
    {"subnets: {node: h0, prefix: 'fe80::'}", "'fe80::' is link-local"},
    {"subnets: {node: h0, prefix: 'ff12::'}", "'ff12::' is for multicast"},
    {"subnets: [{node: h0, prefix: 'fd00::'}, {node: h4, prefix: 0xfd00000000000000}]",
     "subnet0 has that prefix already"},
    {"sm: {lfts: tables.txt}", "'lfts' holds the tables of one subnet, and the fabric has 2"},
    {"traffic: {from: h0, to: h4, ask_sa: true}",
     "'ask_sa' finds paths only within a subnet, and h0 is in subnet0 and h4 in subnet1"},
    {"traffic: {pattern: permutation, ask_sa: true}", "'ask_sa' finds paths only within"},
    {"traffic: {pattern: multicast, from: h0}", "multicast does not cross a router"},
};

TEST_ROWS(bad_input_gets_its_line_and_cause, G_N_ELEMENTS(faults))
{
    g_autofree char *text = g_strconcat("topology: subnets\n", faults[_i].line, "\n", NULL);
    g_autofree char *path = scratch_file("bad.yaml", text);
    g_auto(Process) run = IBFAB("run", path);
    g_autofree char *expected = g_strconcat("bad.yaml:2: ", faults[_i].cause, NULL);
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, expected);
}

TEST(an_engine_that_refuses_one_subnet_refuses_the_run)
{
    g_autofree char *path = scratch_file(
        "ring.yaml",
        "topology: 'graph { node [type=switch]; s; t -- u -- v -- w -- x -- t; r [type=router];"
        " node [type=hca]; a -- s -- r -- t; c -- u; d -- v; e -- w; f -- x }'\n"
        "sm: {routing: ftree}\n");
    g_auto(Process) run = IBFAB("run", path);
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, "ring.yaml:2: subnet1: ");
}

TEST(route_judges_each_subnet_or_the_one_named)
{
    g_auto(Process) all = IBFAB("route", "subnets:count=3");
    ck_assert_int_eq(all.status, 0);
    assert_contains(all.out, "minhop in subnet2");
    g_auto(Process) one = IBFAB("route", "subnets:count=3,hosts=5", "--subnet", "h7");
    assert_contains(one.out, "1 switch, 5 adapters, 2 routers, 7 cables");
    assert_contains(one.out, "all 20 pairs");
    g_auto(Process) dump = IBFAB("route", "subnets", "--dump-lfts", "-");
    ck_assert_int_eq(dump.status, 2);
    assert_contains(dump.err, "--dump-lfts takes one subnet");
}

TEST(topo_lists_the_subnets_and_gives_each_its_own_lids)
{
    g_auto(Process) summary = IBFAB("topo", "subnets:count=3,routers=2,leaves=2");
    assert_contains(summary.out, "subnet1   8 hosts, 4 switches, 4 routers; starts with h8");
    g_auto(Process) dump = IBFAB("topo", "subnets", "--to", "ibnetdiscover");
    assert_contains(dump.out, "\"h0\" lid 1 ");
    assert_contains(dump.out, "\"h4\" lid 1 ");
}
