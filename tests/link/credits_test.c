#include "models/link/credits.h"
#include "models/link/receive.h"
#include "sim/random.h"
#include "tests/support/run.h"

TEST(a_packet_takes_whole_blocks)
{
    ck_assert_uint_eq(credit_blocks(30), 1);
    ck_assert_uint_eq(credit_blocks(64), 1);
    ck_assert_uint_eq(credit_blocks(66), 2);
    ck_assert_uint_eq(credit_blocks(4122), 65);
}

static const struct {
    uint32_t modulus, capacity;
} buffers[] = {{1 << 12, 66}, {1 << 12, 2048}, {1 << 24, 1 << 23}};

TEST_ROWS(the_sender_knows_the_free_space_however_often_the_counters_wrap, G_N_ELEMENTS(buffers))
{
    uint32_t capacity = buffers[_i].capacity, held = 0;
    Credits sender = {.mask = buffers[_i].modulus - 1};
    Credits receiver = {.mask = sender.mask, .free_blocks = capacity, .capacity = capacity};
    Random random = {_i};
    for (uint64_t total = 0; total < 300 * (uint64_t)buffers[_i].modulus;) {
        sender.fccl = credits_limit(&receiver);
        uint32_t sent = random_below(&random, capacity - held + 1);
        credits_spend(&sender, sent);
        credits_fill(&receiver, sent);
        held += sent;
        total += sent;
        if (credits_available(&sender) != capacity - held)
            ck_abort_msg("wrong after %" G_GUINT64_FORMAT " blocks", total);
        uint32_t drained = random_below(&random, held + 1);
        credits_drain(&receiver, drained);
        held -= drained;
    }
}

/* A packet takes 65 blocks. Its credits are back after 2 x 50.01 us of fibre and PHY, and 0.33 us
 * on the wire: each 100.35 us moves one buffer of 32,768-bit payloads. */
static const struct {
    const char *buffer;
    unsigned packets;
} long_links[] = {{"8320", 2},
                  {"32KiB", 7},
                  {"64KiB", 15},
                  {"128KiB", 31},
                  {"512KiB, extended_credits: true", 126}};

TEST_ROWS(a_long_link_carries_one_buffer_in_each_round_trip, G_N_ELEMENTS(long_links))
{
    g_auto(Run) run = run_scenario("topology: pair\n"
                                   "links: {length: 10km, buffer: %s}\n"
                                   "traffic: {name: a, from: h0, to: h1, size: 1MiB, count: 64}",
                                   long_links[_i].buffer);
    assert_that(&run, "flows.a.gbps ~= %u * 32768 / 100350 within 0.5%%", long_links[_i].packets);
    assert_that(&run, "totals.dropped == 0");
}

/* The counters then have 12 bits, and half of their range is 31 packets. */
TEST(extended_credits_at_one_end_alone_cover_no_more_than_standard_ones)
{
    g_auto(Run) run =
        run_scenario("topology: pair\nlinks: {length: 10km}\n"
                     "overrides:\n- {ports: h0, buffer: 64KiB, extended_credits: false}\n"
                     "- {ports: h1, buffer: 512KiB, extended_credits: true}\n"
                     "traffic: {name: a, from: h0, to: h1, size: 1MiB, count: 64}");
    assert_that(&run, "flows.a.gbps ~= 31 * 32768 / 100350 within 0.5%%");
}

/* No entry serves VL0 at the switch's output, so ten packets stay in its buffer of 1,024 blocks. */
TEST(a_link_that_comes_up_again_offers_no_space_that_old_packets_hold)
{
    g_auto(Run) run = run_scenario("topology: star:hosts=2\nsm: {node: sw0}\nuntil: 200ms\n"
                                   "overrides: {ports: 'sw0:2', vlarb_low: '1:64'}\n"
                                   "traffic: {from: h0, to: h1, transport: ud, count: 10}\n"
                                   "events: [{at: 1ms, unplug: h0}, {at: 2ms, plug: h0}]");
    assert_that(&run, "ports['h0:1'].counters.LinkDownedCounter == 1");
    const Port *sender = fabric_port(run.simulation->fabric, (PortRef){0, 1});
    ck_assert_uint_eq(credits_available(&sender->lanes[0].credits), 1024 - 10 * 65);
}

TEST(vl15_holds_eight_packets_and_drops_and_counts_the_next)
{
    g_auto(Run) run = run_scenario("topology: pair");
    Node *node = &run.simulation->fabric->network->nodes[0];
    Port *port = node_port(node, 1);
    for (unsigned held = 0; held <= 8; held++)
        ck_assert_int_eq(port_receive(node->shard, port, node_new_smp(node)), held < 8);
    ck_assert_uint_eq(port->cold->errors[VL15_DROPPED], 1);
    port_release(node->shard, port, MANAGEMENT_VL, 0);
    ck_assert(port_receive(node->shard, port, node_new_smp(node)));
}
