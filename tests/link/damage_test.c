#include <math.h>

#include "models/link/damage.h"
#include "models/wire/dissect.h"
#include "tests/support/run.h"

#define COUNTER(port, name) "ports['" port "'].counters." name

enum { DATAGRAMS = 20000, UD_OVERHEAD = 34 };

static Run send_datagrams(const char *links, int size)
{
    return run_scenario("topology: pair\nlinks: {%s}\n"
                        "traffic: {name: a, from: h0, to: h1, transport: ud, size: %d, count: %d}",
                        links, size, DATAGRAMS);
}

/* Within four standard deviations of the binomial's mean. */
static void assert_share_lost(const Run *run, double share)
{
    assert_that(run, "%d - flows.a.messages ~= %f within %f", DATAGRAMS, DATAGRAMS * share,
                4 * sqrt(DATAGRAMS * share * (1 - share)));
}

static const struct {
    const char *speed;
    double ber;
    int size;
} steady[] = {
    {"EDR", 3.03e-8, 4096}, {"EDR", 1e-6, 4096}, {"QDR", 1e-5, 1024},
    {"HDR", 2e-5, 256},     {"SDR", 1e-4, 0},
};

TEST_ROWS(the_share_of_bad_packets_follows_the_error_rate, G_N_ELEMENTS(steady))
{
    g_autofree char *links =
        g_strdup_printf("speed: %s, ber: %g", steady[_i].speed, steady[_i].ber);
    g_auto(Run) run = send_datagrams(links, steady[_i].size);
    assert_share_lost(&run, 1 - pow(1 - steady[_i].ber, 8 * (steady[_i].size + UD_OVERHEAD)));
    assert_that(&run, "%d - flows.a.messages == " COUNTER("h1:1", "PortRcvErrors"), DATAGRAMS);
    assert_that(&run, "%d - flows.a.messages == totals.dropped", DATAGRAMS);
}

/* A packet of 4,130 bytes overlaps 4130 / 640 + 1 codewords on average. */
TEST(under_fec_a_packet_is_lost_with_any_codeword_that_it_overlaps)
{
    FecOdds odds = fec_odds(fec_code(SPEED_EDR, FEC_RS), 5e-4);
    g_auto(Run) run = send_datagrams("fec: rs, raw_ber: 5e-4", 4096);
    assert_share_lost(&run, 1 - pow(1 - odds.uncorrectable, 4130 / 640.0 + 1));
    double codewords = run_number(&run, "end.at_ns") * 100 / 5120;
    assert_that(&run, "ports['h1:1'].fec.code == 'RS(528,514)'");
    assert_that(&run, "ports['h1:1'].fec.corrected ~= %f within 1", codewords * odds.corrected);
    assert_that(&run, "ports['h1:1'].fec.uncorrectable ~= %f within 1",
                codewords * odds.uncorrectable);
}

TEST(fec_hides_a_raw_error_rate_that_spoils_a_quarter_of_the_packets_without_it)
{
    g_auto(Run) bare = send_datagrams("raw_ber: 1e-5", 4096);
    assert_share_lost(&bare, 1 - pow(1 - 1e-5, 8 * 4130));
    assert_that(&bare, "ports['h1:1'].fec.code == null");
    g_auto(Run) guarded = send_datagrams("speed: HDR, raw_ber: 1e-5", 4096);
    assert_that(&guarded, "totals.dropped + errors.length == 0");
    assert_that(&guarded, "ports['h1:1'].fec.corrected > 0");
}

/* Bursts last a tenth of the time, each for 30 packets. About 66 come, so their count varies by
 * an eighth. */
#define BURSTS "burst_every: 100us, burst_length: 10us, burst_ber: 1e-5"

TEST(bursts_spoil_packets_on_copper_for_their_share_of_the_time)
{
    g_auto(Run) run = send_datagrams(BURSTS, 4096);
    assert_that(&run, "totals.dropped ~= %f within 40%%",
                DATAGRAMS * 0.1 * (1 - pow(1 - 1e-5, 8 * 4130)));
    ck_assert_uint_eq(run.warnings->len, 0);
}

TEST(fibre_is_immune_to_bursts_and_the_run_warns_of_it)
{
    g_auto(Run) run = send_datagrams("cable: aoc, " BURSTS, 4096);
    assert_that(&run, "totals.dropped + errors.length == 0");
    ck_assert_uint_eq(run.warnings->len, 1);
    assert_contains((char *)run.warnings->pdata[0], ":2: 'burst_every' does nothing here");
}

/* 4x QDR carries 32 bits a nanosecond, which are 32 million in a millisecond. */
TEST(symbol_errors_add_up_over_each_rate_that_an_idle_link_has_had)
{
    g_auto(Run) run = run_scenario("topology: pair\nlinks: {speed: QDR, ber: 1e-6}\nuntil: 4ms\n"
                                   "events: [{at: 1ms, change: h0, ber: 1e-5},"
                                   " {at: 2ms, change: h1, ber: 0}]");
    assert_that(&run, COUNTER("h1:1", "SymbolErrorCounter") " ~= 32 + 320 within 1");
}

/* The buffer holds one datagram, so a single leaked credit would stop the link for good. One
 * flow-control packet in 200 is lost, and one header in 300 is unreadable. */
TEST(lost_flow_control_packets_and_unreadable_headers_leak_no_credit)
{
    g_auto(Run) run = send_datagrams("ber: 1e-4, mtu: 256, buffer: 384", 256);
    assert_that(&run, "flows.a.status == 'done'");
    assert_that(&run, COUNTER("h0:1", "PortRcvErrors") " ~= %f within 40", DATAGRAMS * 48e-4);
    const Port *sender = fabric_port(run.simulation->fabric, (PortRef){0, 1});
    ck_assert_uint_eq(credits_available(&sender->lanes[0].credits), 384 / 64);
}

static const struct {
    const char *event;
    int bad_at_switch;
} cuts[] = {
    {"at: 200ns, unplug: h0", 1},
    {"at: 200ns, disable: h0", 1},
    {"at: 200ns, disable: 'sw0:1'", 1},
    {"at: 400ns, unplug: h0", 0},
};

/* The packet's head is at the switch after 18.8 ns, and its tail after 349 ns. */
TEST_ROWS(a_packet_cut_short_is_marked_bad_on_its_way_on, G_N_ELEMENTS(cuts))
{
    g_auto(Run) run = run_scenario("topology: star:hosts=2\nevents: {%s}\n"
                                   "traffic: {name: a, from: h0, to: h1, transport: ud}",
                                   cuts[_i].event);
    int bad = cuts[_i].bad_at_switch;
    assert_that(&run, COUNTER("sw0:1", "PortRcvErrors") " == %d", bad);
    assert_that(&run, COUNTER("h1:1", "PortRcvRemotePhysicalErrors") " == %d", bad);
    assert_that(&run, "flows.a.messages == %d", !bad);
}

TEST(a_switch_that_stores_a_bad_packet_drops_it)
{
    g_auto(Run) run = run_scenario("topology: star:hosts=2\n"
                                   "overrides: {ports: h0, speed: QDR, ber: 1e-6}\n"
                                   "traffic: {from: h0, to: h1, transport: ud, count: 1000}");
    assert_that(&run, "totals.dropped > 0");
    assert_that(&run, COUNTER("h1:1", "PortRcvPkts") " == 1000 - totals.dropped");
    assert_that(&run, COUNTER("h1:1", "PortRcvRemotePhysicalErrors") " == 0");
}

static Packet *damaged_datagram(Shard *shard, Damage damage)
{
    Packet *packet = pool_take(&shard->pools[POOL_PACKETS]);
    *packet = (Packet){.opcode = UD_SEND_ONLY, .posted = 77};
    packet_set_payload(packet, 4096);
    packet_annex(shard, packet, PACKET_DAMAGED)->damage = damage;
    return packet;
}

/* The flips spell the VCRC's polynomial, x^16 + x^12 + x^3 + x + 1, to the 1,024th power. */
TEST(damage_that_fools_the_vcrc_passes_a_switch_and_fails_the_icrc_at_its_last_stop)
{
    enum { STEP = 1024 };
    g_auto(Run) run = run_scenario("topology: pair");
    Node *node = &run.simulation->fabric->network->nodes[0];
    Packet *packet = damaged_datagram(
        node->shard,
        (Damage){.flips = {STEP, 5 * STEP, 14 * STEP, 16 * STEP, 17 * STEP}, .flip_count = 5});
    ck_assert_int_eq(inspect_packet(node->shard, node_port(node, 1), packet, false), PACKET_SOUND);
    ck_assert_int_eq(inspect_packet(node->shard, node_port(node, 1), packet, true), PACKET_BAD);
    ck_assert_uint_eq(node_port(node, 1)->cold->errors[RCV_ERRORS], 1);
}

TEST(each_link_makes_a_good_vcrc_over_the_damage_of_earlier_ones)
{
    g_auto(Run) run = run_scenario("topology: pair");
    Shard *shard = run.simulation->fabric->network->nodes[0].shard;
    for (uint8_t earlier = 0; earlier <= 1; earlier++) {
        const Packet *packet = damaged_datagram(
            shard, (Damage){.flips = {1000}, .flip_count = 1, .earlier_flips = earlier});
        uint8_t bytes[MAX_PACKET_BYTES];
        PacketChecks checks = packet_check(bytes, render_as_received(packet, NULL, bytes), false);
        ck_assert_int_eq(checks.vcrc, earlier ? CHECK_GOOD : CHECK_BAD);
        ck_assert_int_eq(checks.icrc, CHECK_BAD);
    }
}

/* The ICRC leaves out the BTH's fifth byte. */
TEST(a_packet_whose_damage_no_crc_shows_is_taken_as_sound)
{
    g_auto(Run) run = run_scenario("topology: pair");
    Node *node = &run.simulation->fabric->network->nodes[0];
    Packet *packet = damaged_datagram(
        node->shard, (Damage){.flips = {8 * (LRH_BYTES + 4)}, .flip_count = 1, .earlier_flips = 1});
    ck_assert_int_eq(inspect_packet(node->shard, node_port(node, 1), packet, true), PACKET_SOUND);
    ck_assert(!(packet->flags & PACKET_DAMAGED));
    ck_assert_int_eq(packet_posted(packet), 77);
    ck_assert_uint_eq(node->shard->pools[POOL_ANNEXES].in_use, 0);
}
