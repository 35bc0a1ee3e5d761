#include "tests/support/run.h"

/* A full EDR link carries 99.22 Gb/s of payload. */

/* The tables send both flows up one of leaf0's two cables. */
#define COLLIDING                                                                                  \
    "topology: leaf-spine:leaves=3,spines=2,hosts=2\nsm: {routing: ftree}\n"                       \
    "traffic:\n"                                                                                   \
    "- {name: a, from: h0, to: h2, size: 4MiB, %s}\n"                                              \
    "- {name: b, from: h1, to: h4, size: 4MiB, start: 2us, %s}\n"

static const char *const setups[] = {
    "adaptive_routing: {mode: packet}",
    "adaptive_routing: {mode: flowlet}",
    "adaptive_routing:\nswitches: {inputs: fifo}",
    "adaptive_routing: {sls: [0, 4-5]}\nswitches: {service: round-robin}",
};

TEST_ROWS(flows_that_the_tables_put_on_one_cable_get_one_each, G_N_ELEMENTS(setups))
{
    g_auto(Run) run = run_scenario(COLLIDING "%s", "", "", setups[_i]);
    assert_that(&run, "flows.a.gbps > 96");
    assert_that(&run, "flows.b.gbps > 96");
    assert_that(&run, "totals.retransmits == 0");
}

static const struct {
    const char *flow, *section;
} in_order[] = {
    {"transport: uc", "adaptive_routing:"},
    {"sl: 1", "adaptive_routing: {sls: [0, 2-15]}"},
    {"", "adaptive_routing: {mode: static}"},
    {"", "adaptive_routing:\nhost_overrides: {hosts: [h2, h4], out_of_order: false}"},
};

TEST_ROWS(packets_that_must_stay_in_order_keep_to_the_table, G_N_ELEMENTS(in_order))
{
    g_auto(Run) run =
        run_scenario(COLLIDING "%s", in_order[_i].flow, in_order[_i].flow, in_order[_i].section);
    assert_that(&run, "flows.a.gbps ~= 99.22 / 2 within 1%%");
    assert_that(&run, "adaptive_routing.rerouted == 0");
}

/* One way is 1x, so the two together carry 124 Gb/s. Equal turns would give 50. */
TEST(a_slow_cable_gets_no_more_than_it_carries)
{
    g_auto(Run) run = run_scenario(
        COLLIDING "adaptive_routing:\noverrides: {ports: 'leaf0:3', width: 1x}", "", "");
    assert_that(&run, "flows.a.gbps + flows.b.gbps ~= 99.22 * 1.25 within 3%%");
}

/* A cable up or down, on either spine: one of them is not the tables' way. */
static const char *const small_cables[] = {"leaf0:2", "leaf0:3", "leaf1:2", "leaf1:3"};

TEST(a_path_has_an_mtu_that_every_way_through_the_groups_takes)
{
    for (size_t i = 0; i < G_N_ELEMENTS(small_cables); i++) {
        g_auto(Run) run = run_scenario("topology: leaf-spine:leaves=2,spines=2,hosts=1\n"
                                       "adaptive_routing:\noverrides: {ports: '%s', mtu: 1024}\n"
                                       "traffic: {from: h0, to: h1, size: 64KiB}",
                                       small_cables[i]);
        assert_that(&run, "totals.packets == 64");
        assert_that(&run, "totals.dropped == 0");
    }
}

/* A message leaves every 33 us, so there are pauses of 30 us. */
TEST_ROWS(a_flow_changes_its_port_only_after_a_long_enough_pause, 2)
{
    g_auto(Run) run =
        run_scenario("topology: leaf-spine:leaves=2,spines=2,hosts=1\n"
                     "adaptive_routing: {mode: flowlet, flowlet_gap: %s}\n"
                     "traffic: {from: h0, to: h1, size: 4KiB, count: 40, rate: 1Gb/s}",
                     _i ? "25us" : "40us");
    double first = run_number(&run, "ports['leaf0:2'].counters.PortXmitData");
    double second = run_number(&run, "ports['leaf0:3'].counters.PortXmitData");
    ck_assert_int_eq(first > 0 && second > 0, _i);
}

#define STREAMS                                                                                    \
    "topology: fat-tree:k=4\nsm: {routing: ftree, node: h15}\nadaptive_routing: {%s}\n"            \
    "traffic: {name: all, pattern: all-to-all, transport: ud, size: 4KiB, rate: 2Gb/s, "           \
    "start: %s, duration: 100us}\n"

static const char *const faults[] = {"unplug: 'leaf0:3'", "unplug: 'spine0:3'",
                                     "unplug: ['leaf0:3', 'spine1:3']", "power_off: spine2",
                                     "power_off: core1"};

/* Each of these is the only way down for some packets, so it takes notices to get round. */
TEST_ROWS(without_a_manager_switches_get_all_traffic_round_a_fault, G_N_ELEMENTS(faults))
{
    for (int repair = 0; repair < 2; repair++) {
        g_auto(Run) run =
            run_scenario(STREAMS "events: [{at: 1us, stop_sm: h15}, {at: 2us, %s}]",
                         repair ? "mode: static" : "repair: false", "5us", faults[_i]);
        assert_that(&run, "flows.all.messages %s totals.packets", repair ? "==" : "<");
        assert_that(&run, "adaptive_routing.repaired %s 0", repair ? ">" : "==");
    }
}

/* RC would ask again for all that follows a packet that came early. */
TEST(a_repaired_flow_keeps_its_order)
{
    g_auto(Run) run = run_scenario(
        "topology: fat-tree:k=6\nsm: {routing: ftree}\nadaptive_routing: {mode: static}\n"
        "events: [{at: 1us, stop_sm: h0}, {at: 2us, unplug: ['leaf0:4', 'spine1:5']}]\n"
        "traffic: {name: p, pattern: shift, by: 20, size: 256KiB, start: 5us}");
    assert_that(&run, "flows.p.status == 'done'");
    assert_that(&run, "adaptive_routing.repaired > 0");
    assert_that(&run, "totals.retransmits == 0");
}

TEST(nothing_is_said_of_a_host_whose_own_cable_is_dead)
{
    g_auto(Run) run = run_scenario(STREAMS "events: {at: 2us, unplug: h0}", "", "5us");
    assert_that(&run, "adaptive_routing.notices == 0");
}

/* With `repair: false` only the manager's new groups can keep packets from the dead end. */
TEST_ROWS(a_sweep_takes_a_dead_cable_out_of_the_groups, 2)
{
    g_auto(Run) run = run_scenario(
        "topology: leaf-spine:leaves=3,spines=3,hosts=3\nadaptive_routing: {repair: %s}\n"
        "events: {at: 1us, unplug: 'leaf2:4'}\n"
        "traffic: {name: s, pattern: shift, by: 3, size: 1MiB, start: 1ms}",
        _i ? "true" : "false");
    assert_that(&run, "totals.retransmits == 0");
    assert_that(&run, "adaptive_routing.repaired == 0");
    assert_that(&run, "flows.s.flow_gbps.min ~= 99.22 * 2 / 3 within 5%%");
}

static const char *const outages[] = {
    "{at: 1us, unplug: 'leaf1:3'}, {at: 1ms, plug: 'leaf1:3'}",
    "{at: 1us, power_off: leaf1}, {at: 1ms, power_on: leaf1}",
    "{at: 1us, power_off: spine0}, {at: 1ms, power_on: spine0}",
};

TEST_ROWS(what_returns_is_used_again, G_N_ELEMENTS(outages))
{
    g_auto(Run) run = run_scenario(
        "topology: leaf-spine:leaves=3,spines=2,hosts=2\nadaptive_routing:\nevents: [%s]\n"
        "traffic: {name: p, pattern: permutation, size: 2MiB, start: 1s}",
        outages[_i]);
    assert_that(&run, "flows.p.flow_gbps.min > 94");
    assert_that(&run, "adaptive_routing.repaired == 0");
}

TEST(a_grid_under_load_does_not_lock)
{
    g_auto(Run) run = run_scenario("topology: torus:dims=4x4\nsm: {routing: updn}\n"
                                   "links: {buffer: 8320}\nadaptive_routing:\n"
                                   "traffic: {pattern: all-to-all, size: 128KiB}");
    assert_that(&run, "adaptive_routing.rerouted > 0");
    assert_that(&run, "end.reason == 'done'");
    assert_that(&run, "totals.retransmits == 0");
}

TEST(tables_that_allow_no_groups_are_used_as_they_are_and_the_results_say_why)
{
    g_auto(Run) run = run_scenario("topology: torus:dims=4x4\nsm: {routing: dfsssp}\n"
                                   "adaptive_routing:\ntraffic: {pattern: all-to-all, size: 8KiB}");
    assert_that(&run, "end.reason == 'done'");
    assert_that(&run, "adaptive_routing.rerouted == 0");
    assert_contains(json_string_value(json_object_get(
                        json_object_get(run.results, "adaptive_routing"), "refusal")),
                    "layers");
}

TEST_ROWS(shards_change_nothing, 2)
{
    g_autofree char *text = g_strdup_printf(
        "topology: fat-tree:k=4\nsm: {routing: 'ftree,updn'}\nadaptive_routing: {mode: %s}\n"
        "congestion_control: {threshold: 15}\n"
        "overrides: {ports: 'leaf1:*', flow_control: false}\n"
        "events: {at: 30us, unplug: 'leaf0:3'}\n"
        "traffic: {pattern: uniform, size: 64KiB, count: 20, timeout: 5}",
        _i ? "flowlet" : "packet");
    g_auto(Run) one = run_prepare(text, 1);
    g_auto(Run) three = run_prepare(text, 3);
    run_to_end(&one, &(Observers){0});
    run_to_end(&three, &(Observers){0});
    assert_that(&one, "adaptive_routing.notices > 0");
    assert_that(&one, "congestion_control.marked > 0");
    ck_assert(json_equal(one.results, three.results));
}

TEST(congestion_is_traced_to_its_root_though_packets_take_every_way)
{
    g_auto(Run) run = run_scenario(
        "topology: leaf-spine:leaves=4,spines=2,hosts=2\nsm: {routing: ftree}\nadaptive_routing:\n"
        "explain: true\n"
        "traffic: {name: in, pattern: incast, hosts: [h0, h2, h4], to: h6, size: 64KiB, count: "
        "40}");
    assert_that(&run, "congestion[0].port == 'leaf3:1'");
    assert_that(&run, "congestion[0].cause_count == 3");
    assert_that(&run, "flows.in.latency_split.messages == 120");
}

/* A flow's mean share of the line rate, over 150 us and several random permutations. */
static double mean_share(const char *mode, int seeds)
{
    double gbps = 0;
    for (int seed = 1; seed <= seeds; seed++) {
        g_auto(Run) run = run_scenario("topology: fat-tree:k=8\nseed: %d\nuntil: 150us\n"
                                       "sm: {routing: ftree, transport: instant}\n"
                                       "adaptive_routing: {mode: %s}\n"
                                       "traffic: {name: p, pattern: permutation, size: 1GiB}",
                                       seed, mode);
        gbps += run_number(&run, "flows.p.flow_gbps.mean");
    }
    return gbps / seeds / 99.22;
}

TEST(random_permutations_run_near_the_line_rate)
{
    ck_assert_double_ge(mean_share("packet", 2), 0.93);
}

TEST(on_static_routes_they_get_no_more_than_the_bisection_figure)
{
    g_auto(Process) route = IBFAB("route", "fat-tree:k=8", "--engine", "ftree", "--json", "-");
    json_auto_t *verdict = json_loads(route.out, 0, NULL);
    double bisection = json_real_value(json_object_get(verdict, "bisection"));
    double share = mean_share("static", 6);
    ck_assert_double_le(share, 1.02 * bisection);
    ck_assert_double_ge(share, 0.9 * bisection);
}
