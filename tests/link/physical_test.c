#include "tests/support/run.h"

static const struct {
    const char *until, *state, *phys_state;
} moments[] = {
    {"1.5ms", "Down", "Polling"},
    {"3ms", "Down", "PortConfigurationTraining"},
    {"101.9ms", "Down", "PortConfigurationTraining"},
    {"102.003ms", "Init", "LinkUp"},
};

TEST_ROWS(a_cable_plugged_in_trains_for_100_ms, G_N_ELEMENTS(moments))
{
    g_auto(Run) run = run_scenario("topology: star:hosts=2\nuntil: %s\n"
                                   "events: [{at: 1ms, unplug: h0}, {at: 2ms, plug: h0}]",
                                   moments[_i].until);
    assert_that(&run, "ports['h0:1'].phys_state == '%s'", moments[_i].phys_state);
    assert_that(&run, "ports['sw0:1'].phys_state == '%s'", moments[_i].phys_state);
    assert_that(&run, "ports['h0:1'].state == '%s'", moments[_i].state);
}

#define STREAM "traffic: {name: a, from: h0, to: h1, size: 1MiB, count: 10, timeout: 6}\n"

TEST(a_link_recovers_from_short_bursts_and_stays_active)
{
    g_auto(Run) run = run_scenario(
        "topology: pair\nlinks: {burst_every: 100us, burst_length: 1us, burst_ber: 0.1}\n" STREAM);
    assert_that(&run, "ports['h1:1'].counters.LinkErrorRecoveryCounter > 0");
    assert_that(&run, "ports['h1:1'].counters.LinkErrorRecoveryCounter == "
                      "ports['h0:1'].counters.LinkErrorRecoveryCounter");
    assert_that(&run, "ports['h1:1'].counters.LinkDownedCounter == 0");
    assert_that(&run, "ports['h1:1'].state == 'Active'");
    assert_that(&run, "flows.a.bytes == 10MiB");
}

static const char *const fierce[] = {"ber: 0.5", "ber: 0.01, width: 1x",
                                     "speed: HDR, raw_ber: 0.01",
                                     "burst_every: 1.001us, burst_length: 1us, burst_ber: 0.5"};

TEST_ROWS(a_link_that_cannot_recover_goes_down_once_and_stays_in_training, G_N_ELEMENTS(fierce))
{
    g_auto(Run) run = run_scenario("topology: pair\nlinks: {%s}\n" STREAM, fierce[_i]);
    assert_that(&run, "ports['h1:1'].counters.LinkErrorRecoveryCounter == 0");
    assert_that(&run, "ports['h1:1'].counters.LinkDownedCounter == 1");
    assert_that(&run, "ports['h1:1'].phys_state == 'PortConfigurationTraining'");
    assert_that(&run, "degraded[0].cause == 'noise'");
    assert_that(&run, "flows.a.error == 'IBV_WC_RETRY_EXC_ERR'");
    assert_that(&run, "end.at_ns < 10ms");
}

/* Most codewords are beyond repair, so each flow-control packet needs many tries. */
TEST(a_link_that_barely_carries_credits_comes_to_rest)
{
    g_auto(Run) run = run_scenario("topology: pair\nlinks: {fec: rs, raw_ber: 2.4e-3, vls: 12,"
                                   " burst_every: 20us, burst_ber: 0.5}\n"
                                   "traffic: {from: h0, to: h1, transport: ud, count: 10}");
    assert_that(&run, "ports['h1:1'].counters.PortRcvErrors > 10");
    assert_that(&run, "end.at_ns < 1s");
}

TEST(a_link_trains_once_its_noise_is_gone)
{
    g_auto(Run) run = run_scenario("topology: pair\nlinks: {ber: 0.5}\n"
                                   "events: {at: 1s, change: h0, ber: 0}");
    assert_that(&run, "ports['h1:1'].counters.LinkDownedCounter == 1");
    assert_that(&run, "ports['h1:1'].phys_state == 'LinkUp'");
}

/* Recovery gives up after 2 ms. */
TEST(a_burst_that_outlasts_recovery_takes_the_link_down)
{
    g_auto(Run) run = run_scenario(
        "topology: pair\nlinks: {burst_every: 1.01s, burst_length: 1s, burst_ber: 0.5}\n"
        "traffic: {from: h0, to: h1, start: 500ms}");
    assert_that(&run, "ports['h1:1'].counters.LinkDownedCounter > 0");
    assert_that(&run, "flows.flow0.status == 'failed'");
}
