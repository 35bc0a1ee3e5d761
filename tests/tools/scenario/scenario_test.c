#include "tests/support/test.h"
#include "tools/scenario/scenario.h"

static Scenario *load(const char *text, const char *const *assignments, GPtrArray *warnings,
                      GError **error)
{
    g_autofree char *path = scratch_file("s.yaml", text);
    g_autoptr(GPtrArray) ignored = g_ptr_array_new_with_free_func(g_free);
    return scenario_load(path, assignments, warnings ? warnings : ignored, error);
}

static void assert_port(const Scenario *scenario, PortRef port, const char *expected)
{
    g_autofree char *name = port_name(scenario->names, port);
    ck_assert_str_eq(name, expected);
}

static const char every_section[] =
    "version: 1\n"
    "topology: fat-tree:k=4\n"
    "seed: 5\n"
    "links: {speed: hdr, width: 4x, length: 2m, mtu: 4096, vls: 4, buffer: 64KiB}\n"
    "overrides:\n"
    "  - {ports: \"spine0:*\", width: 1x}\n"
    "  - {ports: [leaf0:3, leaf0:4], input_port: 1, sl2vl: [3]}\n"
    "switches: {latency: 90ns}\n"
    "hosts: {profile: ideal}\n"
    "sm: {routing: ftree, node: core0}\n"
    "qos: {sl2vl: [0, 1, 2, 3], vlarb_low: \"0:192,1:64,2:64,3:64\"}\n"
    "traffic:\n"
    "  - {name: a, from: h0, to: h15, op: write, size: 1MiB, count: 100, sl: 0}\n"
    "  - {pattern: permutation, size: 2MB, start: 1ms, hosts: \"h[0-7]\"}\n"
    "capture: {ports: [\"h0:1\"]}\n"
    "until: 50ms\n"
    "expect:\n"
    "  - flows.a.gbps > 95\n"
    "  - totals.dropped == 0\n";

TEST(every_section_reaches_its_settings)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Scenario) scenario = load(every_section, NULL, NULL, &error);
    assert_no_error(error);
    ck_assert_int_eq(scenario->seed, 5);
    ck_assert_int_eq(scenario->until, 50 * SIM_MS);
    ck_assert_int_eq(scenario->switches.latency, 90 * SIM_NS);
    unsigned narrow_ends = 0;
    for (unsigned end = 0; end < 2 * scenario->topology->cable_count; end++) {
        ck_assert_int_eq(scenario->links.ends[end].speed, SPEED_HDR);
        narrow_ends += scenario->links.ends[end].width == WIDTH_1X;
    }
    ck_assert_uint_eq(narrow_ends, 8);
    assert_port(scenario, scenario->sm.seats[0].port, "core0:0");
    ck_assert_uint_eq(scenario->sm.qos.low.entries[0].weight, 192);
    ck_assert_uint_eq(scenario->sm.override_count, 2);
    const QosOverride *override = &scenario->sm.overrides[1];
    ck_assert(override->output_port == 4 && override->has_input_port && override->input_port == 1);
    ck_assert(override->sets_sl2vl && !override->sets_arbitration);
    ck_assert_uint_eq(override->tables.sl2vl[0], 3);
    const Traffic *traffic = (const Traffic *)scenario->traffic->data;
    assert_port(scenario, traffic[0].target, "h15:1");
    ck_assert_str_eq(traffic[1].name, "flow1");
    ck_assert_int_eq(traffic[1].size, 2000000);
    ck_assert_uint_eq(traffic[1].members->len, 8);
    assert_port(scenario, g_array_index(scenario->capture.port_refs, PortRef, 0), "h0:1");
    ck_assert_uint_eq(scenario->expectations->len, 2);
}

TEST(a_set_reaches_entries_by_their_given_and_default_names)
{
    const char *sets[] = {"traffic.a.size=1", "traffic.flow1.size=2", "until=", NULL};
    g_autoptr(GError) error = NULL;
    g_autoptr(Scenario) scenario = load(every_section, sets, NULL, &error);
    assert_no_error(error);
    ck_assert_int_eq(g_array_index(scenario->traffic, Traffic, 0).size, 1);
    ck_assert_int_eq(g_array_index(scenario->traffic, Traffic, 1).size, 2);
    ck_assert_int_eq(scenario->until, SIM_NEVER);
}

TEST(a_fault_in_a_set_names_the_set_and_no_line)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(load(every_section, (const char *[]){"links.mtu=1000", NULL}, NULL, &error));
    ck_assert_msg(g_str_has_prefix(error->message, "--set links.mtu=1000: "), "%s", error->message);
}

TEST(a_topology_path_starts_at_the_scenario_but_in_a_set_at_the_working_directory)
{
    g_free(scratch_file("beside.dot", "graph { a [type=hca]; b [type=hca]; a -- b }"));
    g_autoptr(GError) error = NULL;
    g_autoptr(Scenario) scenario = load("topology: beside.dot", NULL, NULL, &error);
    assert_no_error(error);
    assert_port(scenario, scenario->sm.seats[0].port, "a:1");
    ck_assert_ptr_null(load("", (const char *[]){"topology=beside.dot", NULL}, NULL, NULL));
}

TEST(a_topology_in_place_of_a_scenario_is_told_apart)
{
    g_autofree char *path =
        scratch_file("cluster.topo", "vendid=0x2c9\n# a dump\nSwitch 8 \"S-1\"\n");
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(scenario_load(path, NULL, NULL, &error));
    assert_contains(error->message, "'topology: FILE'");
}

#define PAIR "topology: pair\n"

static const struct {
    const char *text;
    int line;
    const char *cause;
} refusals[] = {
    {"", 1, "no 'topology'"},
    {"graph { a -- b }", 1, "a scenario is YAML"},
    {"novelty: 1\nversion: 2", 2, "reads version 1, not '2'"},
    {PAIR "trafic: []", 2, "did you mean 'traffic'?"},
    {PAIR "links:\nspeed: HDR", 3, "belongs under 'links'"},
    {PAIR "links: {speed:HDR}", 2, "with a space"},
    {PAIR "links: HDR", 2, "such as 'speed: ...'"},
    {PAIR "links:\n  speed: [HDR]", 3, "a single value"},
    {PAIR "links:\n  speed:", 3, "'speed' has no value"},
    {PAIR "links:\n  vls: 2\n  length: 3", 4, "needs a unit; give a length, such as 50cm"},
    {PAIR "links:\n  vls: 2\n  buffer: 1MiB", 4, "extended_credits"},
    {PAIR "overrides:\n- ports: h0\n  mtu: 3000", 4, "mtu must be"},
    {PAIR "overrides:\n- width: 1x", 3, "needs 'ports'"},
    {PAIR "overrides:\n- width: 1x\n  ports:\n  - h0\n  - h9", 6, "unknown node 'h9'"},
    {PAIR "overrides:\n- {ports: h0, input_port: 1}", 3, "goes with 'sl2vl'"},
    {PAIR "overrides:\n- {ports: h0, input_port: 1, sl2vl: 1}", 3, "not a switch"},
    {PAIR "qos:\n  high_limit: 1\n  sl2vl: [0, 9]", 4, "no VL9"},
    {PAIR "sm:\n  routing: minhop\n  node: nobody", 4, "unknown node 'nobody'"},
    {PAIR "traffic:\n- from: h0\n  to: h1\n  start: 5", 5, "give a time, such as 100ns, 5us"},
    {PAIR "traffic:\n- from: h0\n  to: h2", 4, "unknown node 'h2'"},
    {"topology: fat-tree:k=22\ntraffic: {pattern: all-to-all}", 2, "7083582 pairs of queue pairs"},
    {PAIR "traffic:\n- from: h0", 3, "needs 'to'"},
    {PAIR "traffic:\n- {from: h0, to: h1, retries: 8}", 3, "0 to 7"},
    {PAIR "traffic:\n- permutation", 3, "expected a flow"},
    {PAIR "traffic:\n- {pattern: shift}\n- {name: flow0, pattern: shift}", 4, "'flow0' is taken"},
    {PAIR "capture:\n  ports: []", 3, "empty"},
    {PAIR "expect:\n- totals.dropped == 0\n- totals.dropped = 0", 4, "expected one of =="},
    {PAIR "expect:\n- totals.dropped: 0", 3, "a single value"},
    {PAIR "expect:\n- ports['h7:1'].width == '4x'", 3, "unknown node 'h7'"},
};

TEST_ROWS(a_bad_scenario_is_refused_with_its_line_and_cause, G_N_ELEMENTS(refusals))
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(load(refusals[_i].text, NULL, NULL, &error));
    g_autofree char *place = g_strdup_printf("s.yaml:%d: ", refusals[_i].line);
    assert_contains(error->message, place);
    assert_contains(error->message, refusals[_i].cause);
}

static const struct {
    const char *text, *warning;
} doubts[] = {
    {PAIR "links: {speed: HDR}\noverrides: {ports: h0, speed: QDR}",
     "s.yaml:2: links.speed reaches no link"},
    {PAIR "overrides: {ports: h0}", "s.yaml:2: this override changes nothing"},
    {PAIR "traffic: {pattern: shift, start: 2ms}\nuntil: 1ms", "s.yaml:2: 'flow0' starts after"},
    {PAIR "traffic: {pattern: shift, size: 0, rate: 1Gb/s}", "s.yaml:2: 'rate' counts payload"},
};

TEST_ROWS(a_setting_without_effect_draws_a_warning, G_N_ELEMENTS(doubts))
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    scenario_free(load(doubts[_i].text, NULL, warnings, &error));
    assert_no_error(error);
    ck_assert_uint_eq(warnings->len, 1);
    assert_contains((char *)warnings->pdata[0], doubts[_i].warning);
}
