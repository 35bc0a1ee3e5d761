#include "models/link/arbiter.h"
#include "sim/random.h"
#include "tests/support/run.h"

/* `grants` lists the VLs that send, one digit a packet, while all of `ready` stay ready. */
static const struct {
    ArbitrationEntry low[4], high[4];
    unsigned high_limit, ready, blocks;
    const char *grants;
} turns[] = {
    /* Weights count blocks. */
    {{{0, 6}, {1, 2}}, .ready = 0x3, .blocks = 2, .grants = "000100010001"},
    /* The last packet overshoots, and the next turn starts with its full weight all the same. */
    {{{0, 66}, {1, 1}}, .ready = 0x3, .blocks = 65, .grants = "001001001001"},
    /* A VL may have several entries. */
    {{{0, 1}, {1, 1}, {0, 2}, {2, 1}}, .ready = 0x7, .blocks = 1, .grants = "010020100201"},
    /* Entries without weight, or without a packet, are skipped. */
    {{{0, 0}, {1, 1}, {2, 9}, {3, 2}}, .ready = 0xA, .blocks = 1, .grants = "133133133"},
    /* A high limit of 0 is one packet, and the low table's chance is one packet. */
    {{{0, 255}}, {{1, 255}}, 0, 0x3, 1, "10101010"},
    /* A limit of 2 is 8 KiB: four packets of 2 KiB. */
    {{{0, 255}}, {{1, 255}}, 2, 0x3, 32, "111101111011110"},
    /* Each table keeps its own place and weight. */
    {{{0, 2}, {1, 1}}, {{2, 1}, {3, 2}}, 0, 0xF, 1, "203031203031"},
    /* Either table may use a link that the other leaves idle. */
    {{{0, 1}}, {{1, 1}}, 0, 0x2, 65, "1111"},
    {{{0, 1}}, {{1, 1}}, 255, 0x1, 65, "0000"},
};

static unsigned grant(Arbiter *arbiter, const ArbitrationTables *tables, unsigned ready,
                      unsigned blocks)
{
    Grant granted = arbiter_pick(arbiter, tables, ready);
    arbiter_charge(arbiter, granted, blocks);
    return granted.vl;
}

TEST_ROWS(turns_follow_the_tables, G_N_ELEMENTS(turns))
{
    ArbitrationTables tables = {.high_limit = turns[_i].high_limit};
    memcpy(tables.entries[TABLE_LOW], turns[_i].low, sizeof turns[_i].low);
    memcpy(tables.entries[TABLE_HIGH], turns[_i].high, sizeof turns[_i].high);
    Arbiter arbiter;
    arbiter_reset(&arbiter, &tables);
    g_autofree char *grants = g_strdup(turns[_i].grants);
    for (char *at = grants; *at; at++)
        *at = '0' + grant(&arbiter, &tables, turns[_i].ready, turns[_i].blocks);
    ck_assert_str_eq(grants, turns[_i].grants);
}

TEST_ROWS(only_a_high_limit_of_255_starves_the_low_table, 2)
{
    ArbitrationTables tables = {.high_limit = 254 + _i,
                                .entries = {[TABLE_LOW] = {{0, 1}}, [TABLE_HIGH] = {{1, 1}}}};
    Arbiter arbiter;
    arbiter_reset(&arbiter, &tables);
    unsigned low_grants = 0;
    for (int i = 0; i < 255 * 10; i++)
        low_grants += grant(&arbiter, &tables, 0x3, 64) == 0;
    ck_assert_uint_eq(low_grants, _i ? 0 : 10);
}

TEST_ROWS(the_shortcut_grants_what_the_search_would, 20)
{
    Random random = {_i};
    ArbitrationTables tables = {.high_limit = random_below(&random, 3)};
    for (TablePriority table = 0; table < (_i % 4 ? 1 : TABLE_COUNT); table++)
        for (unsigned i = 2 + random_below(&random, 5); i-- > 0;)
            tables.entries[table][i] = (ArbitrationEntry){
                random_below(&random, 5), i == 1 ? 64 : 50 * random_below(&random, 4)};
    Arbiter quick, thorough;
    arbiter_reset(&quick, &tables);
    arbiter_reset(&thorough, &tables);
    unsigned ready = 0;
    for (int i = 0; i < 5000; i++) {
        if (random_below(&random, 5) == 0)
            ready = 0;
        while (!ready)
            ready = random_next(&random) & arbiter_served(&quick);
        unsigned blocks = 1 + random_below(&random, 66);
        Grant searched = arbiter_search(&thorough, &tables, ready);
        arbiter_charge(&thorough, searched, blocks);
        if (grant(&quick, &tables, ready, blocks) != searched.vl)
            ck_abort_msg("grant %d differs", i);
    }
}

typedef struct {
    Tap tap;
    GString *vls;
} Order;

static void note_vl(Tap *tap, const Shard *shard G_GNUC_UNUSED, const Port *port G_GNUC_UNUSED,
                    SimTime time G_GNUC_UNUSED, const Packet *packet)
{
    if (packet->vl != MANAGEMENT_VL)
        g_string_append_c(((Order *)tap)->vls, (char)('0' + packet->vl));
}

/* A datagram takes 65 blocks. The first finds the slow output idle, and the rest queue behind it.
 */
TEST(a_packet_that_skips_the_queue_uses_up_weight_too)
{
    g_auto(Run) run =
        run_prepare("topology: star:hosts=3\nqos: {vlarb_low: '0:130,1:65'}\n"
                    "overrides: {ports: h2, speed: SDR}\ntraffic:\n"
                    "- {from: h0, to: h2, transport: ud, count: 4}\n"
                    "- {from: h1, to: h2, transport: ud, count: 3, sl: 1, start: 1us}",
                    1);
    g_autoptr(GString) vls = g_string_new(NULL);
    Order order = {{.packet = note_vl}, vls};
    port_add_tap(fabric_port(run.simulation->fabric, (PortRef){3, 3}), &order.tap);
    run_to_end(&run, &(Observers){0});
    ck_assert_str_eq(vls->str, "0010011");
}
