/* One manager, and a fabric that changes under it. */
#include "sim/random.h"
#include "tests/support/run.h"

static const char *const transports[] = {"in-band", "instant"};

static const Node *node_at(const Run *run, uint32_t id)
{
    return &run->simulation->fabric->network->nodes[id];
}

TEST_ROWS(only_the_blocks_that_changed_are_sent, 2)
{
    g_autofree char *text = g_strdup_printf(
        "topology: fat-tree:k=8\nsm: {routing: updn, transport: %s}\n", transports[_i]);
    g_auto(Run) before = run_scenario("%s", text);
    g_auto(Run) after = run_scenario("%sevents: {at: 1ms, unplug: h127}", text);
    unsigned changed = 0, blocks = 0;
    for (uint32_t id = 0; id < before.scenario->topology->node_count; id++) {
        const Node *old = node_at(&before, id), *new = node_at(&after, id);
        for (unsigned lid = 0; lid < new->lft_size; lid += LFT_BLOCK_LIDS, blocks++)
            changed += memcmp(old->lft + lid, new->lft + lid, LFT_BLOCK_LIDS) != 0;
    }
    ck_assert(changed >= 80 && changed < blocks); /* each switch loses at least that LID */
    assert_that(&after, "sm.timeline[0].blocks == %u", changed);
    assert_that(&after, "sm.timeline[0].mads == sm.mads - sm.subnet_up_mads");
    assert_that(&after, "sm.timeline[0].outage_ns %s 0", _i ? "==" : ">");
}

TEST(a_change_counts_the_packets_lost_until_its_routes_are_in_place)
{
    g_auto(Run) run = run_scenario("topology: leaf-spine:leaves=2,spines=2,hosts=2\n"
                                   "traffic: {pattern: all-to-all, transport: ud, duration: 1ms}\n"
                                   "events: [{at: 200us, unplug: 'leaf1:3'}]");
    assert_that(&run, "sm.timeline[0].dropped > 10");
    assert_that(&run, "sm.timeline[0].dropped == totals.dropped");
}

TEST(a_repressed_trap_is_not_sent_again_and_a_quiet_fabric_gets_only_light_sweeps)
{
    g_auto(Run) run = run_scenario("topology: star:hosts=3\nuntil: 35s\n"
                                   "events: {at: 1ms, unplug: h2}");
    assert_that(&run, "sm.traps == 1");
    assert_that(&run, "sm.sweeps == 2");
    assert_that(&run, "sm.light_sweeps == 3");
}

/* The far switch sends its trap into the dead cable, and again 4.096 us * 2^18 later. */
TEST_ROWS(a_lost_trap_is_sent_again, 2)
{
    g_auto(Run) run = run_scenario("topology: ring:switches=3\nuntil: %s\n"
                                   "events: {at: 0s, unplug: 'sw0:2'}",
                                   _i ? "1074ms" : "1073ms");
    assert_that(&run, "sm.traps == %d", 1 + _i);
    assert_that(&run, "sm.timeline.length == 1");
}

/* With empty tables, no trap finds the manager's LID. */
TEST(a_light_sweep_finds_a_change_that_no_trap_reported)
{
    g_auto(Run) run = run_prepare("topology: star:hosts=3\nuntil: 11s\n"
                                  "events: {at: 1s, unplug: h2}",
                                  1);
    g_autoptr(Routes) empty = routes_new(run.scenario->topology, 0);
    run.scenario->sm.routing.imported = empty;
    run.scenario->sm.routing.imported_for = run.scenario->topology;
    run_to_end(&run, &(Observers){0});
    assert_that(&run, "sm.traps == 0");
    assert_that(&run, "sm.timeline[0].noticed_by == 'light sweep'");
    assert_that(&run, "sm.timeline[0].outage_ns ~= 9s within 0.01%%");
}

TEST(sweeps_and_polls_keep_no_run_alive)
{
    g_auto(Run) run = run_scenario("topology: star:hosts=2\nmanagers: [{node: h0}, {node: h1}]\n"
                                   "sm: {sweep_interval: 1ms, poll_interval: 1ms}\n"
                                   "traffic: {from: h0, to: h1, transport: ud, start: 10500us}");
    assert_that(&run, "sm.light_sweeps == 10");
    assert_that(&run, "end.at_ns < 11ms");
}

/* The second cut falls within the sweep for the first, at every point of it in turn. */
TEST_ROWS(a_sweep_that_meets_a_change_starts_again, 20)
{
    g_auto(Run) run = run_scenario("topology: fat-tree:k=4\nsm: {routing: updn}\n"
                                   "events: [{at: 0s, unplug: 'leaf7:3'}, "
                                   "{at: %dus, unplug: 'spine0:3'}]\n"
                                   "traffic: {name: a, pattern: all-to-all, size: 1, start: 1s}",
                                   1 + 4 * _i);
    assert_that(&run, "sm.timeline[1].outage_ns < 201ms");
    assert_that(&run, "flows.a.status == 'done'");
    assert_that(&run, "flows.a.retransmits == 0");
}

TEST(a_manager_whose_smps_never_come_back_in_time_says_so)
{
    g_auto(Run) run = run_scenario("topology: pair\nlinks: {length: 10km}\nsm: {timeout: 1us}");
    assert_that(&run, "end.reason == 'no-subnet'");
    assert_contains(
        json_string_value(json_object_get(json_object_get(run.results, "end"), "cause")),
        "got no answer");
}

TEST_ROWS(a_newcomer_does_not_take_the_lid_of_a_host_that_is_away, 2)
{
    const char *fabric = "topology: star:hosts=4\noverrides: {ports: h1, plugged: false}\n";
    g_auto(Run) before = run_scenario("%ssm: {lmc: %d}", fabric, 2 * _i);
    g_auto(Run) run =
        run_scenario("%ssm: {lmc: %d}\ntraffic: {name: a, pattern: shift, start: 3s}\n"
                     "events: [{at: 1ms, unplug: h2}, {at: 1s, plug: h1},"
                     " {at: 2s, plug: h2}]",
                     fabric, 2 * _i);
    assert_that(&run, "ports['h2:1'].lid == %g", run_number(&before, "ports['h2:1'].lid"));
    assert_that(&run, "flows.a.status == 'done'");
}

TEST(a_switch_that_lost_power_gets_its_lid_and_tables_back)
{
    const char *fabric = "topology: leaf-spine:leaves=2,spines=1,hosts=1\n";
    g_auto(Run) before = run_scenario("%s", fabric);
    g_auto(Run) run = run_scenario("%sevents: [{at: 1ms, power_off: spine0},"
                                   " {at: 1s, power_on: spine0}]\n"
                                   "traffic: {name: a, from: h0, to: h1, start: 2s}",
                                   fabric);
    assert_that(&run, "ports['spine0:1'].lid == %g", run_number(&before, "ports['spine0:1'].lid"));
    assert_that(&run, "flows.a.status == 'done'");
}

TEST(a_link_that_arrives_late_gets_its_vl_tables)
{
    g_auto(Run) run =
        run_scenario("topology: star:hosts=3\nqos: {vlarb_low: '1:192,2:64'}\n"
                     "overrides: {ports: h2, plugged: false}\n"
                     "events: {at: 0s, plug: h2}\ntraffic:\n"
                     "- {name: a, from: h0, to: h2, sl: 1, start: 1s, duration: 2ms}\n"
                     "- {name: b, from: h1, to: h2, sl: 2, start: 1s, duration: 2ms}");
    assert_that(&run, "flows.a.gbps / flows.b.gbps ~= 3 within 3%%");
}

TEST(the_old_tables_stay_if_the_engine_refuses_the_changed_fabric)
{
    g_auto(Run) run = run_scenario("topology: ring:switches=5\nsm: {routing: ftree}\n"
                                   "overrides: {ports: ['sw1:2', 'sw1:3', 'sw3:2', 'sw3:3'], "
                                   "plugged: false}\n"
                                   "events: {at: 1ms, plug: [sw1, sw3]}\n"
                                   "traffic: {name: a, from: h0, to: h4, start: 1s}");
    assert_that(&run, "sm.timeline[0].error != null");
    assert_that(&run, "sm.timeline[0].routed_ns == null");
    assert_that(&run, "sm.timeline[0].blocks == 0");
    assert_that(&run, "flows.a.status == 'done'");
}

TEST(a_manager_notices_its_own_link_come_back)
{
    g_auto(Run) run =
        run_scenario("topology: pair\ntraffic: {name: a, from: h0, to: h1, size: 9MB}\n"
                     "events: [{at: 100us, unplug: h0}, {at: 1ms, plug: h0}]");
    assert_that(&run, "sm.timeline[1].noticed_by == 'own port'");
    assert_that(&run, "flows.a.bytes == 9MB");
}

/* Slow flows span two seconds, in which cables come and go at random, some of them microseconds
 * apart. h0 keeps its cable to leaf0, for the manager's sake. */
static char *random_trouble(unsigned seed)
{
    Random random = random_stream(seed, 0);
    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    "topology: fat-tree:k=4\nseed: %u\nuntil: 40s\n"
                    "sm: {routing: updn, transport: %s, lmc: %u}\n"
                    "traffic: {name: a, pattern: permutation, size: 16KiB, count: 16, rate: 1Mb/s,"
                    " timeout: 19, per_flow: true}\nevents:\n",
                    seed, transports[seed % 2], seed / 2 % 2);
    for (unsigned i = 0, at_us = 0; i < 24; i++) {
        at_us += random_below(&random, random_below(&random, 2) ? 150 : 300000);
        bool on_leaf = random_below(&random, 2);
        unsigned node = random_below(&random, 8), port = 1 + random_below(&random, 4);
        if (on_leaf && node == 0 && port == 1)
            continue;
        const char *tier = on_leaf ? "leaf" : "spine";
        g_string_append_printf(text, "- {at: %uus, unplug: '%s%u:%u'}\n", at_us, tier, node, port);
        if (random_below(&random, 4))
            g_string_append_printf(text, "- {at: %uus, plug: '%s%u:%u'}\n",
                                   at_us + random_below(&random, 500000), tier, node, port);
    }
    return g_string_free(text, FALSE);
}

/* What the cables that are left join to h0, with the LIDs that the ports have. `copies` gets each
 * node's index in it, or TOPO_NONE. */
static Topology *surviving_fabric(const Run *run, uint32_t *copies)
{
    const Topology *whole = run->scenario->topology;
    Topology *left = topology_new();
    g_autofree uint32_t *found = g_new(uint32_t, whole->node_count);
    memset(copies, 0xFF, whole->node_count * sizeof *copies);
    found[0] = run->scenario->sm.seats[0].port.node;
    copies[found[0]] = 0;
    for (uint32_t next = 0, count = 1; next < count; next++) {
        const TopoNode *node = &whole->nodes[found[next]];
        topology_add_node(left, node->kind, node->port_count, node->guid, node->description);
        for (unsigned number = 0; number <= node->port_count; number++) {
            const PortCold *cold = node_port(node_at(run, found[next]), number)->cold;
            left->nodes[next].ports[number].guid = node->ports[number].guid;
            left->nodes[next].ports[number].lid = cold->lid;
            PortRef peer = node->ports[number].peer;
            if (!cold->training.plugged)
                continue;
            if (copies[peer.node] == TOPO_NONE)
                found[copies[peer.node] = count++] = peer.node;
            else if (copies[peer.node] < next)
                topology_connect(left, (PortRef){next, number},
                                 (PortRef){copies[peer.node], peer.port});
        }
    }
    return left;
}

static void assert_routed_afresh(const Run *run, Topology *left, const uint32_t *copies)
{
    g_autoptr(Routes) routes = routes_serve(&run->scenario->sm.routing, left, NULL);
    for (uint32_t id = 0; id < run->scenario->topology->node_count; id++) {
        if (copies[id] == TOPO_NONE || !routes->tables[copies[id]])
            continue;
        ck_assert_uint_eq(node_at(run, id)->lft_size, routes->top_lid + 1);
        ck_assert_mem_eq(node_at(run, id)->lft, routes->tables[copies[id]], routes->top_lid + 1);
    }
}

TEST_ROWS(flows_outlive_random_cuts_and_the_tables_end_as_if_routed_afresh, 24)
{
    g_autofree char *text = random_trouble(_i);
    g_auto(Run) run = run_scenario("%s", text);
    g_autofree uint32_t *copies = g_new(uint32_t, run.scenario->topology->node_count);
    g_autoptr(Topology) left = surviving_fabric(&run, copies);
    assert_routed_afresh(&run, left, copies);
    const Job *job = run.simulation->workload->jobs;
    for (unsigned i = 0; i < job->flow_count; i++) {
        const Flow *flow = &job->flows[i];
        if (copies[flow->from.node] == TOPO_NONE || copies[flow->to.node] == TOPO_NONE)
            continue;
        assert_that(&run, "flows.a.per_flow[%u].status == 'done'", i);
        assert_that(&run, "flows.a.per_flow[%u].bytes == 256KiB", i);
    }
    for (unsigned shards = 2; shards <= 7; shards += 5) {
        g_auto(Run) sharded = run_prepare(text, shards);
        run_to_end(&sharded, &(Observers){0});
        ck_assert(json_equal(run.results, sharded.results));
    }
}
