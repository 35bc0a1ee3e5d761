#include "models/link/guard.h"
#include "tests/support/run.h"

static const char tenants[] = "topology: leaf-spine:leaves=2,spines=2,hosts=3\n"
                              "partitions:\n"
                              "- {name: a, pkey: 0x10, full: h1, limited: [h2, h4]}\n"
                              "- {name: b, full: [h2, h4]}\n";

TEST(a_flow_takes_a_partition_in_which_its_ends_can_talk)
{
    g_auto(Run) run = run_scenario("%straffic:\n"
                                   "- {from: h5, to: h0}\n"
                                   "- {from: h4, to: h1}\n"
                                   "- {from: h2, to: h4, ask_sa: true}\n"
                                   "- {from: h3, to: h5, timeout: 4}\n"
                                   "- {from: h3, to: h5, ask_sa: true}",
                                   tenants);
    static const uint16_t keys[] = {0x7FFF, 0x0010, 0x8001};
    for (unsigned i = 0; i < G_N_ELEMENTS(keys); i++) {
        ck_assert_uint_eq(run.simulation->workload->jobs[i].flows->connections->near.qp.pkey,
                          keys[i]);
        assert_that(&run, "flows.flow%u.bytes == 64KiB", i);
    }
    assert_that(&run, "flows.flow3.error == 'IBV_WC_RETRY_EXC_ERR'");
    assert_that(&run, "ports['h5:1'].counters.PkeyViolations == 8 * 16");
    assert_that(&run, "flows.flow4.error == 'no path from h3:1 to h5:1'");
    assert_contains((char *)run.warnings->pdata[0],
                    "both ends are limited members of partition 0x7fff");
}

static const char *const enforcements[] = {"both", "out", "in", "off"};

TEST_ROWS(a_packet_for_an_outsider_stops_at_the_first_port_that_checks, G_N_ELEMENTS(enforcements))
{
    g_auto(Run) run =
        run_scenario("%ssm: {enforcement: %s}\n"
                     "traffic: {from: h1, to: h5, partition: a, transport: ud, count: 7}",
                     tenants, enforcements[_i]);
    assert_that(&run, "ports['leaf1:3'].counters.PortXmitConstraintErrors == %d", _i < 2 ? 7 : 0);
    assert_that(&run, "ports['h5:1'].counters.PkeyViolations == %d", _i < 2 ? 0 : 7);
    assert_that(&run, "flows.flow0.messages == 0");
}

/* When its first packet leaves, the second is made already, so the third is the first to lie. */
static void claim_full_membership(Tap *tap G_GNUC_UNUSED, const Shard *shard G_GNUC_UNUSED,
                                  const Port *port G_GNUC_UNUSED, SimTime time G_GNUC_UNUSED,
                                  const Packet *packet)
{
    if (!(packet->flags & PACKET_MAD))
        ((QueuePair *)packet->sender)->pkey |= PKEY_FULL_MEMBER;
}

TEST(a_switch_stops_a_limited_member_that_claims_to_be_full)
{
    g_autofree char *text = g_strconcat(
        tenants, "traffic: {from: h2, to: h4, partition: a, transport: ud, count: 5}", NULL);
    g_auto(Run) run = run_prepare(text, 1);
    Tap liar = {.packet = claim_full_membership};
    port_add_tap(fabric_port(run.simulation->fabric, run.simulation->workload->jobs->flows->from),
                 &liar);
    run_to_end(&run, &(Observers){0});
    assert_that(&run, "ports['h4:1'].counters.PkeyViolations == 2");
    assert_that(&run, "ports['leaf0:3'].counters.PortRcvConstraintErrors == 3");
}

TEST(each_adapter_costs_two_mads_and_lifetimes_none)
{
    g_auto(Run) plain = run_scenario("topology: leaf-spine:leaves=2,spines=2,hosts=3");
    g_auto(Run) timed = run_scenario("topology: leaf-spine:leaves=2,spines=2,hosts=3\n"
                                     "sm: {hoq_lifetime: 1ms}");
    g_auto(Run) parted = run_scenario("%s", tenants);
    assert_that(&timed, "sm.mads == %g", run_number(&plain, "sm.mads"));
    assert_that(&parted, "sm.mads == %g + 2 * 6", run_number(&plain, "sm.mads"));
}

TEST(a_port_that_comes_up_later_gets_its_keys_and_its_guard)
{
    g_auto(Run) run = run_scenario("%soverrides: {ports: ['h4:1', 'h5:1'], plugged: false}\n"
                                   "events: {at: 1ms, plug: [h4, h5]}\n"
                                   "traffic:\n"
                                   "- {from: h4, to: h1, partition: a, start: 1s}\n"
                                   "- {from: h1, to: h5, partition: a, transport: ud, start: 1s}",
                                   tenants);
    assert_that(&run, "flows.flow0.bytes == 64KiB");
    assert_that(&run, "ports['leaf1:3'].counters.PortXmitConstraintErrors == 1");
}

TEST(full_membership_of_the_default_partition_moves_with_the_master)
{
    g_auto(Run) run = run_scenario("%smanagers: [{node: h0, priority: 1}, {node: h3}]\n"
                                   "sm: {poll_interval: 1ms}\n"
                                   "events: {at: 0s, stop_sm: h0}\n"
                                   "traffic:\n"
                                   "- {from: h5, to: h3, transport: ud, start: 3s}\n"
                                   "- {from: h5, to: h0, transport: ud, start: 3s}",
                                   tenants);
    assert_that(&run, "flows.flow0.messages == 1");
    assert_that(&run, "ports['h0:1'].counters.PkeyViolations == 1");
}

TEST(keys_past_the_first_block_are_written_too)
{
    g_autoptr(GString) text = g_string_new("topology: star:hosts=3\npartitions:\n");
    for (unsigned pkey = 1; pkey < PKEY_TABLE_SIZE; pkey++)
        g_string_append_printf(text, "- {pkey: %u, full: [h1, h2]}\n", pkey);
    g_auto(Run) run = run_scenario("%straffic: {from: h1, to: h2, partition: 127}", text->str);
    assert_that(&run, "flows.flow0.bytes == 64KiB");
}

static const char *const switches[] = {"inputs: voq", "inputs: fifo", "service: round-robin"};

/* Under round-robin service this traffic does not deadlock. */
TEST_ROWS(lifetimes_break_the_deadlock_of_a_ring_and_count_the_drops, 2)
{
    g_auto(Run) run = run_scenario("topology: ring:switches=5\n"
                                   "switches: {%s}\n"
                                   "sm: {hoq_lifetime: 100us}\n"
                                   "traffic: {pattern: shift, by: 2, size: 1MiB}",
                                   switches[_i]);
    assert_that(&run, "deadlock == null");
    assert_that(&run, "flows.flow0.bytes == 5MiB");
    double discards = 0;
    for (int i = 0; i < 5; i++)
        discards += run_number(&run, "ports['sw%d:2'].counters.PortXmitDiscards", i);
    ck_assert(discards > 0);
    assert_that(&run, "totals.dropped == %g", discards);
    ck_assert(run.simulation->drained);
}

/* Nothing serves VL3 at the switch. 100 us is rounded up to 131.072, and the first packet is there
 * within 1 us. The tenth drop comes after ten lifetimes, unless the seventh stalls the VL. */
TEST_ROWS(each_packet_at_the_head_has_one_lifetime_until_the_vl_stalls, 2 * G_N_ELEMENTS(switches))
{
    static const char scenario[] = "topology: star:hosts=2\n"
                                   "switches: {%s}\n"
                                   "overrides: {ports: 'sw0:2', vlarb_low: '0:64'}\n"
                                   "sm: {leaf_hoq_lifetime: 100us, vl_stall_count: %d}\n"
                                   "traffic: {from: h0, to: h1, transport: ud, sl: 3, count: 10}\n"
                                   "until: %dns";
    int lifetimes = _i % 2 ? 7 : 10;
    g_auto(Run) before =
        run_scenario(scenario, switches[_i / 2], _i % 2 ? 7 : 0, lifetimes * 131072);
    g_auto(Run) after =
        run_scenario(scenario, switches[_i / 2], _i % 2 ? 7 : 0, lifetimes * 131072 + 1000);
    assert_that(&before, "ports['sw0:2'].counters.PortXmitDiscards == %d", lifetimes - 1);
    assert_that(&after, "ports['sw0:2'].counters.PortXmitDiscards == 10");
}
