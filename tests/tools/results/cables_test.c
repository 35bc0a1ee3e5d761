#include "tests/support/run.h"

#define STAR "topology: star:hosts=2\n"
#define TYPED(second)                                                                              \
    "topology: 'graph {s [type=switch]; node [type=hca]; h0 -- s; h1 -- s [" second "]}'\n"

static const struct {
    const char *text, *cause, *why;
} findings[] = {
    {STAR "overrides: {ports: h1, width: 1x}", "below-par",
     "narrower than the fabric's usual 4x EDR"},
    {TYPED("width=\"1x\""), "below-par", "narrower than the fabric's usual 4x EDR"},
    {TYPED("speed=SDR"), "below-par", "slower than the fabric's usual 4x EDR"},
    {TYPED("cable=dac, length=\"6m\""), "reach",
     "6 m of passive copper is past its reach of 5 m at EDR"},
    {STAR "overrides: {ports: h1, cable: dac, length: 6m, dead_lane: 1}", "reach",
     "6 m of passive copper is past its reach of 5 m at EDR; lane 1 is dead"},
    {STAR "links: {speed: HDR}\noverrides: {ports: h1, dead_lane: 3}", "dead-lane",
     "lane 3 is dead"},
    {STAR "overrides: [{ports: h1, speed: EDR}, {ports: 'sw0:2', speed: HDR}]", "one-end",
     "h1:1 enables 4x EDR, and its peer 4x HDR"},
    {STAR "overrides: {ports: h1, plugged: false}", "unplugged", "unplugged"},
    {STAR "overrides: {ports: h1, plugged: false}\nevents: {at: 0, plug: h1}\nuntil: 1ms",
     "training", "still training"},
};

TEST_ROWS(a_degraded_cable_is_named_with_its_cause, G_N_ELEMENTS(findings))
{
    g_auto(Run) run = run_scenario("%s", findings[_i].text);
    assert_that(&run, "degraded.length == 1");
    assert_that(&run, "degraded[0].ports[0] == 'h1:1'");
    assert_that(&run, "degraded[0].cause == '%s'", findings[_i].cause);
    assert_that(&run, "degraded[0].why == \"%s\"", findings[_i].why);
}

TEST(a_fabric_that_is_slow_throughout_has_no_degraded_cable)
{
    g_auto(Run) run = run_scenario(STAR "links: {speed: SDR, width: 1x, length: 20m}");
    assert_that(&run, "degraded.length == 0");
    assert_that(&run, "ports['h0:1'].cable == 'aoc'");
    assert_that(&run, "ports['h0:1'].length_m == 20");
}

#define TOO_LONG "cable: dac, length: 20m}\ntraffic: {from: h1, to: h2}"

static const struct {
    const char *text, *blamed;
} blackouts[] = {
    {"topology: star:hosts=3\nlinks: {" TOO_LONG, "the manager's cable from h0:1 to sw0:1"},
    {"topology: star:hosts=3\noverrides: {ports: h2, " TOO_LONG, "the cable from h2:1 to sw0:3"},
    {"topology: star:hosts=3\noverrides: {ports: h0, " TOO_LONG,
     "the manager's cable from h0:1 to sw0:1"},
    {"topology: leaf-spine:leaves=2,spines=1,hosts=2\noverrides: {ports: 'leaf1:3', " TOO_LONG,
     "the cable from leaf1:3 to spine0:2"},
};

TEST_ROWS(a_flow_with_no_path_blames_the_cable_that_did_not_train, G_N_ELEMENTS(blackouts))
{
    g_autofree char *path = scratch_file("scenario.yaml", blackouts[_i].text);
    g_auto(Process) run = IBFAB("run", path);
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, blackouts[_i].blamed);
    assert_contains(run.out, "down  20 m of passive copper is past its reach of 15 m at SDR");
}

/* Two ends of 2.5 W at EDR and of 4.5 W at HDR. */
TEST(topo_totals_cables_and_names_those_past_their_reach)
{
    g_auto(Process) topo = IBFAB("topo", "graph {node [type=hca]; a -- b [length=\"30m\"];"
                                         "a -- b [length=\"70m\"]; a -- b [speed=HDR, cable=aoc];"
                                         "a -- b [speed=HDR, cable=dac, length=\"5m\"]}");
    assert_contains(topo.out, "Cabling     107 m, 19 W\n"
                              "  dac       1 with QSFP56, 5 m, 0 W\n"
                              "  aoc       2 with QSFP28, 100 m, 10 W\n"
                              "  aoc       1 with QSFP56, 2 m, 9 W\n"
                              "  assumed   EDR, the default, for 2 cables of unstated speed\n");
    assert_contains(topo.out, "a:4 to b:4 trains at EDR: 5 m of passive copper is past its reach");
}
