#include "models/wire/crc.h"
#include "models/wire/fields.h"
#include "models/wire/packet.h"
#include "tests/wire/real_capture.h"

TEST_WITH(every_crc_of_a_real_capture_is_reproduced, REAL_CAPTURE)
{
    g_autoptr(GPtrArray) packets = real_capture_read();
    unsigned global = 0;
    for (unsigned i = 0; i < packets->len; i++) {
        const GByteArray *real = packets->pdata[i];
        uint8_t ours[MAX_PACKET_BYTES] = {0};
        size_t covered = real->len - ICRC_BYTES - VCRC_BYTES;
        memcpy(ours, real->data, covered);
        ck_assert_uint_eq(crc_append_vcrc(ours, crc_append_icrc(ours, covered)), real->len);
        ck_assert_mem_eq(ours, real->data, real->len);
        global += field_get(ours, LRH_LNH) == LNH_GLOBAL;
    }
    ck_assert_uint_eq(packets->len, 43);
    ck_assert_uint_eq(global, 6);
}

TEST(the_vcrc_equals_long_division_at_every_length)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    uint8_t bytes[100 + VCRC_BYTES];
    unsigned remainder = 0xFFFF;
    for (size_t length = 0; length <= 100; length++) {
        crc_append_vcrc(bytes, length);
        ck_assert_uint_eq(bytes[length] | bytes[length + 1] << 8, remainder ^ 0xFFFF);
        bytes[length] = g_rand_int(random);
        for (unsigned bit = 0; bit < 8; bit++)
            remainder = remainder >> 1 ^ ((remainder ^ bytes[length] >> bit) & 1 ? 0xD008 : 0);
    }
}

/* The bits that may change on the way: the VL and the BTH's fifth byte and, with a GRH, the whole
 * LRH, the traffic class, the flow label and the hop limit. */
static const struct {
    uint8_t next_header, variant[64];
} icrc_masks[] = {
    {2, {0xF0, [12] = 0xFF}},
    {3,
     {0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0x0F, 0xFF, 0xFF,
      0xFF, [15] = 0xFF, [52] = 0xFF}},
};

TEST_ROWS(the_icrc_covers_every_bit_but_the_variant_ones, G_N_ELEMENTS(icrc_masks))
{
    enum { LENGTH = sizeof icrc_masks[0].variant, LNH_BIT = 8 };
    uint8_t sound[LENGTH + ICRC_BYTES] = {[1] = icrc_masks[_i].next_header};
    crc_append_icrc(sound, LENGTH);
    for (unsigned bit = 0; bit < 8 * LENGTH; bit++) {
        if (bit / 2 == LNH_BIT / 2) /* these two say whether there is a GRH */
            continue;
        uint8_t changed[sizeof sound];
        memcpy(changed, sound, LENGTH);
        changed[bit / 8] ^= 1 << bit % 8;
        crc_append_icrc(changed, LENGTH);
        bool unnoticed = memcmp(changed + LENGTH, sound + LENGTH, ICRC_BYTES) == 0;
        ck_assert_msg(unnoticed == (icrc_masks[_i].variant[bit / 8] >> bit % 8 & 1),
                      "bit %u of byte %u", bit % 8, bit / 8);
    }
}
