#include "tests/support/run.h"

static const struct {
    const char *keys;
    unsigned packets, acks, receives;
} messages[] = {
    {"size: 1", 1, 1, 0},
    {"size: 4096", 1, 1, 0},
    {"size: 4097, op: send", 2, 1, 1},
    {"size: 4097, immediate: true", 2, 1, 1},
    {"size: 1MiB", 256, 16, 0},
    {"size: 1MiB, ack_every: 1", 256, 256, 0},
    {"size: 1MiB, ack_every: 100", 256, 3, 0},
    {"transport: ud, count: 5", 5, 0, 5},
};

TEST_ROWS(a_message_takes_its_packets_acks_and_receives, G_N_ELEMENTS(messages))
{
    g_auto(Run) run =
        run_scenario("topology: pair\ntraffic: {name: a, from: h0, to: h1, %s}", messages[_i].keys);
    assert_that(&run, "flows.a.packets == %u", messages[_i].packets);
    assert_that(&run, "ports['h1:1'].counters.PortRcvPkts == %u", messages[_i].packets);
    assert_that(&run, "flows.a.acks == %u", messages[_i].acks);
    assert_that(&run, "ports['h0:1'].counters.PortRcvPkts == %u", messages[_i].acks);
    assert_that(&run, "flows.a.receives == %u", messages[_i].receives);
}

/* 2 km make a round trip of 20 us, and timeout 1 waits 8.2 us. */
TEST(needless_retransmission_delivers_each_byte_once)
{
    g_auto(Run) run = run_scenario("topology: pair\nlinks: {length: 2km}\n"
                                   "traffic: {name: a, from: h0, to: h1, op: send, size: 10000,"
                                   " count: 50, depth: 2, timeout: 1}");
    assert_that(&run, "flows.a.status == 'done'");
    assert_that(&run, "flows.a.retransmits > 0");
    assert_that(&run, "flows.a.bytes == 500000");
    assert_that(&run, "flows.a.receives == 50");
    assert_that(&run, "ports['h1:1'].counters.PortRcvPkts == 150 + flows.a.retransmits");
}

static const unsigned retries[] = {0, 3, 7};

/* The switch drops every packet. Each try waits 4.096 us x 2^14. */
TEST_ROWS(a_dead_path_fails_when_the_retries_run_out, G_N_ELEMENTS(retries))
{
    g_auto(Run) run = run_scenario("topology: star:hosts=2\n"
                                   "overrides: {ports: 'sw0:2', sl2vl: [15]}\n"
                                   "traffic: {name: a, from: h0, to: h1, count: 3, retries: %u}",
                                   retries[_i]);
    assert_that(&run, "flows.a.error == 'IBV_WC_RETRY_EXC_ERR'");
    assert_that(&run, "flows.a.retransmits == 48 * %u", retries[_i]);
    assert_that(&run, "end.at_ns ~= (%u + 1) * 4096 * 16384 within 0.1%%", retries[_i]);
}

TEST(a_lost_ack_is_not_a_lost_message)
{
    g_auto(Run) run = run_scenario("topology: star:hosts=2\n"
                                   "overrides: {ports: 'sw0:1', sl2vl: [15]}\n"
                                   "traffic: {name: a, from: h0, to: h1, op: send}");
    assert_that(&run, "flows.a.status == 'failed'");
    assert_that(&run, "flows.a.receives == 1");
    assert_that(&run, "flows.a.acks == 1 + 7 * 2"); /* a retry asks at its first and last */
}

/* A packet leaves every 32.8 ms, so only two go before each timeout. The 64th is in flight when
 * the link starts a recovery. */
TEST(a_slow_flow_survives_the_loss_of_its_last_packet)
{
    g_auto(Run) run = run_scenario("topology: pair\n"
                                   "traffic: {name: a, from: h0, to: h1, size: 256KiB, rate: 1Mb/s,"
                                   " ack_every: 64}\n"
                                   "links: {length: 100km}\n"
                                   "events: [{at: 2064.5ms, change: h0, ber: 0.5},"
                                   " {at: 2065.5ms, change: h0, ber: 0}]");
    assert_that(&run, "flows.a.retransmits > 0");
    assert_that(&run, "flows.a.status == 'done'");
    assert_that(&run, "flows.a.bytes == 256KiB");
}
