#include "tests/support/run.h"

#define TREE "topology: leaf-spine:leaves=2,spines=2,hosts=2\n"

static const struct {
    const char *text, *master, *standby, *last_trigger;
} stories[] = {
    /* Priority decides, and then the lower GUID. */
    {"managers: [{node: h0}, {node: h3, priority: 2}, {node: spine1, priority: 1}]", "h3", "spine1",
     NULL},
    {"managers: [{node: h3}, {node: h1}, {node: h2}]", "h1", "h3", NULL},
    /* The better of two standbys takes over. */
    {"managers: [{node: h0, priority: 3}, {node: h1, priority: 1}, {node: spine0, priority: 2}]\n"
     "events: {at: 1s, stop_sm: h0}",
     "spine0", "h1", "failover"},
    /* A newcomer of higher rank gets a handover, and one of lower rank waits. */
    {"managers: [{node: h0}, {node: h3, priority: 1, running: false}]\n"
     "events: {at: 1s, start_sm: h3}",
     "h3", "h0", "handover"},
    {"managers: [{node: h0, priority: 1}]\nevents: {at: 1s, start_sm: h3}", "h0", "h3", NULL},
    /* The first master comes back, with its power or with its cable. */
    {"managers: [{node: h0, priority: 1}, {node: h3}]\n"
     "events: [{at: 1s, power_off: h0}, {at: 70s, power_on: h0}]",
     "h0", "h3", "handover"},
    {"managers: [{node: h0, priority: 1}, {node: h3}]\n"
     "events: [{at: 1s, unplug: h0}, {at: 70s, plug: h0}]",
     "h0", "h3", "handover"},
};

TEST_ROWS(one_master_remains_and_no_lid_changes, 2 * G_N_ELEMENTS(stories))
{
    g_autofree char *text =
        g_strdup_printf(TREE "sm: {transport: %s}\nuntil: 100s\n%s\n"
                             "traffic: {name: a, pattern: all-to-all, start: 90s, ask_sa: true}",
                        _i % 2 ? "instant" : "in-band", stories[_i / 2].text);
    g_auto(Run) run = run_scenario("%s", text);
    assert_that(&run, "sm.managers.%s.state == 'master'", stories[_i / 2].master);
    assert_that(&run, "sm.managers.%s.state == 'standby'", stories[_i / 2].standby);
    assert_that(&run, "flows.a.status == 'done'");
    if (stories[_i / 2].last_trigger)
        assert_that(&run, "sm.timeline[%g].noticed_by == '%s'",
                    run_number(&run, "sm.timeline.length - 1"), stories[_i / 2].last_trigger);
    else
        assert_that(&run, "sm.timeline.length == 0");
    g_auto(Run) plain = run_scenario(TREE);
    for (unsigned host = 0; host < 4; host++)
        assert_that(&run, "ports['h%u:1'].lid == %g", host,
                    run_number(&plain, "ports['h%u:1'].lid", host));
    for (unsigned shards = 2; shards <= 7; shards += 5) {
        g_auto(Run) sharded = run_prepare(text, shards);
        run_to_end(&sharded, &(Observers){0});
        ck_assert(json_equal(run.results, sharded.results));
    }
}

TEST(a_master_that_is_back_in_time_keeps_its_place)
{
    g_auto(Run) run = run_scenario(TREE "managers: [{node: h0, priority: 1}, {node: h3}]\n"
                                        "until: 100s\n"
                                        "events: [{at: 1s, stop_sm: h0}, {at: 45s, start_sm: h0}]");
    assert_that(&run, "sm.timeline.length == 1");
    assert_that(&run, "sm.timeline[0].manager == 'h0'");
    assert_that(&run, "sm.managers.h3.state == 'standby'");
}

/* h1 misses the master 5 s before spine0 does, which outranks it. */
TEST_ROWS(a_standby_without_retries_waits_for_a_better_one_to_take_over, 2)
{
    g_auto(Run) run =
        run_scenario(TREE "sm: {poll_retries: 0, transport: %s}\nuntil: 30s\n"
                          "managers: [{node: h0, priority: 3}, {node: h1}, {node: spine0, "
                          "priority: 2, running: false}]\n"
                          "events: [{at: 5s, start_sm: spine0}, {at: 6s, stop_sm: h0}]",
                     _i ? "instant" : "in-band");
    assert_that(&run, "sm.node == 'spine0'");
    assert_that(&run, "sm.mads < 10 * sm.subnet_up_mads");
}

/* Each half hands out LIDs from 1, so they clash when the halves meet. */
TEST_ROWS(two_subnets_that_are_joined_end_with_one_master, 2)
{
    g_auto(Run) run =
        run_scenario(TREE "managers: [{node: h0, priority: %d}, {node: h3, priority: 1}]\n"
                          "overrides: {ports: 'leaf1:[3-4]', plugged: false}\n"
                          "events: {at: 1s, plug: 'leaf1:[3-4]'}\ntraffic:\n"
                          "- {name: left, from: h0, to: h1, ask_sa: true}\n"
                          "- {name: right, from: h2, to: h3, ask_sa: true}\n"
                          "- {name: all, pattern: all-to-all, start: 2s, ask_sa: true}",
                     2 * _i);
    assert_that(&run, "sm.managers.%s.state == 'master'", _i ? "h0" : "h3");
    assert_that(&run, "sm.managers.%s.state == 'standby'", _i ? "h3" : "h0");
    assert_that(&run, "flows.left.messages + flows.right.messages == 2");
    assert_that(&run, "flows.all.status == 'done'");
}
