/* In these fabrics h0 to h3 are on leaf0, h4 to h7 on leaf1, and one spine joins the two. */
#include "tests/support/run.h"

#define TWO_LEAVES "topology: leaf-spine:leaves=2,spines=1,hosts=4\n"
#define INCAST                                                                                     \
    "traffic:\n- {name: in, pattern: incast, hosts: [h0, h6, h7], to: h4, duration: 1ms}\n"

static bool is_victim(const Run *run, const char *flow)
{
    size_t i, j;
    json_t *root, *victim;
    json_array_foreach(json_object_get(run->results, "congestion"), i, root) json_array_foreach(
        json_object_get(root, "victims"), j,
        victim) if (g_str_equal(json_string_value(json_object_get(victim, "flow")),
                                flow)) return true;
    return false;
}

static const char *const switches[] = {"{}", "{inputs: fifo}", "{service: round-robin}"};

TEST_ROWS(an_incast_names_its_root_its_causes_and_its_victim, G_N_ELEMENTS(switches))
{
    g_auto(Run) run = run_scenario(TWO_LEAVES "switches: %s\n" INCAST
                                              "- {name: v, from: h1, to: h5, duration: 1ms}",
                                   switches[_i]);
    assert_that(&run, "flows.v.gbps < 40");
    assert_that(&run, "congestion[0].port == 'leaf1:1'");
    assert_that(&run, "congestion[0].slow_link == false");
    assert_that(&run, "congestion[0].duration_ns ~= 1ms within 5%%");
    assert_that(&run, "congestion[0].cause_count == 3");
    assert_that(&run, "congestion[0].causes[0].flow == 'in'");
    assert_that(&run, "congestion[0].causes[2].share > 0.25");
    assert_that(&run, "congestion[0].victim_count == 1");
    assert_that(&run, "congestion[0].victims[0].flow == 'v'");
    assert_that(&run, "congestion[0].victims[0].port == 'spine0:2'");
    assert_that(&run, "congestion[0].victims[0].gbps ~= flows.v.gbps within 5%%");
}

/* At full rate it fills the cables that the incast leaves idle, so that PortXmitWait stands still.
 */
TEST_ROWS(a_flow_on_another_vl_is_no_victim, 2)
{
    g_auto(Run) run = run_scenario(TWO_LEAVES INCAST
                                   "- {name: v, from: h1, to: h5, duration: 1ms, rate: 10Gb/s}\n"
                                   "- {name: other, from: h2, to: h6, duration: 1ms, sl: 1, %s}",
                                   _i ? "rate: 10Gb/s" : "depth: 128");
    assert_that(&run, "congestion[0].port == 'leaf1:1'");
    ck_assert(is_victim(&run, "v"));
    ck_assert(!is_victim(&run, "other"));
}

TEST(a_flow_at_another_time_is_no_victim)
{
    g_auto(Run) run = run_scenario(
        TWO_LEAVES "traffic:\n"
                   "- {name: early, from: h1, to: h5, size: 4MiB}\n"
                   "- {pattern: incast, hosts: [h0, h6, h7], to: h4, size: 2MiB, start: 400us}\n"
                   "- {name: late, from: h1, to: h5, size: 4MiB, start: 910us}");
    assert_that(&run, "congestion.length == 1");
    assert_that(&run, "congestion[0].victim_count == 0");
    /* 3 x 512 packets of 330.24 ns */
    assert_that(&run, "congestion[0].from_ns ~= 400us within 10us");
    assert_that(&run, "congestion[0].to_ns ~= 907us within 10us");
}

/* Over the whole run, the port is busy for a sixth of the time. */
TEST(a_short_burst_shows_in_a_long_run)
{
    g_auto(Run) run = run_scenario(
        TWO_LEAVES "traffic:\n"
                   "- {from: h5, to: h4, rate: 10Gb/s, duration: 5ms}\n"
                   "- {name: v, from: h1, to: h5, rate: 50Gb/s, duration: 5ms}\n"
                   "- {pattern: incast, hosts: [h0, h6, h7], to: h4, size: 1MiB, start: 2ms}");
    assert_that(&run, "congestion[0].port == 'leaf1:1'");
    assert_that(&run, "congestion[0].duration_ns ~= 3 * 256 * 330.24 / 0.9 within 10%%");
    assert_that(&run, "congestion[0].victims[0].flow == 'v'");
}

TEST_ROWS(a_slow_cable_is_a_root_with_one_cause, G_N_ELEMENTS(switches))
{
    g_auto(Run) run = run_scenario(TWO_LEAVES "switches: %s\n"
                                              "overrides: {ports: 'h4:1', width: 1x}\ntraffic:\n"
                                              "- {name: a, from: h0, to: h4, duration: 1ms}\n"
                                              "- {name: v, from: h1, to: h5, duration: 1ms}",
                                   switches[_i]);
    assert_that(&run, "congestion[0].port == 'leaf1:1'");
    assert_that(&run, "congestion[0].slow_link == true");
    assert_that(&run, "congestion[0].cause_count == 1");
    assert_that(&run, "congestion[0].victims[0].flow == 'v'");
}

/* `far` shares no cable with the incast: it waits behind the packets of `near`, at their host. */
TEST(the_victim_of_a_victim_is_traced_to_the_root)
{
    g_auto(Run) run =
        run_scenario(TWO_LEAVES INCAST "- {name: near, from: h1, to: h5, duration: 1ms}\n"
                                       "- {name: far, from: h1, to: h2, duration: 1ms}");
    assert_that(&run, "flows.far.gbps < 40");
    assert_that(&run, "congestion[0].victim_count == 2");
    ck_assert(is_victim(&run, "far"));
}

/* Once h5 is done, h4's port has one feeder, and the two flows that are left meet on leaf0. */
TEST_ROWS(the_root_moves_when_a_cause_ends, 2)
{
    g_auto(Run) run = run_scenario(TWO_LEAVES "traffic:\n"
                                              "- {from: h0, to: h4, duration: 2ms}\n"
                                              "- {from: h1, to: h4, duration: 2ms, sl: %d}\n"
                                              "- {from: h5, to: h4, duration: 500us}",
                                   _i);
    assert_that(&run, "congestion[0].port == 'leaf0:5'");
    assert_that(&run, "congestion[0].duration_ns > 1.3ms");
    assert_that(&run, "congestion[1].port == 'leaf1:1'");
    assert_that(&run, "congestion[1].to_ns < 600us");
}

static const char *const clean[] = {
    TWO_LEAVES,
    TWO_LEAVES "traffic: {from: h0, to: h4, size: 4MiB}",
    TWO_LEAVES "traffic: {pattern: incast, to: h0, rate: 13Gb/s, duration: 1ms}",
    TWO_LEAVES "traffic: [{from: h0, to: h4, size: 1MiB}, {from: h0, to: h5, size: 1MiB}]",
    TWO_LEAVES
    "traffic: [{from: h0, to: h4, size: 1MiB}, {from: h1, to: h4, size: 1MiB, start: 90us}]",
    TWO_LEAVES "overrides: {ports: 'h0:1', width: 1x}\ntraffic: {from: h0, to: h4, size: 1MiB}",
    /* These wait for credits, but for the length of the cable. */
    TWO_LEAVES "links: {length: 2km}\ntraffic: {from: h0, to: h4, size: 4MiB}",
    TWO_LEAVES "links: {length: 500m}\ntraffic: {from: h0, to: h4, size: 4MiB}",
    "topology: fat-tree:k=4\nsm: {routing: ftree}\ntraffic: {pattern: shift, by: 5, size: 1MiB}",
};

TEST_ROWS(a_clean_run_has_no_congestion, G_N_ELEMENTS(clean))
{
    g_auto(Run) run = run_scenario("%s", clean[_i]);
    assert_that(&run, "congestion.length == 0");
}

/* The run ends, and so takes a reading, while the SMP of the first light sweep or its answer waits
 * behind a packet of 4.1 us. */
#define SMP_IN_WAITING                                                                             \
    "topology: star:hosts=3\nlinks: {speed: SDR}\nuntil: 1001us\n"                                 \
    "sm: {sweep_interval: 1ms, node: %s}\ntraffic:\n"

static bool has_mad_waiting(const Run *run, const char *port)
{
    g_autoptr(GArray) ports = g_array_new(FALSE, FALSE, sizeof(PortRef));
    ck_assert(names_match_ports(run->scenario->names, port, ports, NULL));
    return fabric_port(run->simulation->fabric, g_array_index(ports, PortRef, 0))->waiting_vls >>
           MANAGEMENT_VL;
}

/* Together they fill 96% of h2's cable, and neither ever lacks credits. */
TEST(a_mad_that_waits_at_a_feeder_makes_no_root)
{
    g_auto(Run) run = run_scenario(
        SMP_IN_WAITING "- {pattern: incast, to: h2, transport: ud, size: 4096, rate: 3.8Gb/s,"
                       " start: 7us, duration: 2ms}",
        "h0");
    ck_assert(has_mad_waiting(&run, "h0:1"));
    assert_that(&run, "congestion.length == 0");
}

/* The search has no room for a lane of VL15, which the sanitizers would see. */
TEST(a_mad_that_waits_at_a_root_is_on_none_of_its_lanes)
{
    g_auto(Run) run = run_scenario(SMP_IN_WAITING "- {from: h0, to: h2, duration: 2ms}\n"
                                                  "- {from: h1, to: h2, duration: 2ms, sl: 1}",
                                   "h2");
    ck_assert(has_mad_waiting(&run, "sw0:3"));
    assert_that(&run, "congestion[0].port == 'sw0:3'");
    assert_that(&run, "congestion[0].vls.length == 2");
}

TEST(the_summary_tells_it_in_words)
{
    g_auto(Process) run = IBFAB("run", "scenarios/examples/congestion-tree.yaml");
    assert_contains(run.out, "Congestion at leaf1:1, towards h4:1: 3 flows kept it full for 1.0");
    assert_contains(run.out, "victim (h1 to h5) does not cross it, but waited behind its packets "
                             "at spine0:2");
    ck_assert(!strstr(run.out, "sheltered (h2 to h5)"));
}

/* Bring-up takes no time in these, so the first period starts at 0. */
static const char *const unconnected[] = {
    "links: {plugged: false}",
    "overrides: {ports: h0, dead_lane: 0}",
    "sm: {transport: instant}\noverrides: {ports: h1, plugged: false}",
    "sm: {transport: instant}\nqos: {sl2vl: [15]}",
};

TEST_ROWS(a_flow_that_never_connected_congests_nothing, G_N_ELEMENTS(unconnected))
{
    g_auto(Run) run = run_scenario(TWO_LEAVES "traffic: {from: h0, to: h1}\n%s", unconnected[_i]);
    assert_that(&run, "flows.flow0.status != 'done'");
    assert_that(&run, "congestion.length == 0");
}
