#include "tests/support/run.h"

static const struct {
    const char *events, *check;
} stories[] = {
    {"{at: 1ms, change: h1, speed: QDR}", "ports['sw0:2'].speed == 'QDR'"},
    {"{at: 1ms, change: h1, speed: NDR}", "ports['sw0:2'].speed == 'HDR'"}, /* 2 m of copper */
    {"{at: 1ms, change: h1, width: 12x}", "ports['sw0:2'].width == '12x'"},
    {"{at: 1ms, change: h1, width: 1x}", "ports['sw0:2'].counters.LinkDownedCounter == 1"},
    {"{at: 1ms, change: h1, ber: 1e-9}", "ports['sw0:2'].counters.LinkDownedCounter == 0"},
    {"{at: 1ms, change: h1, dead_lane: 2}", "ports['h1:1'].width == '1x'"},
    {"{at: 1ms, change: h1, dead_lane: 0}", "degraded[0].why == 'lane 0 is dead'"},
    {"{at: 1ms, change: h1, dead_lane: 0}, {at: 1s, change: h1, dead_lane: none}",
     "ports['h1:1'].width == '4x'"},
    {"{at: 1ms, unplug: h1}, {at: 2ms, change: h1, speed: QDR}", "degraded[0].why == 'unplugged'"},
    {"{at: 1ms, power_off: sw0}", "ports['h1:1'].phys_state == 'Polling'"},
    {"{at: 1ms, power_off: h1}, {at: 2ms, enable: h1}", "degraded[0].why == 'h1 has no power'"},
    {"{at: 1ms, power_off: sw0}, {at: 1s, power_on: sw0}", "ports['h1:1'].phys_state == 'LinkUp'"},
    {"{at: 1ms, disable: h1}, {at: 1s, enable: h1}", "ports['h1:1'].phys_state == 'LinkUp'"},
    {"{at: 1ms, disable: h1}, {at: 1ms, enable: h1}", "ports['h1:1'].phys_state == 'LinkUp'"},
    {"{at: 1ms, disable: h1}, {at: 2ms, unplug: h1}, {at: 3ms, plug: h1}",
     "degraded[0].why == 'h1:1 is disabled'"},
};

TEST_ROWS(events_leave_a_link_as_they_say, G_N_ELEMENTS(stories))
{
    g_auto(Run) run = run_scenario("topology: star:hosts=2\nevents: [%s]", stories[_i].events);
    assert_that(&run, "%s", stories[_i].check);
}

/* The link loses its FEC, and so is shorter than it was. One end starts to train first. */
TEST(a_link_that_retrains_at_a_lower_speed_carries_data_again)
{
    g_auto(Run) run = run_scenario("topology: star:hosts=2\nlinks: {speed: HDR}\n"
                                   "events: [{at: 1ms, disable: h1, change: h1, speed: EDR},"
                                   " {at: 9ms, enable: h1}]\n"
                                   "traffic: {name: a, from: h0, to: h1, size: 4MiB, start: 1s}");
    assert_that(&run, "flows.a.status == 'done'");
    assert_that(&run, "flows.a.gbps ~= 99.22 within 0.5%%");
}

static const struct {
    const char *text, *message;
} refusals[] = {
    {"events: {unplug: h0}", "needs 'at'"},
    {"events: {at: 1ms}", "does nothing"},
    {"events: {at: 1ms, unplug: h0, ber: 0}", "'ber' goes with the ports to change"},
    {"events: {at: 1ms, change: h0}", "'change' needs"},
    {"events: {at: 1ms, change: h0, ber: 0.1, raw_ber: 0.1}", "not both"},
    {"events: {at: 1ms, change: h0, ber: 2}", "0.5"},
    {"events: {at: 1ms, power_off: 'sw0:1'}", "power goes by the node"},
    {"links: {cable: string}", "string"},
    {"links: {length: -1m}", "-1m"},
    {"links: {ber: 1.5}", "0.5"},
    {"overrides: {ports: h0, burst_every: 1us}", "longer than 'burst_length'"},
};

TEST_ROWS(an_impossible_fault_is_refused_with_its_line, G_N_ELEMENTS(refusals))
{
    g_autofree char *text = g_strconcat("topology: star:hosts=2\n", refusals[_i].text, NULL);
    g_autofree char *path = scratch_file("bad.yaml", text);
    g_auto(Process) run = IBFAB("run", path);
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, "bad.yaml:2: ");
    assert_contains(run.err, refusals[_i].message);
}
