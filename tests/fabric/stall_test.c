#include "tests/support/run.h"

static const char *const inputs[] = {"voq", "fifo"};

TEST_ROWS(a_ring_of_five_deadlocks_on_its_five_ports, 4)
{
    g_auto(Run) run =
        run_scenario("topology: ring:switches=5\n"
                     "switches: {inputs: %s}\n"
                     "traffic: {pattern: shift, by: %d, size: 1MiB, count: 10, sl: 2}",
                     inputs[_i % 2], _i / 2 ? 2 : -2);
    assert_that(&run, "end.reason == 'deadlock'");
    assert_that(&run, "deadlock.cycle.length == 5");
    assert_that(&run, "flows.flow0.status == 'unfinished'");
    assert_that(&run, "totals.dropped + totals.retransmits == 0");
    const json_t *cycle = json_object_get(json_object_get(run.results, "deadlock"), "cycle");
    const json_t *ports = json_object_get(run.results, "ports");
    for (int i = 0; i < 5; i++) {
        assert_that(&run, "deadlock.cycle[%d].vl == 2", i);
        const char *port = json_string_value(json_object_get(json_array_get(cycle, i), "port"));
        const char *peer = json_string_value(json_object_get(json_object_get(ports, port), "peer"));
        const json_t *next = json_object_get(json_array_get(cycle, (i + 1) % 5), "port");
        ck_assert_mem_eq(peer, json_string_value(next), strlen("sw0:"));
    }
}

/* Four of the five flows leave the loop open, however hard they push. */
TEST_ROWS(congestion_is_not_taken_for_deadlock, 2)
{
    g_auto(Run) run = run_scenario("topology: ring:switches=5\n"
                                   "switches: {inputs: %s}\n"
                                   "traffic:\n"
                                   "- {from: h0, to: h2, size: 16MiB}\n"
                                   "- {from: h1, to: h3, size: 16MiB}\n"
                                   "- {from: h2, to: h4, size: 16MiB}\n"
                                   "- {from: h3, to: h0, size: 16MiB}",
                                   inputs[_i]);
    assert_that(&run, "deadlock == null");
    assert_that(&run, "totals.bytes == 64MiB");
}

static const char *const bystanders[] = {
    "start: 5ms, size: 8MiB", "rate: 10Mb/s", "rate: 1Mb/s", "size: 0, count: 2000, depth: 1",
    "size: 0, count: 2000, pattern: ping-pong, per_flow: true"};

TEST_ROWS(traffic_on_another_vl_outlives_a_deadlock, G_N_ELEMENTS(bystanders))
{
    g_auto(Run) run = run_scenario("topology: ring:switches=5\n"
                                   "traffic:\n"
                                   "- {pattern: shift, by: 2, size: 10MiB}\n"
                                   "- {name: other, from: h0, to: h2, sl: 1, %s}",
                                   bystanders[_i]);
    assert_that(&run, "deadlock.at_ns < 1ms");
    assert_that(&run, "flows.other.status == 'done'");
}

TEST(a_flow_that_waits_out_a_long_cable_outlives_a_deadlock)
{
    g_auto(Run) run =
        run_scenario("topology: |\n"
                     "  graph { node [type=switch]; s0 -- s1 -- s2 -- s3 -- s4 -- s0\n"
                     "    node [type=hca]; h0 -- s0; h1 -- s1; h2 -- s2; h3 -- s3\n"
                     "    h4 -- s4; h5 -- s0 [length=\"175km\"] }\n"
                     "traffic:\n"
                     "- {pattern: shift, hosts: 'h[0-4]', by: 2, size: 10MiB}\n"
                     "- {name: far, from: h0, to: h5, sl: 1, size: 1MiB}");
    assert_that(&run, "deadlock.at_ns < 1ms");
    assert_that(&run, "flows.far.status == 'done'");
}

static const char *const starved_ports[] = {"h0:1", "sw0:2"};

TEST_ROWS(a_vl_that_no_entry_serves_ends_the_run_and_is_named, G_N_ELEMENTS(starved_ports))
{
    g_auto(Run) run = run_scenario("topology: star:hosts=2\n"
                                   "overrides: {ports: '%s', vlarb_low: '0:64'}\n"
                                   "traffic:\n"
                                   "- {name: served, from: h0, to: h1}\n"
                                   "- {name: starved, from: h0, to: h1, sl: 3, timeout: 0}",
                                   starved_ports[_i]);
    assert_that(&run, "flows.served.status == 'done'");
    assert_that(&run, "flows.starved.status == 'unfinished'");
    assert_that(&run, "flows.starved.bytes == 0");
    assert_that(&run, "end.reason == 'stalled'");
    assert_that(&run, "end.cause == 'packets wait on VL3 of %s, which no arbitration entry serves'",
                starved_ports[_i]);
}

/* The sender, the switch, and the receiver, whose ACKs starve. */
static const char *const ports_on_the_way[] = {"h0:1", "sw0:2", "h1:1"};

TEST_ROWS(an_unserved_vl_draws_one_warning_wherever_it_is, G_N_ELEMENTS(ports_on_the_way))
{
    g_auto(Run) run = run_scenario("topology: star:hosts=2\nuntil: 50us\n"
                                   "overrides: {ports: '%s', vlarb_low: '0:64'}\n"
                                   "traffic:\n"
                                   "- {from: h0, to: h1, count: 1000}\n"
                                   "- {from: h0, to: h1, sl: 3}",
                                   ports_on_the_way[_i]);
    assert_that(&run, "end.reason == 'until'");
    ck_assert_uint_eq(run.warnings->len, 1);
    assert_contains((char *)run.warnings->pdata[0], "VL3");
}
