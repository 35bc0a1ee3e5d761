#include "models/link/credits.h"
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
} long_links[] = {
    {"32KiB", 7}, {"64KiB", 15}, {"128KiB", 31}, {"512KiB, extended_credits: true", 126}};

TEST_ROWS(a_long_link_carries_one_buffer_in_each_round_trip, G_N_ELEMENTS(long_links))
{
    g_auto(Run) run = run_scenario("topology: pair\n"
                                   "links: {length: 10km, buffer: %s}\n"
                                   "traffic: {name: a, from: h0, to: h1, size: 1MiB, count: 64}",
                                   long_links[_i].buffer);
    assert_that(&run, "flows.a.gbps ~= %u * 32768 / 100350 within 0.5%%", long_links[_i].packets);
    assert_that(&run, "totals.dropped == 0");
}
