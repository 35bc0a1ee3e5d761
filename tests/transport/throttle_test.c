#include "tests/support/tshark.h"

/* A full EDR link carries 99.22 Gb/s of payload. */

static const char *const kinds[] = {"op: write", "op: read", "transport: uc", "transport: ud"};

/* The pause is 10 / 2^2 packets long. */
TEST_ROWS(a_table_entry_sets_the_pause_after_each_packet, G_N_ELEMENTS(kinds))
{
    g_auto(Run) run =
        run_scenario("topology: pair\ncongestion_control: {cct: ['0:0', '2:10'], ccti_min: 1}\n"
                     "traffic: {name: a, from: h0, to: h1, size: 4KiB, count: 1000, %s}",
                     kinds[_i]);
    assert_that(&run, "flows.a.gbps ~= 99.22 / 3.5 within 0.6%%");
}

#define INCAST                                                                                     \
    "topology: star:hosts=5\ncongestion_control: {%s}\n"                                           \
    "traffic: {name: in, pattern: incast, to: h4, duration: 2ms, depth: 32, %s}"

/* Without control, credits would hold each sender back for half of the time. */
TEST_ROWS(senders_of_every_kind_slow_down_to_their_share, G_N_ELEMENTS(kinds))
{
    bool reads = _i == 1;
    g_auto(Run) run = run_scenario("topology: star:hosts=3\ncongestion_control:\ntraffic:\n"
                                   "- {name: a, from: %s, to: %s, size: 4KiB, duration: 2ms, %s}\n"
                                   "- {name: b, from: %s, to: %s, size: 4KiB, duration: 2ms, %s}",
                                   reads ? "h2" : "h0", reads ? "h0" : "h2", kinds[_i],
                                   reads ? "h2" : "h1", reads ? "h1" : "h2", kinds[_i]);
    assert_that(&run, "flows.a.gbps > 99.22 / 3");
    assert_that(&run, "flows.b.gbps > 99.22 / 3");
    assert_that(&run, "ports['h0:1'].congestion_control.throttled_packets > 2000");
    assert_that(&run, "ports['h0:1'].counters.PortXmitWait * 4 < 0.05 * 2e6");
}

static const struct {
    const char *traffic, *cnps;
} answers[] = {
    {"size: 64KiB, ack_every: 1", "== 0"},
    {"size: 4KiB, transport: ud", "== congestion_control.becns"},
    {"size: 64KiB, ack_every: 2", "~= congestion_control.becns / 2 within 15%"},
};

TEST_ROWS(each_fecn_comes_back_on_an_ack_if_there_is_one_and_else_in_a_cnp, G_N_ELEMENTS(answers))
{
    g_auto(Run) run = run_scenario(INCAST, "", answers[_i].traffic);
    assert_that(&run, "congestion_control.marked > 100");
    assert_that(&run, "congestion_control.becns == congestion_control.marked");
    assert_that(&run, "congestion_control.cnps %s", answers[_i].cnps);
    assert_that(&run, "totals.retransmits == 0");
}

/* Index 16 of the default table halves the rate, and four senders still fill the port. */
TEST(the_index_stops_at_its_limit)
{
    g_auto(Run) run = run_scenario(INCAST, "ccti_limit: 16, ccti_increase: 5", "size: 4KiB");
    assert_that(&run, "congestion_control.max_ccti == 16");
    assert_that(&run, "congestion_control.throttled_ns / congestion_control.throttled_packets "
                      "~= 331.5 within 3%%");
}

TEST(an_sl_outside_the_control_map_is_told_but_does_not_slow_down)
{
    g_auto(Run) run = run_scenario(INCAST, "control_map: 1-15", "size: 4KiB");
    assert_that(&run, "congestion_control.becns > 0");
    assert_that(&run, "congestion_control.throttled_packets == 0");
}

/* One burst sends h0's index to 4. All entries but the first halve the rate, which loses half of
 * the time until the timer has expired four times: between three and four periods. */
TEST_ROWS(the_timer_lowers_the_index_by_one_each_period, 2)
{
    int timer = _i ? 300 : 100;
    g_auto(Run) run = run_scenario(
        "topology: star:hosts=3\n"
        "congestion_control: {cct: '0:0,0:1,0:1,0:1,0:1', ccti_increase: 4, ccti_timer: %d,"
        " threshold: 15, marking_rate: 0}\n"
        "traffic: [{from: h0, to: h2, size: 32MiB}, {from: h1, to: h2, size: 16KiB}]",
        timer);
    assert_that(&run,
                "ports['h0:1'].congestion_control.throttled_ns ~= %d * 1024 * 3.5 / 2 within 16%%",
                timer);
}

TEST(the_members_of_a_group_do_not_answer_a_mark)
{
    g_auto(Run) run =
        run_scenario("topology: star:hosts=3\ncongestion_control:\noverrides: {ports: 'h2:1', "
                     "width: 1x, speed: NDR}\n"
                     "traffic:\n- {pattern: multicast, from: h0, hosts: [h2], count: 500}\n"
                     "- {pattern: multicast, from: h1, hosts: [h2], count: 500}");
    assert_that(&run, "congestion_control.fecns > 0");
    assert_that(&run, "congestion_control.cnps == 0");
}

/* tshark has no names for the two bits, which are the highest of the BTH's fifth byte. */
TEST(tshark_reads_cnps_and_both_bits)
{
    g_auto(Run) run = run_prepare("topology: star:hosts=3\ncongestion_control:\n"
                                  "capture: {ports: 'h2:1'}\n"
                                  "traffic: {pattern: incast, to: h2, size: 256KiB, ack_every: 2}",
                                  1);
    g_autofree char *path = capture_run(&run);
    assert_that(&run, "congestion_control.cnps > 0");
    assert_that(&run, "congestion_control.cnps == %u",
                count_packets(path, "infiniband.bth.opcode == 0x80 && infiniband.bth[4] == 40 && "
                                    "infiniband.bth.psn == 0 && infiniband.lrh.pktlen == 10 && "
                                    "!_ws.malformed"));
    assert_that(&run, "congestion_control.marked + congestion_control.becns == %u",
                count_packets(path, "(infiniband.bth[4] == 80 && frame.len > 4096) || "
                                    "(infiniband.bth[4] == 40 && frame.len < 64)"));
}
