#include "tests/support/run.h"

/* One cable of 18.8 ns, on which a full packet takes 330.24 ns. */
#define FLOW(keys) "topology: pair\ntraffic: {name: a, from: h0, to: h1, " keys "}\n"

static const char *const paced[] = {
    "size: 16MiB",
    "size: 64KiB, count: 256",
    "size: 1000, duration: 5ms",
    "transport: ud, duration: 5ms",
};

TEST_ROWS(a_flow_keeps_to_its_rate, G_N_ELEMENTS(paced))
{
    g_auto(Run) run = run_scenario(FLOW("rate: 20Gb/s, %s"), paced[_i]);
    assert_that(&run, "flows.a.status == 'done'");
    assert_that(&run, "flows.a.gbps ~= 20 within 0.1%%");
}

TEST(a_paced_message_does_not_queue_behind_the_others)
{
    g_auto(Run) run = run_scenario(FLOW("rate: 1Gb/s, op: send, size: 4096, count: 100"));
    assert_that(&run, "flows.a.latency_ns.max ~= 330.24 + 18.8 within 0.01");
}

/* 1 MiB takes 84.5 us, so the twelfth message has begun after 1 ms. */
TEST(a_duration_finishes_the_message_that_has_begun_and_no_more)
{
    g_auto(Run) run = run_scenario(FLOW("size: 1MiB, start: 3ms, duration: 1ms"));
    assert_that(&run, "flows.a.status == 'done'");
    assert_that(&run, "flows.a.bytes == 12MiB");
    assert_that(&run, "flows.a.finish_ns ~= 3000000 + 12 * 256 * 330.24 within 1000");
    assert_that(&run, "flows.a.gbps ~= 99.22 within 0.1%%");
}

/* Over 1 km, a packet and its ACK of 2.56 ns make a round of 10,352.8 ns. */
TEST_ROWS(depth_bounds_the_messages_in_each_round_trip, 4)
{
    g_auto(Run) run = run_scenario(
        FLOW("op: send, size: 4096, count: 2400, depth: %d") "links: {length: 1km}", _i + 1);
    assert_that(&run, "flows.a.gbps ~= %d * 32768 / 10352.8 within 0.2%%", _i + 1);
}

TEST(until_cuts_a_flow_short_and_counts_what_has_arrived)
{
    g_auto(Run) run = run_scenario(FLOW("op: send, size: 1GiB") "until: 100us");
    assert_that(&run, "end.reason == 'until'");
    assert_that(&run, "end.at_ns == 100us");
    assert_that(&run, "flows.a.status == 'unfinished'");
    assert_that(&run, "flows.a.bytes == 302 * 4096");
    assert_that(&run, "flows.a.messages == 0");
}

static const char *const ample_times[] = {"", "until: 1ms", "until: 10s"};

TEST_ROWS(a_run_ends_with_its_traffic_and_not_with_its_timers, G_N_ELEMENTS(ample_times))
{
    g_auto(Run) run = run_scenario(FLOW("op: send, size: 4096") "%s", ample_times[_i]);
    assert_that(&run, "end.reason == 'done'");
    assert_that(&run, "end.at_ns < 400");
}

TEST(a_flow_that_starts_after_until_is_unfinished)
{
    g_auto(Run) run = run_scenario(FLOW("start: 1s") "until: 1ms");
    assert_that(&run, "end.reason == 'until'");
    assert_that(&run, "flows.a.status == 'unfinished'");
    assert_that(&run, "flows.a.gbps == 0");
}

/* The short cut goes while the question is on its way, and the other way has another MTU. */
static Run run_across_reroute(const char *small_port, const char *keys)
{
    return run_scenario("topology: |\n  graph { node [type=switch]; a:2 -- b -- c; a:3 -- c\n"
                        "    node [type=hca]; h0 -- a:1; h1 -- c; sm -- a:4 [length=\"1km\"] }\n"
                        "sm: {node: sm, transport: instant}\noverrides: {ports: '%s', mtu: 1024}\n"
                        "events: {at: 1us, unplug: 'a:3'}\n"
                        "traffic: {name: a, from: h0, to: h1, ask_sa: true, verify: true, %s}",
                        small_port, keys);
}

TEST(a_datagram_stays_one_packet_when_the_administrator_names_a_lower_mtu)
{
    g_auto(Run) run = run_across_reroute("a:2", "transport: ud");
    assert_that(&run, "flows.a.packets == 1");
    assert_that(&run, "ports['a:2'].counters.PortXmitDiscards == 1");
}

TEST(both_ends_of_a_read_keep_one_mtu_when_the_administrator_names_a_higher)
{
    g_auto(Run) run = run_across_reroute("a:3", "op: read, size: 8KiB");
    assert_that(&run, "flows.a.status == 'done'");
    assert_that(&run, "flows.a.bytes == 8KiB");
    assert_that(&run, "flows.a.corrupt == 0");
}
