/* Throughput and latency, against figures worked out here from the published rates alone. */
#include <math.h>

#include "tests/support/run.h"

static const struct {
    const char *name;
    double lane_gbps; /* of data */
    bool is_8b10b;
} speeds[] = {
    {"SDR", 2, true},   {"DDR", 4, true},           {"QDR", 8, true},   {"FDR10", 10, false},
    {"EDR", 25, false}, {"FDR", 150.0 / 11, false}, {"HDR", 50, false}, {"NDR", 100, false},
};
static const unsigned widths[] = {1, 2, 4, 8, 12};

enum { WIDTHS = G_N_ELEMENTS(widths), LINK_KINDS = WIDTHS * G_N_ELEMENTS(speeds) };

/* A send adds an LRH, a BTH and two CRCs, 26 bytes in all, and two delimiters. */
static double wire_ns(int kind, unsigned payload)
{
    double bytes = payload + 26 + 2, lanes = widths[kind % WIDTHS];
    double padded =
        speeds[kind / WIDTHS].is_8b10b ? ceil(bytes / lanes) * lanes : ceil(bytes / 8) * 8;
    return 8 * padded / (lanes * speeds[kind / WIDTHS].lane_gbps);
}

/* HDR and NDR gather a codeword of 640 bytes, and take 50 ns to decode it. */
static double fec_ns(int kind)
{
    double lane_gbps = speeds[kind / WIDTHS].lane_gbps;
    return lane_gbps < 50 ? 0 : 8 * 640 / (widths[kind % WIDTHS] * lane_gbps) + 50;
}

static Run send_across_a_switch(int kind, unsigned mtu, unsigned size)
{
    return run_scenario("topology: star:hosts=2\n"
                        "links: {speed: %s, width: %ux, mtu: %u, cable: aoc, length: 3m}\n"
                        "traffic: {name: a, from: h0, to: h1, op: send, size: %u}",
                        speeds[kind / WIDTHS].name, widths[kind % WIDTHS], mtu, size);
}

/* At the least MTU, overhead is a tenth of the time, so a slip in it cannot hide. */
TEST_ROWS(throughput_is_the_rate_less_the_overhead, 2 * LINK_KINDS)
{
    int kind = _i / 2;
    unsigned mtu = _i % 2 ? 256 : 4096;
    double skips = speeds[kind / WIDTHS].is_8b10b ? 4.0 / 4352 : 0;
    g_auto(Run) run = send_across_a_switch(kind, mtu, _i % 2 ? 12 << 20 : 16 << 20);
    assert_that(&run, "flows.a.gbps ~= %f within 0.5%%",
                8 * mtu / wire_ns(kind, mtu) * (1 - skips));
}

/* Each cable adds 15 ns of fibre and 10 ns of PHY, and the switch 100 ns. */
TEST_ROWS(a_lone_packet_is_serialised_once, LINK_KINDS)
{
    g_auto(Run) run = send_across_a_switch(_i, 4096, 1000);
    assert_that(&run, "flows.a.latency_ns.max ~= %f within 0.002",
                wire_ns(_i, 1000) + 150 + 2 * fec_ns(_i));
}

/* 4,096 bytes take 1031 ns at QDR and 330.24 ns at EDR. 2 m of copper take 8.8 ns. */
static const struct {
    const char *settings, *latency_ns;
} paths[] = {
    {"topology: pair", "330.24 + 18.8"},
    {"topology: pair\nlinks: {length: 1km, phy_delay: 70ns}", "330.24 + 5000 + 70"},
    {"topology: leaf-spine:leaves=2,spines=1,hosts=1\nswitches: {latency: 130ns}",
     "330.24 + 4 * 18.8 + 3 * 130"},
    /* On to a slower link, it still cuts through. */
    {"topology: star:hosts=2\noverrides: {ports: 'h1:1', speed: QDR}", "1031 + 2 * 18.8 + 100"},
    /* On to a faster one, it must be stored first. */
    {"topology: star:hosts=2\noverrides: {ports: 'h0:1', speed: QDR}",
     "1031 + 330.24 + 2 * 18.8 + 100"},
    {"topology: star:hosts=2\noverrides: {ports: 'h0:1', speed: QDR}\nswitches: {inputs: fifo}",
     "1031 + 330.24 + 2 * 18.8 + 100"},
    /* No switch can forward before it has the LRH: two blocks, with the delimiter. */
    {"topology: star:hosts=2\nswitches: {latency: 0ns}", "330.24 + 2 * 18.8 + 1.28"},
};

TEST_ROWS(latency_is_the_sum_of_its_parts, G_N_ELEMENTS(paths))
{
    g_auto(Run) run = run_scenario("%s\ntraffic: {name: a, from: h0, to: h1, op: send, size: 4096}",
                                   paths[_i].settings);
    assert_that(&run, "flows.a.latency_ns.max ~= %s within 0.005", paths[_i].latency_ns);
}
