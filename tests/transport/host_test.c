/* Expected values are arithmetic. A 4x EDR link carries 99.2 Gb/s of 4 KiB payloads. */
#include "tests/support/run.h"

#define STAR "topology: star:hosts=4\n"
#define TARGET STAR "storage: {hosts: h1, service_time: 100us, bandwidth: 24Gb/s, channels: %d}\n"

static const char *const ops[] = {"read", "write", "send"};

static const struct {
    int size;
    double gbps;
} bus_rates[] = {
    {4096, 20.0 * 4096 / (4096 + 16 * 24)},
    {300, 20.0 * 300 / (300 + 2 * 24)},
    {64, 20.0 * 64 / (64 + 24)},
};

TEST_ROWS(each_piece_on_the_bus_pays_its_overhead, G_N_ELEMENTS(bus_rates))
{
    g_auto(Run) run =
        run_scenario(STAR "hosts: {bus: 20Gb/s, bus_payload: 256, bus_overhead: 24}\n"
                          "traffic: {name: a, from: h0, to: h1, size: %d, count: 3000}\n",
                     bus_rates[_i].size);
    assert_that(&run, "flows.a.gbps ~= %f within 0.2%%", bus_rates[_i].gbps);
}

TEST(a_bus_carries_its_full_rate_each_way_at_once)
{
    g_auto(Run) run = run_scenario(STAR "hosts: {bus: 20Gb/s}\n"
                                        "traffic: [{name: a, from: h0, to: h1, count: 100},\n"
                                        "          {name: b, from: h1, to: h0, count: 100}]\n");
    assert_that(&run, "flows.a.gbps ~= 20 within 0.5%%");
    assert_that(&run, "flows.b.gbps ~= 20 within 0.5%%");
}

TEST_ROWS(a_slow_receiver_holds_credits_back_and_a_slow_sender_does_not, 2)
{
    g_auto(Run) run = run_scenario(STAR "host_overrides: {hosts: h%d, bus: 20Gb/s}\n"
                                        "traffic: {name: a, from: h0, to: h1, count: 100}\n",
                                   _i);
    assert_that(&run, "flows.a.gbps ~= 20 within 0.5%%");
    assert_that(&run, "totals.dropped + totals.retransmits == 0");
    assert_that(&run, "ports[\"h0:1\"].counters.PortXmitWait %s 0", _i ? ">" : "==");
}

TEST_ROWS(the_port_that_faces_a_slow_host_is_a_root_of_congestion, 2)
{
    static const char *const slow[] = {"host_overrides: {hosts: h4, bus: 20Gb/s}",
                                       "storage: {hosts: h4}"};
    g_auto(Run) run = run_scenario("topology: 'graph { node [type=switch]; a -- b; node "
                                   "[type=hca]; a -- {h0 h1}; b -- {h4 h5} }'\n%s\n"
                                   "traffic: [{name: cause, from: h0, to: h4, count: 100}, {name: "
                                   "victim, from: h1, to: h5, count: 100}]\n",
                                   slow[_i]);
    assert_that(&run, "congestion[0].peer == \"h4:1\"");
    assert_that(&run, "congestion[0].slow_host == true");
    assert_that(&run, "congestion[0].causes[0].flow == \"cause\"");
    assert_that(&run, "congestion[0].victims[0].flow == \"victim\"");
}

TEST(a_host_that_keeps_up_is_not_blamed_for_a_long_cable)
{
    g_auto(Run) run = run_scenario(STAR "hosts: {profile: connectx-4}\n"
                                        "overrides: {ports: h1, length: 1km}\n"
                                        "traffic: {from: h0, to: h1, count: 100}\n");
    assert_that(&run, "ports[\"h0:1\"].counters.PortXmitWait > 0");
    assert_that(&run, "congestion.length == 0");
}

TEST(vl_weights_share_out_a_slow_bus)
{
    g_auto(Run) run = run_scenario(STAR "host_overrides: {hosts: h0, bus: 20Gb/s}\n"
                                        "qos: {vlarb_high: \"0:0\", vlarb_low: \"0:195,1:65\"}\n"
                                        "traffic: [{name: a, from: h0, to: h1, count: 999},\n"
                                        "  {name: b, from: h0, to: h2, sl: 1, count: 999}]\n"
                                        "until: 4ms\n");
    assert_that(&run, "flows.a.gbps ~= 15 within 1%%");
    assert_that(&run, "flows.b.gbps ~= 5 within 1%%");
}

TEST(multicast_crosses_the_bus_of_each_member)
{
    g_auto(Run) run = run_scenario(STAR "host_overrides: {hosts: h2, bus: 20Gb/s}\n"
                                        "traffic: {name: a, pattern: multicast, from: h0, "
                                        "hosts: \"h[1-2]\", size: 4KiB, count: 500}\n");
    assert_that(&run, "flows.a.finish_ns ~= 500 * 4096 * 8 / 20 within 0.5%%");
}

static const struct {
    int size;
    double gbps;
} message_rates[] = {{8, 0.064}, {8192, 65.536}, {65536, 99.2}};

TEST_ROWS(the_message_rate_limits_a_flow_only_where_the_link_does_not, G_N_ELEMENTS(message_rates))
{
    g_auto(Run) run =
        run_scenario(STAR "hosts: {message_rate: 1000000}\n"
                          "traffic: {name: a, from: h0, to: h1, size: %d, count: 500}",
                     message_rates[_i].size);
    assert_that(&run, "flows.a.gbps ~= %f within 0.3%%", message_rates[_i].gbps);
}

TEST(queue_pairs_share_their_adapters_message_rate)
{
    g_auto(Run) run = run_scenario(STAR "hosts: {message_rate: 1000000}\n"
                                        "traffic: {name: a, pattern: all-to-all, size: 8KiB, "
                                        "count: 100}\n");
    assert_that(&run, "flows.a.finish_ns ~= 300us within 0.5%%");
}

/* A read pays the sender's latency at both ends. A flow-control packet may get in the way. */
TEST_ROWS(host_latencies_add_to_the_wires_and_are_explained_as_the_hosts, G_N_ELEMENTS(ops))
{
#define ONE_MESSAGE "explain: true\ntraffic: {name: a, from: h0, to: h1, op: %s, size: 8}\n"
    g_auto(Run) ideal = run_scenario(STAR ONE_MESSAGE, ops[_i]);
    g_auto(Run) run = run_scenario(
        STAR "hosts: {send_latency: 700ns, receive_latency: 200ns}\n" ONE_MESSAGE, ops[_i]);
    int added_ps = (g_str_equal(ops[_i], "read") ? 1600 : 900) * 1000;
    for (const char *const *part = (const char *[]){"total", "host", NULL}; *part; part++)
        assert_that(&run, "flows.a.latency_split.mean.%s_ps ~= %.0f within 1000", *part,
                    run_number(&ideal, "flows.a.latency_split.mean.%s_ps", *part) + added_ps);
}

TEST_ROWS(the_parts_of_a_latency_add_up_behind_a_bus_and_storage, G_N_ELEMENTS(ops))
{
    g_auto(Run) run =
        run_scenario(TARGET "hosts: {profile: connectx-2}\nexplain: true\n"
                            "traffic: [{name: a, from: h0, to: h1, op: %s, count: 40},"
                            "{from: h2, to: h1, count: 40}, {from: h0, to: h3}]\n",
                     4, ops[_i]);
    static const char *const parts[] = {"host",      "serialisation", "flight",
                                        "switching", "arbitration",   "credits"};
    double sum = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        double part = run_number(&run, "flows.a.latency_split.slowest.%s_ps", parts[i]);
        ck_assert_double_ge(part, 0);
        sum += part;
    }
    assert_that(&run, "flows.a.latency_ns.max ~= %f within 0.001", sum / 1000);
}

TEST_ROWS(one_command_takes_the_service_time_and_its_data_time, G_N_ELEMENTS(ops))
{
    g_auto(Run) run = run_scenario(
        TARGET "traffic: {name: a, from: h0, to: h1, op: %s, size: 48000}", 1, ops[_i]);
    assert_that(&run, "flows.a.latency_ns.max >= 100000 + 48000 * 8 / 24");
    assert_that(&run, "flows.a.latency_ns.max <= 100000 + 48000 * 8 / 24 + 700");
}

TEST_ROWS(channels_bound_small_commands, G_N_ELEMENTS(ops))
{
    g_auto(Run) run = run_scenario(TARGET "traffic: {name: a, pattern: incast, to: h1, op: %s, "
                                          "size: 4KiB, count: 100}",
                                   4, ops[_i]);
    assert_that(&run, "flows.a.finish_ns ~= 300 / 4 * 100000 within 0.2%%");
}

TEST_ROWS(bandwidth_bounds_large_commands, G_N_ELEMENTS(ops))
{
    g_auto(Run) run = run_scenario(
        TARGET "traffic: {name: a, from: h0, to: h1, op: %s, size: 1MiB, count: 10}", 32, ops[_i]);
    assert_that(&run, "flows.a.finish_ns ~= 100000 + 10 * 1048576 * 8 / 24 within 0.1%%");
}

TEST(reads_and_writes_halve_the_medium)
{
    g_auto(Run) run = run_scenario(
        TARGET "traffic: [{name: r, from: h0, to: h1, op: read, size: 1MiB, count: 99},"
               "{name: w, from: h2, to: h1, size: 1MiB, count: 99}]\nuntil: 10ms\n",
        32);
    assert_that(&run, "flows.r.gbps ~= 12 within 2%%");
    assert_that(&run, "flows.w.gbps ~= 12 within 2%%");
}

TEST(reading_leaves_the_rest_of_a_targets_link_free)
{
    g_auto(Run) run = run_scenario(TARGET "traffic: [{from: h0, to: h1, op: read, count: 100},"
                                          "{name: a, from: h1, to: h2, count: 200}]\n",
                                   32);
    assert_that(&run, "flows.a.gbps >= 99.2 - 24");
}

/* The target's own messages wait for their ACKs, which queue behind the writes on VL0. */
TEST_ROWS(waiting_writes_block_only_their_own_vl, 2)
{
    g_auto(Run) run =
        run_scenario(TARGET "traffic: [{from: h0, to: h1, size: 4KiB, count: 100},"
                            "{name: a, from: h1, to: h2, size: 8, depth: 1, count: 20, sl: %d}]\n",
                     1, _i);
    assert_that(&run, "flows.a.finish_ns %s", _i ? "< 10us" : "> 1ms");
}

TEST(packets_on_the_bus_outlive_an_unplugged_cable)
{
    g_auto(Run) run =
        run_scenario(STAR "host_overrides: {hosts: h1, bus: 1Gb/s}\n"
                          "traffic: {name: a, from: h0, to: h1, count: 20, verify: true}\n"
                          "events: [{at: 200us, unplug: \"h1:1\"}, {at: 210us, plug: \"h1:1\"}]\n");
    assert_that(&run, "flows.a.status == \"done\"");
    assert_that(&run, "flows.a.bytes == 20 * 65536");
}

TEST_ROWS(only_adapters_that_take_any_order_are_routed_adaptively, 2)
{
    g_auto(Run) run = run_scenario("topology: fat-tree:k=4\nadaptive_routing: {}\n"
                                   "hosts: {profile: connectx-%d}\n"
                                   "traffic: {pattern: permutation, count: 10}\n",
                                   4 + _i);
    assert_that(&run, "adaptive_routing.rerouted %s 0", _i ? ">" : "==");
    assert_that(&run, "totals.retransmits == 0");
}

/* The message has landed within 2 us, and the storage takes 100 us. */
TEST_ROWS(a_flow_is_unfinished_while_its_message_is_still_being_stored, 6)
{
    static const char *const transports[] = {"rc", "uc", "ud"};
    bool is_stored = _i % 2;
    g_auto(Run) run = run_scenario(
        TARGET
        "until: %dus\ntraffic: {name: a, from: h0, to: h1, size: 64, op: send, transport: %s}",
        1, is_stored ? 110 : 90, transports[_i / 2]);
    assert_that(&run, "flows.a.bytes == 64");
    assert_that(&run, "flows.a.messages == %d", is_stored);
    assert_that(&run, "flows.a.status == '%s'", is_stored ? "done" : "unfinished");
    assert_that(&run, "end.reason == '%s'", is_stored ? "done" : "until");
}
