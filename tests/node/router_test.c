#include "tests/fabric/outputs.h"
#include "tests/support/run.h"

#define HOSTS_AND_ROUTERS "node [type=hca]; a; b; node [type=router]; "
#define ONE_ROUTER "topology: 'graph { " HOSTS_AND_ROUTERS "r; a -- r -- b }'\n"

/* Each cable carries the whole packet in turn, as one cable does between a pair. */
TEST(a_router_stores_a_packet_and_adds_its_latency)
{
    g_auto(Run) pair =
        run_scenario("topology: pair\ntraffic: {from: h0, to: h1, size: 1KiB, grh: true}");
    g_auto(Run) routed =
        run_scenario(ONE_ROUTER "routers: {latency: 1.5us}\ntraffic: {from: a, to: b, size: 1KiB}");
    ck_assert_double_eq_tol(run_number(&routed, "flows.flow0.latency_ns.max"),
                            2 * run_number(&pair, "flows.flow0.latency_ns.max") + 1500, 0.01);
}

/* With a GRH, 4096 bytes of payload take 521 blocks of 0.64 ns at EDR 4x. */
TEST(a_stream_keeps_the_line_rate_less_the_grh)
{
    g_auto(Run) run = run_scenario("topology: subnets:count=3\n"
                                   "traffic: {from: h0, to: h8, size: 16MiB}");
    ck_assert_double_eq_tol(run_number(&run, "flows.flow0.gbps"), 4096 * 8 / (521 * 0.64), 0.4);
}

/* QDR 4x carries those 4096 bytes in 1041 ns. */
TEST(a_slow_far_side_holds_the_sender_back_by_credits)
{
    g_auto(Run) run = run_scenario(ONE_ROUTER "overrides: {ports: b, speed: QDR}\n"
                                              "traffic: {from: a, to: b, size: 4MiB}");
    ck_assert_double_eq_tol(run_number(&run, "flows.flow0.gbps"), 4096 * 8 / 1041.0, 0.2);
    assert_that(&run, "totals.dropped == 0");
    assert_that(&run, "ports[\"a:1\"].counters.PortXmitWait > 0");
}

/* A full packet with a GRH is 66 blocks. */
TEST(a_router_maps_the_sl_and_arbitrates_at_its_output)
{
    g_auto(Run) run = run_scenario(
        "topology: 'graph { " HOSTS_AND_ROUTERS "r; c [type=hca]; {a b} -- r; r -- c }'\n"
        "overrides: {ports: 'r:3', sl2vl: [2, 3], vlarb_low: '2:198,3:66'}\n"
        "traffic: [{from: a, to: c, sl: 0, duration: 1ms}, {from: b, to: c, sl: 1, duration: "
        "1ms}]\n"
        "until: 1ms");
    ck_assert_double_eq_tol(run_number(&run, "ports[\"a:1\"].counters.PortXmitPkts") /
                                run_number(&run, "ports[\"b:1\"].counters.PortXmitPkts"),
                            3, 0.1);
}

static const struct {
    unsigned hop_limit, at_first, at_second, delivered;
} limits[] = {{0, 5, 0, 0}, {1, 5, 0, 0}, {2, 0, 5, 0}, {3, 0, 0, 5}};

TEST_ROWS(a_router_drops_and_counts_a_packet_with_no_hop_left, G_N_ELEMENTS(limits))
{
    g_auto(Run) run = run_scenario("topology: subnets:count=3\nrouters: {hop_limit: %u}\n"
                                   "traffic: {from: h0, to: h8, transport: ud, count: 5}",
                                   limits[_i].hop_limit);
    assert_that(&run, "routers.r0.hop_limit_expired == %u", limits[_i].at_first);
    assert_that(&run, "routers.r1.hop_limit_expired == %u", limits[_i].at_second);
    assert_that(&run, "flows.flow0.messages == %u", limits[_i].delivered);
    assert_that(&run, "totals.dropped == %u", 5 - limits[_i].delivered);
    assert_that(&run, "ports[\"r0:1\"].counters.PortRcvSwitchRelayErrors == %u",
                limits[_i].at_first);
}

/* A datagram leaves every 10 us, and the far cable goes after the fourth. */
#define CUT_BEYOND_THE_ROUTER                                                                      \
    ONE_ROUTER                                                                                     \
    "events: {at: 35us, unplug: b}\n"                                                              \
    "traffic: {name: a, from: a, to: b, transport: ud, size: 1250, rate: 1Gb/s, count: 10}"

TEST(a_router_drops_and_counts_a_packet_with_no_way_on)
{
    g_auto(Run) run = run_scenario(CUT_BEYOND_THE_ROUTER);
    assert_that(&run, "flows.a.messages == 4");
    assert_that(&run, "routers.r.forwarded == 4");
    assert_that(&run, "routers.r.no_route == 6");
    assert_that(&run, "totals.dropped == 6");
}

TEST(a_router_counts_the_same_on_threads_and_ranks)
{
    assert_same_on_any_shards(CUT_BEYOND_THE_ROUTER);
}

TEST(a_damaged_packet_goes_no_further_than_the_router)
{
    g_auto(Run) run = run_scenario("topology: subnets\noverrides: {ports: h0, ber: 1e-6}\n"
                                   "traffic: {from: h0, to: h4, size: 1MiB}");
    assert_that(&run, "flows.flow0.bytes == 1MiB");
    assert_that(&run, "ports[\"r0:1\"].counters.PortRcvRemotePhysicalErrors > 0");
    assert_that(&run, "ports[\"sw1:5\"].counters.PortRcvRemotePhysicalErrors == 0");
}

/* Every flow goes two steps the same way round a ring of five routers. */
TEST(a_credit_loop_through_routers_is_named)
{
    g_auto(Run) run =
        run_scenario("topology: 'graph { node [type=hca]; h0; h1; h2; h3; h4; node [type=router];"
                     " r0 -- r1 -- r2 -- r3 -- r4 -- r0;"
                     " h0 -- r0; h1 -- r1; h2 -- r2; h3 -- r3; h4 -- r4 }'\n"
                     "routers: {raise_sl: false}\ntraffic: {pattern: shift, by: 2, size: 4MiB}");
    assert_that(&run, "end.reason == \"deadlock\"");
    ck_assert_int_eq(
        json_array_size(json_object_get(json_object_get(run.results, "deadlock"), "cycle")), 5);
}
