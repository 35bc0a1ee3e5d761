#include "models/phy/code_8b10b.h"

#include <stddef.h>

/* For negative disparity. The six-bit groups are in octal. */
static const uint8_t six_bit_groups[32] = {
    047, 035, 055, 061, 065, 051, 031, 070, 071, 045, 025, 064, 015, 054, 034, 027,
    033, 043, 023, 062, 013, 052, 032, 072, 063, 046, 026, 066, 016, 056, 036, 053,
};
static const uint8_t four_bit_groups[8] = {0xB, 0x9, 0x5, 0xC, 0xD, 0xA, 0x6, 0xE};

enum { K28_GROUP = 017, ALTERNATE_SEVEN = 0x7, CODE_COUNT = 1 << SYMBOL_BITS };

/* 1 for a group that leaves the disparity positive, -1 for negative, 0 for as it was. Balanced
 * groups that are two runs, such as 000111, count by their last run. */
static int leaning(unsigned group, int bits)
{
    unsigned low_half = (1U << bits / 2) - 1;
    int excess = 2 * __builtin_popcount(group) - bits;
    return (excess > 0 || group == low_half) - (excess < 0 || group == low_half << bits / 2);
}

static void follow(unsigned group, int bits, bool *positive)
{
    if (leaning(group, bits))
        *positive = leaning(group, bits) > 0;
}

static unsigned send_group(unsigned group, int bits, bool *positive)
{
    if (*positive && leaning(group, bits))
        group ^= (1U << bits) - 1;
    follow(group, bits, positive);
    return group;
}

static unsigned encode_groups(Symbol symbol, bool *positive)
{
    unsigned low = symbol & 0x1F, high = symbol >> 5 & 7;
    bool control = symbol & SYMBOL_CONTROL;
    unsigned six = send_group(control && low == 28 ? K28_GROUP : six_bit_groups[low], 6, positive);
    bool five_in_a_row = (six & 3) == (*positive ? 0 : 3);
    bool alternate = high == 7 && (control || five_in_a_row);
    return six << 4 | send_group(alternate ? ALTERNATE_SEVEN : four_bit_groups[high], 4, positive);
}

unsigned symbol_encode(Symbol symbol, bool *positive)
{
    if (!(symbol & SYMBOL_CONTROL && *positive))
        return encode_groups(symbol, positive);
    /* A control symbol's two codes are each other's inverse. */
    bool mirrored = false;
    unsigned code = encode_groups(symbol, &mirrored);
    *positive = !mirrored;
    return code ^ (CODE_COUNT - 1);
}

/* Constant once main starts. */
static struct {
    Symbol symbol;
    bool sent_at[2]; /* negative and positive disparity */
} meanings[CODE_COUNT];

static bool symbol_exists(Symbol symbol)
{
    return symbol < SYMBOL_CONTROL || (symbol & 0x1F) == 28 || symbol_use(symbol);
}

__attribute__((constructor)) static void compute_meanings(void)
{
    for (unsigned symbol = 0; symbol < 2 * SYMBOL_CONTROL; symbol++)
        for (int positive = 0; positive < 2 && symbol_exists(symbol); positive++) {
            unsigned code = symbol_encode(symbol, &(bool){positive});
            meanings[code].symbol = symbol;
            meanings[code].sent_at[positive] = true;
        }
}

SymbolCheck symbol_decode(unsigned code, bool *positive, Symbol *symbol)
{
    const bool *sent_at = meanings[code].sent_at;
    SymbolCheck check = sent_at[*positive]    ? SYMBOL_GOOD
                        : sent_at[!*positive] ? SYMBOL_WRONG_DISPARITY
                                              : SYMBOL_NO_CODE;
    *symbol = meanings[code].symbol;
    follow(code >> 4, 6, positive);
    follow(code & 0xF, 4, positive);
    return check;
}

const char *symbol_use(Symbol symbol)
{
    static const struct {
        Symbol symbol;
        const char *use;
    } uses[] = {
        {SYMBOL_SDP, "SDP"}, {SYMBOL_SLP, "SLP"}, {SYMBOL_EGP, "EGP"}, {SYMBOL_EBP, "EBP"},
        {SYMBOL_PAD, "PAD"}, {SYMBOL_COM, "COM"}, {SYMBOL_SKP, "SKP"},
    };
    for (size_t i = 0; i < sizeof uses / sizeof *uses; i++)
        if (uses[i].symbol == symbol)
            return uses[i].use;
    return NULL;
}
