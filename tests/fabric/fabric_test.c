#include "tests/support/run.h"

#define SELENE SHARED "fabrics/selene-compute-hdr.topo"

TEST_WITH(a_permutation_over_a_real_cluster_delivers_everything, SELENE)
{
    g_autofree char *dump = g_canonicalize_filename(SELENE, NULL);
    g_auto(Run) run =
        run_scenario("topology: '%s'\ntraffic: {pattern: permutation, size: 1MiB}", dump);
    assert_that(&run, "sm.transport == 'in-band'");
    assert_that(&run, "flows.flow0.status == 'done'");
    assert_that(&run, "totals.bytes == 3675MiB");
    assert_that(&run, "totals.dropped + totals.retransmits + sm.unreached.length == 0");
}

/* Hosts do not forward, so the manager on `a` never finds the second switch. */
TEST(a_flow_with_no_path_fails_and_the_others_run)
{
    g_auto(Run) run =
        run_scenario("topology: 'graph { node [type=switch]; s; t; node [type=hca, ports=2];"
                     " a -- s; both:1 -- s; both:2 -- t; b -- t }'\n"
                     "traffic: [{name: near, from: a, to: both}, {name: far, from: a, to: b}]");
    assert_that(&run, "flows.near.status == 'done'");
    assert_that(&run, "flows.far.status == 'failed'");
    assert_that(&run, "flows.far.error == 'no path from a:1 to b:1'");
    assert_that(&run, "sm.unreached.length == 3");
    assert_that(&run, "ports['b:1'].state == 'Init'");
}

TEST(a_new_speed_needs_no_other_setting)
{
    static const struct {
        const char *name;
        double gbps;
    } speeds[] = {{"SDR", 8},      {"DDR", 16},  {"QDR", 32},  {"FDR10", 40},
                  {"FDR", 54.545}, {"EDR", 100}, {"HDR", 200}, {"NDR", 400}};
    for (size_t i = 0; i < G_N_ELEMENTS(speeds); i++) {
        g_auto(Run) run = run_scenario("topology: fat-tree:k=4\nlinks: {speed: %s}\n"
                                       "traffic: {from: h0, to: h15, size: 16MiB}",
                                       speeds[i].name);
        assert_that(&run, "flows.flow0.gbps ~= %f * 4096 / 4128 within 0.5%%", speeds[i].gbps);
        ck_assert_uint_eq(run.warnings->len, 0);
    }
}
