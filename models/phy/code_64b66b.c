#include "models/phy/code_64b66b.h"

enum { NEAR_TAP = 39, FAR_TAP = 58 };

static uint64_t taps(const Scrambler *scrambler)
{
    return (scrambler->history >> (NEAR_TAP - 1) ^ scrambler->history >> (FAR_TAP - 1)) & 1;
}

uint64_t scramble(Scrambler *scrambler, uint64_t plain)
{
    uint64_t word = plain;
    for (unsigned bit = 0; bit < 64; bit++) {
        word ^= taps(scrambler) << bit;
        scrambler->history = scrambler->history << 1 | (word >> bit & 1);
    }
    return word;
}

uint64_t descramble(Scrambler *scrambler, uint64_t scrambled)
{
    uint64_t word = scrambled;
    for (unsigned bit = 0; bit < 64; bit++) {
        word ^= taps(scrambler) << bit;
        scrambler->history = scrambler->history << 1 | (scrambled >> bit & 1);
    }
    return word;
}
