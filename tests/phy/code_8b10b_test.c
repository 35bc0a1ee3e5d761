#include "models/phy/code_8b10b.h"
#include "tests/support/test.h"

static const uint8_t control_bytes[] = {0x1C, 0x3C, 0x5C, 0x7C, 0x9C, 0xBC,
                                        0xDC, 0xF7, 0xFB, 0xFC, 0xFD, 0xFE};

enum { SYMBOL_COUNT = 256 + G_N_ELEMENTS(control_bytes) };

static Symbol nth_symbol(unsigned n)
{
    return n < 256 ? n : SYMBOL_CONTROL | control_bytes[n - 256];
}

static void append_code(GString *text, Symbol symbol, bool *positive)
{
    unsigned code = symbol_encode(symbol, positive);
    for (int bit = SYMBOL_BITS - 1; bit >= 0; bit--)
        g_string_append_c(text, '0' + (code >> bit & 1));
}

/* A line for each symbol: its name, then its code and the disparity after it, from negative and
 * from positive disparity. */
static GString *code_table(void)
{
    GString *table = g_string_new(NULL);
    for (unsigned n = 0; n < SYMBOL_COUNT; n++) {
        Symbol symbol = nth_symbol(n);
        g_string_append_printf(table, "%c%u.%u", n < 256 ? 'D' : 'K', symbol & 31, symbol >> 5 & 7);
        for (int start = 0; start < 2; start++) {
            bool positive = start;
            append_code(g_string_append_c(table, ' '), symbol, &positive);
            g_string_append_c(table, positive ? '+' : '-');
        }
        g_string_append_c(table, '\n');
    }
    return table;
}

TEST(the_codes_are_those_of_the_published_table)
{
    static const char *const published[] = {
        "D0.0 1001110100- 0110001011+",  "D3.0 1100011011+ 1100010100-",
        "D7.3 1110001100- 0001110011+",  "D5.2 1010010101- 1010010101+",
        "D10.2 0101010101- 0101010101+", "D11.7 1101001110+ 1101001000-",
        "D17.7 1000110111+ 1000110001-", "D31.7 1010110001- 0101001110+",
        "K28.0 0011110100- 1100001011+", "K28.2 0011110101+ 1100001010-",
        "K28.5 0011111010+ 1100000101-", "K23.7 1110101000- 0001010111+",
        "K27.7 1101101000- 0010010111+", "K29.7 1011101000- 0100010111+",
        "K30.7 0111101000- 1000010111+",
    };
    g_autoptr(GString) table = code_table();
    for (size_t i = 0; i < G_N_ELEMENTS(published); i++)
        ck_assert_msg(strstr(table->str, published[i]), "no row %s", published[i]);
    /* All 536 codes: the digest of the table in github.com/olagrottvik/encdec8b10b, so laid out. */
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, table->str, -1);
    ck_assert_str_eq(digest, "76a001e35d2698548621fb797d5cf6e4c8c7a6b0c8edfbc1b82fef8cd8571798");
}

/* K28.7 is left out: it can form a comma with the next symbol, and InfiniBand does not send it. */
TEST(no_pair_of_symbols_has_a_run_of_six_or_a_comma_out_of_place)
{
    g_autoptr(GString) bits = g_string_new(NULL);
    unsigned faults = 0;
    for (unsigned n = 0; n < 2 * SYMBOL_COUNT * SYMBOL_COUNT; n++) {
        Symbol first = nth_symbol(n / 2 / SYMBOL_COUNT), second = nth_symbol(n / 2 % SYMBOL_COUNT);
        bool positive = n % 2;
        append_code(g_string_truncate(bits, 0), first, &positive);
        append_code(bits, second, &positive);
        faults += strstr(bits->str, "000000") || strstr(bits->str, "111111");
        for (const char *at = bits->str + 1; first != 0x1FC && at < bits->str + SYMBOL_BITS; at++)
            faults += g_str_has_prefix(at, "0011111") || g_str_has_prefix(at, "1100000");
    }
    ck_assert_uint_eq(faults, 0);
}

TEST(a_random_stream_stays_balanced_and_decodes)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    bool sender = false, receiver = false;
    int excess = -1;
    for (int i = 0; i < 5000; i++) {
        Symbol sent = nth_symbol(g_rand_int_range(random, 0, SYMBOL_COUNT)), received;
        unsigned code = symbol_encode(sent, &sender);
        excess += 2 * __builtin_popcount(code) - SYMBOL_BITS;
        ck_assert(symbol_decode(code, &receiver, &received) == SYMBOL_GOOD && received == sent &&
                  excess == (sender ? 1 : -1));
    }
}

TEST(only_the_268_symbols_decode_at_each_disparity)
{
    unsigned good[2] = {0}, no_code = 0;
    for (unsigned code = 0; code < 1024; code++)
        for (int positive = 0; positive < 2; positive++) {
            SymbolCheck check = symbol_decode(code, &(bool){positive}, &(Symbol){0});
            good[positive] += check == SYMBOL_GOOD;
            no_code += check == SYMBOL_NO_CODE && positive;
        }
    ck_assert_uint_eq(good[0], 268);
    ck_assert_uint_eq(good[1], 268);
    ck_assert_uint_eq(no_code, 560);
}

TEST(one_bad_bit_is_noticed_by_the_next_comma)
{
    for (unsigned n = 0; n < 2 * SYMBOL_COUNT * SYMBOL_BITS; n++) {
        bool sender = n % 2, receiver = sender;
        unsigned code = symbol_encode(nth_symbol(n / 2 / SYMBOL_BITS), &sender);
        unsigned comma = symbol_encode(SYMBOL_COM, &sender);
        ck_assert(symbol_decode(code ^ 1U << n / 2 % SYMBOL_BITS, &receiver, &(Symbol){0}) ||
                  symbol_decode(comma, &receiver, &(Symbol){0}));
    }
}
