#include <math.h>

#include "tests/support/run.h"

static const struct {
    int metres, buffer;
} links[] = {
    {100, 65536},    {400, 65536},   {600, 65536},    {1000, 65536},
    {1000, 131072},  {3000, 32768},  {10000, 65536},  {10000, 4224},
    {10000, 131072}, {50000, 65536}, {175000, 65536}, {175000, 1 << 20},
};

/* A packet takes 65 blocks and 330.24 ns. Its credits are back after that time, two flights of
 * 5 ns/m and two PHY delays. The first window has no wait, and is left out. */
TEST_ROWS(throughput_is_the_packets_that_fit_the_buffer_over_the_round_trip, G_N_ELEMENTS(links))
{
    enum { ROUNDS = 40 };
    int window = links[_i].buffer / 64 / 65;
    g_auto(Run) run = run_scenario(
        "topology: pair\nlinks: {cable: lr, length: %dm, buffer: %d, extended_credits: %s}\n"
        "traffic: [{name: a, from: h0, to: h1, op: send, size: %d},"
        " {name: first, from: h0, to: h1, op: send, size: %d, start: 1s}]",
        links[_i].metres, links[_i].buffer, links[_i].buffer > 131072 ? "true" : "false",
        (ROUNDS + 1) * window * 4096, window * 4096);
    double round_trip_ns = 330.24 + 2 * (5.0 * links[_i].metres + 10);
    assert_that(&run,
                "%d * 32768 / (flows.a.finish_ns - flows.first.latency_ns.max) ~= %f within 0.5%%",
                ROUNDS * window, 32768 * fmin(window / round_trip_ns, 1 / 330.24));
    assert_that(&run, "totals.dropped == 0");
}
