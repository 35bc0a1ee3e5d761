#include "tests/support/run.h"

#define STATED_FABRIC                                                                              \
    "topology: 'graph { sw [type=switch]; a [type=hca]; b [type=hca]; c [type=hca];"               \
    " a -- sw:1; b -- sw:2 [speed=FDR]; c -- sw:3 [speed=FDR, width=\"8x\"] }'\n"

static const struct {
    const char *overrides, *speeds[3];
} layers[] = {
    {"[]", {"HDR", "FDR", "FDR"}},
    {"{ports: 'sw:[1-2]', speed: NDR}", {"NDR", "NDR", "FDR"}},
    {"[{ports: 'sw:*', speed: SDR}, {ports: 'sw:3', speed: QDR}]", {"SDR", "SDR", "QDR"}},
    /* Two ends that are both overridden agree on the lower, in either order. */
    {"[{ports: 'a:1', speed: DDR}, {ports: 'sw:*', speed: QDR}, {ports: 'b:1', speed: SDR}]",
     {"DDR", "SDR", "QDR"}},
};

TEST_ROWS(overrides_win_over_the_topology_and_that_over_the_defaults, G_N_ELEMENTS(layers))
{
    g_auto(Run) run =
        run_scenario(STATED_FABRIC "links: {speed: HDR}\noverrides: %s", layers[_i].overrides);
    for (int i = 0; i < 3; i++) {
        assert_that(&run, "ports['sw:%d'].speed == '%s'", i + 1, layers[_i].speeds[i]);
        assert_that(&run, "ports['%c:1'].speed == '%s'", 'a' + i, layers[_i].speeds[i]);
    }
    assert_that(&run, "ports['c:1'].width == '8x'");
}

TEST(a_path_uses_its_least_mtu_at_both_ends)
{
    g_auto(Run) run = run_scenario("topology: leaf-spine:leaves=2,spines=1,hosts=2\n"
                                   "overrides: {ports: 'spine0:1', mtu: 2048}\n"
                                   "traffic:\n"
                                   "- {name: there, from: h0, to: h2, size: 64KiB}\n"
                                   "- {name: back, from: h2, to: h0, size: 64KiB}\n"
                                   "- {name: local, from: h0, to: h1, size: 64KiB}\n"
                                   "- {name: datagram, from: h3, to: h1, transport: ud}");
    assert_that(&run, "flows.there.packets == 32");
    assert_that(&run, "flows.back.packets == 32");
    assert_that(&run, "flows.local.packets == 16");
    assert_that(&run, "flows.datagram.bytes == 2048");
    assert_that(&run, "totals.bytes == 3 * 65536 + 2048");
    assert_that(&run, "totals.dropped == 0");
}
