#include "models/phy/code_64b66b.h"
#include "tests/support/test.h"

/* The first two blocks of the sample frame that circulates with IEEE 802.3ae's scrambler. */
TEST(the_scrambler_gives_the_published_sample)
{
    Scrambler scrambler = SCRAMBLER_AT_RESET;
    ck_assert_uint_eq(scramble(&scrambler, 0x1E), 0x7BFFF0800000001E);
    ck_assert_uint_eq(scramble(&scrambler, 0xD555555555555578), 0x623016AAAAAD1578);
}

TEST(a_descrambler_in_any_state_is_in_step_after_one_block)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Scrambler sender = SCRAMBLER_AT_RESET;
    for (int i = 0; i < 100; i++) {
        uint64_t plain = (uint64_t)g_rand_int(random) << 32 | g_rand_int(random);
        Scrambler receiver = {~plain};
        descramble(&receiver, scramble(&sender, 0));
        ck_assert_uint_eq(descramble(&receiver, scramble(&sender, plain)), plain);
    }
}

TEST(one_bad_bit_spoils_itself_and_those_39_and_58_later)
{
    for (unsigned bit = 0; bit < 64; bit++) {
        Scrambler sender = SCRAMBLER_AT_RESET, receiver = sender;
        unsigned __int128 wrong = descramble(&receiver, scramble(&sender, 0) ^ UINT64_C(1) << bit);
        wrong |= (unsigned __int128)descramble(&receiver, scramble(&sender, 0)) << 64;
        ck_assert(wrong == (unsigned __int128)(1 | UINT64_C(1) << 39 | UINT64_C(1) << 58) << bit);
    }
}
