/* Reads, atomics, UC, receives, regions and keys, against arithmetic and the rules of verbs. */
#include "tests/support/run.h"

#define FLOW(keys) "topology: pair\ntraffic: {name: a, from: h0, to: h1, " keys "}\n"

TEST(rnr_timer_codes_follow_the_table)
{
    static const double milliseconds[32] = {
        655.36, 0.01,  0.02,  0.03,  0.04,  0.06,   0.08,   0.12,   0.16,   0.24,  0.32,
        0.48,   0.64,  0.96,  1.28,  1.92,  2.56,   3.84,   5.12,   7.68,   10.24, 15.36,
        20.48,  30.72, 40.96, 61.44, 81.92, 122.88, 163.84, 245.76, 327.68, 491.52};
    for (unsigned code = 0; code < 32; code++)
        ck_assert_double_eq_tol(sim_to_ns(rnr_wait_of_code(code)), milliseconds[code] * 1e6, 1e-3);
}

/* The request takes 3.84 ns, the answer 330.56, and each crosses 18.8 ns of cable. */
TEST(a_read_takes_a_request_and_its_answer)
{
    g_auto(Run) run = run_scenario(FLOW("op: read, size: 4096"));
    assert_that(&run, "flows.a.latency_ns.max ~= 3.84 + 330.56 + 2 * 18.8 within 1");
    assert_that(&run, "ports['h0:1'].counters.PortXmitPkts == 1");
    assert_that(&run, "ports['h1:1'].counters.PortXmitPkts == 1");
    assert_that(&run, "flows.a.bytes == 4096");
}

static const unsigned read_limits[] = {1, 4, 16};

/* Over 1 km a round takes 10,020 ns of cable, a request and one answer. */
TEST_ROWS(outstanding_reads_bound_the_rate, G_N_ELEMENTS(read_limits))
{
    g_auto(Run) run = run_scenario(
        FLOW("op: read, size: 2048, count: 3200, max_reads: %u") "links: {length: 1km}",
        read_limits[_i]);
    assert_that(&run, "flows.a.gbps ~= %u * 16384 / (10020 + 3.84 + 166.7) within 0.5%%",
                read_limits[_i]);
}

static const struct {
    const char *keys, *error, *receive_error;
} failures[] = {
    {"size: 4097, region_size: 4096", "REM_ACCESS_ERR", NULL},
    {"size: 4096, region_size: 4096, offset: 1", "REM_ACCESS_ERR", NULL},
    {"op: read, size: 4097, region_size: 4096", "REM_ACCESS_ERR", NULL},
    {"op: fetch-add, region_size: 8, offset: 8", "REM_ACCESS_ERR", NULL},
    {"rkey: 1", "REM_ACCESS_ERR", NULL},
    {"op: read, rkey: 1", "REM_ACCESS_ERR", NULL},
    {"region_access: [read, atomic]", "REM_ACCESS_ERR", NULL},
    {"op: read, region_access: write", "REM_ACCESS_ERR", NULL},
    {"op: cmp-swap, region_access: [read, write]", "REM_ACCESS_ERR", NULL},
    {"op: fetch-add, offset: 4", "REM_INV_REQ_ERR", NULL},
    {"op: send, size: 10000, receive_size: 9999", "REM_INV_REQ_ERR", "LOC_LEN_ERR"},
    {"op: send, receives: 0, rnr_retry: 6", "RNR_RETRY_EXC_ERR", NULL},
    {"immediate: true, receives: 0, rnr_retry: 0", "RNR_RETRY_EXC_ERR", NULL},
};

TEST_ROWS(a_refused_request_fails_with_its_status_and_flushes_the_rest, G_N_ELEMENTS(failures))
{
    g_auto(Run) run = run_scenario(FLOW("count: 5, %s"), failures[_i].keys);
    assert_that(&run, "flows.a.error == 'IBV_WC_%s'", failures[_i].error);
    if (failures[_i].receive_error)
        assert_that(&run, "flows.a.receive_error == 'IBV_WC_%s'", failures[_i].receive_error);
    else
        assert_that(&run, "flows.a.receive_error == null");
    assert_that(&run, "flows.a.messages == 0");
    assert_that(&run, "flows.a.flushed == 4");
    assert_that(&run, "flows.a.qp_state == 'ERR'");
    assert_that(&run, "end.at_ns < 10ms");
}

static const char *const just_allowed[] = {
    "size: 4096, region_size: 4096",
    "size: 0, rkey: 1",
    "op: read, size: 0, region_size: 0",
    "op: read, size: 4000, offset: 96, region_size: 4096, region_access: read",
    "op: fetch-add, offset: 8, region_size: 16, region_access: atomic",
    "op: send, size: 10000, receive_size: 10000",
    "op: send, receives: 1, rnr_retry: 0",
    "op: read, max_reads: 2, responder_reads: 2",
};

TEST_ROWS(a_request_at_the_limit_is_served, G_N_ELEMENTS(just_allowed))
{
    g_auto(Run) run = run_scenario(FLOW("count: 5, %s"), just_allowed[_i]);
    assert_that(&run, "flows.a.status == 'done'");
    assert_that(&run, "flows.a.messages == 5");
    assert_that(&run, "flows.a.qp_state == 'RTS'");
}

TEST(one_read_too_many_is_an_invalid_request)
{
    g_auto(Run) run = run_scenario(FLOW("op: read, count: 5, max_reads: 3, responder_reads: 2"));
    assert_that(&run, "flows.a.error == 'IBV_WC_REM_INV_REQ_ERR'");
    assert_that(&run, "flows.a.messages == 2");
}

TEST_ROWS(rnr_retry_counts_the_tries_after_the_first, 7)
{
    g_auto(Run) run = run_scenario(FLOW("op: send, size: 8, receives: 0, rnr_retry: %d"), _i);
    assert_that(&run, "flows.a.rnr_naks == %d", _i + 1);
    assert_that(&run, "end.at_ns ~= %d * 640000 within 1000", _i);
}

TEST(a_write_with_immediate_data_waits_only_at_its_last_packet)
{
    g_auto(Run) run = run_scenario(FLOW("immediate: true, receives_after: 100us, verify: true"));
    assert_that(&run, "flows.a.retransmits == 1");
    assert_that(&run, "flows.a.bytes == 64KiB");
    assert_that(&run, "flows.a.corrupt == 0");
}

static const char *const unreliable[] = {"transport: ud", "transport: uc, op: send, size: 10000"};

TEST_ROWS(without_acks_a_message_that_finds_no_receive_is_lost, G_N_ELEMENTS(unreliable))
{
    g_auto(Run) run = run_scenario(FLOW("%s, count: 10, receives: 4, repost: 1s"), unreliable[_i]);
    assert_that(&run, "flows.a.status == 'done'");
    assert_that(&run, "flows.a.messages == 4");
    assert_that(&run, "totals.dropped == flows.a.packets * 0.6");
}

TEST(a_datagram_with_another_qkey_is_dropped_and_counted)
{
    g_auto(Run) run = run_scenario(FLOW("transport: ud, count: 3, qkey: 0x1234"));
    assert_that(&run, "flows.a.messages == 0");
    assert_that(&run, "ports['h1:1'].counters.QkeyViolations == 3");
}

/* A packet of 4,122 bytes survives 1e-6 with odds of 0.9676, and all 16 of a message with 0.590. */
TEST(uc_loses_a_whole_message_with_any_of_its_packets)
{
    g_auto(Run) run =
        run_scenario(FLOW("transport: uc, count: 1000, verify: true") "links: {ber: 1e-6}");
    assert_that(&run, "flows.a.messages ~= 590 within 50");
    assert_that(&run, "flows.a.bytes == flows.a.messages * 64KiB");
    assert_that(&run, "flows.a.corrupt + flows.a.retransmits + flows.a.acks == 0");
}

static void swap_fifth_payload(Tap *tap G_GNUC_UNUSED, const Shard *shard G_GNUC_UNUSED,
                               const Port *port G_GNUC_UNUSED, SimTime time G_GNUC_UNUSED,
                               const Packet *packet)
{
    if (packet->flags & PACKET_CONTENT && packet->psn == 4)
        packet->annex->mad[5] ^= 0x10; /* it now holds the bytes of another offset */
}

static const char *const verified[] = {"op: write", "op: send", "op: read", "transport: uc",
                                       "transport: ud, count: 8"};

TEST_ROWS(verification_finds_a_payload_that_is_not_the_one_sent, G_N_ELEMENTS(verified))
{
    g_autofree char *text = g_strdup_printf(FLOW("verify: true, %s"), verified[_i]);
    g_auto(Run) run = run_prepare(text, 1);
    Tap tap = {swap_fifth_payload, NULL};
    for (uint32_t node = 0; node < 2; node++)
        port_add_tap(fabric_port(run.simulation->fabric, (PortRef){node, 1}), &tap);
    run_to_end(&run, &(Observers){0});
    assert_that(&run, "flows.a.corrupt == 1");
}

/* The tables move from the long way round to the short cut while datagrams are on the former. */
TEST_ROWS(messages_that_a_reroute_puts_out_of_order_are_not_corrupt, 2)
{
    g_auto(Run) run = run_scenario(
        "topology: |\n  graph { node [type=switch]; a:2 -- b [length=\"5km\"]; b -- c; a:3 -- c\n"
        "    node [type=hca]; h0 -- a:1; h1 -- c }\n"
        "sm: {transport: instant}\noverrides: {ports: 'a:3', plugged: false}\n"
        "events: {at: 0s, plug: 'a:3'}\n"
        "traffic: {name: a, from: h0, to: h1, transport: %s, size: 64, verify: true,\n"
        "          rate: 500Mb/s, start: 99.9ms, count: 300}",
        _i ? "uc" : "ud");
    assert_that(&run, "flows.a.messages == 300");
    assert_that(&run, "flows.a.latency_ns.max - flows.a.latency_ns.min > 20us");
    assert_that(&run, "flows.a.corrupt == 0");
}

TEST(a_connection_takes_a_round_trip_before_its_first_message)
{
    g_auto(Run) run = run_scenario(FLOW("size: 0, cm: true") "links: {length: 1km}");
    assert_that(&run, "flows.a.latency_ns.max ~= 3 * 5010 + 2 * 23.7 + 3.84 within 2");
}

TEST(a_connection_that_nobody_answers_fails)
{
    g_auto(Run) run = run_scenario("topology: star:hosts=2\nevents: {at: 0s, unplug: 'h1:1'}\n"
                                   "traffic: {name: a, from: h0, to: h1, cm: true, retries: 2}");
    assert_that(&run, "flows.a.error == \"h1:1 did not answer h0:1's request for a connection\"");
    assert_that(&run, "end.at_ns ~= 3 * 67.11ms within 0.1%%");
}

static const struct {
    const char *keys, *cause;
} refusals[] = {
    {"transport: ud, op: read", "UD cannot read"},
    {"transport: uc, op: read", "UC cannot read"},
    {"transport: uc, op: fetch-add", "UC cannot fetch-add"},
    {"transport: ud, size: 4097", "cannot pass the MTU"},
    {"transport: uc, timeout: 3", "UC has no use for 'timeout'"},
    {"transport: ud, cm: true", "UD has no connection"},
    {"qkey: 7", "only UD"},
    {"op: cmp-swap, size: 4", "8 bytes"},
    {"op: read, immediate: true", "cannot carry immediate"},
    {"op: read, pattern: ping-pong", "a round trip already"},
    {"max_reads: 4", "a write has no use for 'max_reads'"},
    {"receives: 4", "uses no receive"},
    {"op: send, rkey: 4", "a send has no use for 'rkey'"},
    {"op: send, receives: 0", "tries for ever"},
    {"region_access: wrote", "write"},
    {"migrate: true", "h0 has no second cabled port"},
    {"retries: 8", "7"},
    {"rnr_retry: 8", "7"},
};

TEST_ROWS(what_a_transport_does_not_allow_is_bad_input, G_N_ELEMENTS(refusals))
{
    g_autofree char *text = g_strdup_printf(FLOW("%s"), refusals[_i].keys);
    g_autofree char *path = scratch_file("bad.yaml", text);
    g_auto(Process) run = IBFAB("run", path);
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, "bad.yaml:2: ");
    assert_contains(run.err, refusals[_i].cause);
}
