#include "tests/support/run.h"

#define TWO_PORTS_EACH                                                                             \
    "topology: 'graph { sw [type=switch]; node [type=hca, ports=2];"                               \
    " a:1 -- sw; a:2 -- sw; b:1 -- sw; b:2 -- sw }'\n"

TEST(each_port_of_a_host_has_its_own_lid_and_its_own_rate)
{
    g_auto(Run) run = run_scenario(TWO_PORTS_EACH "traffic:\n"
                                                  "- {name: one, from: a, to: 'b:2', size: 16MiB}\n"
                                                  "- {name: two, from: 'a:2', to: b, size: 8MiB}");
    assert_that(&run, "ports['a:1'].lid != ports['a:2'].lid");
    assert_that(&run, "flows.one.gbps ~= 99.22 within 0.5%%");
    assert_that(&run, "flows.two.gbps ~= 99.22 within 0.5%%");
    assert_that(&run, "ports['b:2'].counters.PortRcvPkts == 4096");
    assert_that(&run, "ports['b:1'].counters.PortRcvPkts == 2048");
}

TEST(one_port_of_a_host_can_send_to_the_other)
{
    g_auto(Run) run = run_scenario(TWO_PORTS_EACH "traffic: {from: 'a:1', to: 'a:2', size: 1MiB}");
    assert_that(&run, "totals.bytes == 1MiB");
    assert_that(&run, "totals.packet_hops == 2 * 256");
}

/* An ACK waits for the packet on the wire at most: 330 ns, against 5.3 us for the message. */
TEST(acks_overtake_the_requests_of_a_busy_port)
{
    g_auto(Run) run = run_scenario("topology: pair\n"
                                   "traffic:\n"
                                   "- {name: a, from: h0, to: h1, count: 50, depth: 1}\n"
                                   "- &bulk {from: h1, to: h0, size: 2MiB}\n"
                                   "- *bulk\n- *bulk\n- *bulk\n");
    assert_that(&run, "flows.a.finish_ns < 50 * (16 * 331 + 331 + 60)");
}
