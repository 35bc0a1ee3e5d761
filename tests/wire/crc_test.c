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
