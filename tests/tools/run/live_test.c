#include "tools/run/live.h"

#include "models/workload/tally.h"
#include "tests/support/run.h"

static const char flow_across[] =
    "topology: fat-tree:k=4\n"
    "traffic: {from: h1, to: h15, size: 64KiB, count: 8, start: 5ms}\n";

static Live *brought_up(const char *fabric, bool external_manager)
{
    g_autoptr(GError) error = NULL;
    Live *live =
        live_open(&(LiveOptions){.fabric = fabric, .external_manager = external_manager}, &error);
    assert_no_error(error);
    ck_assert(live_bring_up(live, &error));
    return live;
}

static uint64_t bytes_delivered(const Live *live)
{
    return workload_tally(live->simulation->workload, false).bytes;
}

TEST(small_steps_give_the_flows_of_a_plain_run)
{
    g_autofree char *path = scratch_file("flow.yaml", flow_across);
    g_autoptr(Live) live = brought_up(path, false);
    while (!live_is_idle(live))
        ck_assert(live_advance(live, live_next_time(live) + 777 * SIM_NS, NULL, NULL, NULL));
    json_auto_t *results = live_finish(live, false, NULL);
    g_auto(Run) run = run_scenario("%s", flow_across);
    ck_assert(json_equal(json_object_get(results, "flows"), json_object_get(run.results, "flows")));
    ck_assert_int_eq(bytes_delivered(live), 8 << 16);
}

TEST(an_idle_fabric_made_from_a_topology_advances_by_the_span)
{
    g_autoptr(Live) live = brought_up("fat-tree:k=4", false);
    SimTime until = live_now(live) + 25 * SIM_SECOND;
    ck_assert(live_advance(live, until, NULL, NULL, NULL));
    ck_assert_int_eq(live_now(live), until);
    ck_assert_int_eq(management_outcome(live->fabric->management).counts.light_sweeps, 2);
}

static bool is_up(void *port)
{
    return ((Port *)port)->state != PORT_DOWN;
}

TEST(a_condition_stops_the_clock)
{
    g_autofree char *path = scratch_file("no-suffix", flow_across);
    g_autoptr(Live) live = brought_up(path, false);
    PortRef ref;
    ck_assert(names_find_host(live->scenario->names, "h15", &ref, NULL));
    live_apply(live, (FabricEvent){.action = ACTION_UNPLUG, .port = ref});
    live_apply(live, (FabricEvent){.action = ACTION_PLUG, .port = ref});
    Port *port = fabric_port(live->fabric, ref);
    ck_assert(live_advance(live, SIM_NEVER, is_up, port, NULL));
    ck_assert_int_eq(port->state, PORT_INIT);
    ck_assert(live_advance(live, SIM_NEVER, NULL, NULL, NULL));
    ck_assert_int_eq(port->state, PORT_ACTIVE);
}

TEST(traffic_finds_the_fabric_as_it_is_when_it_starts)
{
    g_autofree char *path = scratch_file("flow.yaml", flow_across);
    g_autoptr(Live) live = brought_up(path, false);
    PortRef port;
    ck_assert(names_find_host(live->scenario->names, "h15", &port, NULL));
    live_apply(live, (FabricEvent){.action = ACTION_UNPLUG, .port = port});
    ck_assert(live_advance(live, SIM_NEVER, NULL, NULL, NULL));
    ck_assert_int_eq(live->simulation->workload->jobs[0].flows[0].fault, FLOW_NO_PATH);
}

TEST(traffic_waits_for_an_external_manager)
{
    g_autofree char *path = scratch_file("flow.yaml", flow_across);
    g_autoptr(Live) live = brought_up(path, true);
    ck_assert(live_advance(live, live_now(live) + SIM_SECOND, NULL, NULL, NULL));
    Run run = {.results = live_finish(live, false, NULL)};
    assert_that(&run, "end.reason == \"no-subnet\"");
    json_decref(run.results);
}
