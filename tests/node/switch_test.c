#include "tests/support/run.h"

/* A full EDR link carries 99.22 Gb/s of payload. */

static const char *const switches[] = {"inputs: voq", "inputs: fifo", "service: round-robin"};

TEST_ROWS(busy_inputs_get_equal_shares_whatever_their_flows, G_N_ELEMENTS(switches))
{
    g_auto(Run) run = run_scenario("topology: star:hosts=3\nswitches: {%s}\nuntil: 4ms\n"
                                   "traffic:\n"
                                   "- {name: alone, from: h0, to: h2, size: 1GiB}\n"
                                   "- {name: first, from: h1, to: h2, size: 1GiB}\n"
                                   "- {name: second, from: h1, to: h2, size: 1GiB}",
                                   switches[_i]);
    assert_that(&run, "flows.alone.gbps ~= 99.22 / 2 within 0.5%%");
    assert_that(&run, "flows.first.gbps ~= 99.22 / 4 within 0.5%%");
    assert_that(&run, "flows.second.gbps ~= 99.22 / 4 within 0.5%%");
}

/* Two busy inputs hold up to 15 packets each. A newcomer waits for most of those or, by turns, for
 * the one on the wire and one of each input. Alone, it would take 468 ns. */
TEST_ROWS(a_light_flow_waits_for_full_buffers_unless_inputs_take_turns, 2)
{
    g_auto(Run) run = run_scenario("topology: star:hosts=4\nswitches: {service: %s}\n"
                                   "traffic:\n"
                                   "- {pattern: incast, from: 'h[0-1]', to: h3, size: 1MiB}\n"
                                   "- {name: light, from: h2, to: h3, size: 4KiB, start: 50us}",
                                   _i ? "round-robin" : "oldest");
    assert_that(&run, "flows.light.latency_ns.max %s", _i ? "< 470 + 3 * 331" : "> 28 * 330");
}

/* h0 sends two packets to a 1x SDR port, where each takes 16.5 us, and then one to an idle port. */
TEST_ROWS(only_a_fifo_input_makes_a_packet_wait_for_another_output, 2)
{
    g_auto(Run) run =
        run_scenario("topology: star:hosts=3\nswitches: {inputs: %s}\n"
                     "overrides: {ports: 'h1:1', speed: SDR, width: 1x}\n"
                     "traffic:\n"
                     "- {from: h0, to: h1, op: send, size: 8KiB}\n"
                     "- {name: victim, from: h0, to: h2, op: send, size: 4KiB, start: 1us}",
                     _i ? "fifo" : "voq");
    assert_that(&run, "flows.victim.latency_ns.max ~= %s within 0.5%%",
                _i ? "2 * 16496 - 1000 + 330.24 + 137.6" : "330.24 + 137.6");
}

TEST(the_vl_depends_on_the_input_port_too)
{
    g_auto(Run) run = run_scenario("topology: star:hosts=3\nuntil: 2ms\n"
                                   "qos: {vlarb_low: '0:195,1:65'}\n"
                                   "overrides: {ports: 'sw0:3', input_port: 2, sl2vl: [1]}\n"
                                   "traffic:\n"
                                   "- {name: heavy, from: h0, to: h2, size: 1GiB}\n"
                                   "- {name: light, from: h1, to: h2, size: 1GiB}");
    assert_that(&run, "flows.heavy.gbps ~= 99.22 * 3 / 4 within 0.5%%");
    assert_that(&run, "flows.light.gbps ~= 99.22 / 4 within 0.5%%");
}

TEST(a_switch_drops_and_counts_an_sl_that_it_maps_to_vl15)
{
    g_auto(Run) run = run_scenario("topology: star:hosts=2\n"
                                   "overrides: {ports: 'sw0:2', sl2vl: [15]}\n"
                                   "traffic: {from: h0, to: h1, transport: ud, count: 100}");
    assert_that(&run, "ports['sw0:1'].counters.PortRcvSwitchRelayErrors == 100");
    assert_that(&run, "totals.dropped == 100");
    assert_that(&run, "totals.bytes == 0");
}
