#include "models/wire/dissect.h"
#include "tests/wire/real_capture.h"

static char *outline(const uint8_t *bytes, size_t length)
{
    g_autoptr(GArray) parts = packet_dissect(bytes, length, false);
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < parts->len; i++) {
        const PacketPart *part = &g_array_index(parts, PacketPart, i);
        g_string_append_printf(text, "%s %u ", part->name, part->length);
    }
    return g_string_free(text, FALSE);
}

TEST_WITH(real_packets_check_out_and_have_their_parts, REAL_CAPTURE)
{
    g_autoptr(GPtrArray) packets = real_capture_read();
    for (unsigned i = 0; i < packets->len; i++) {
        const GByteArray *real = packets->pdata[i];
        PacketChecks checks = packet_check(real->data, real->len, false);
        ck_assert(checks.length == CHECK_GOOD && checks.icrc == CHECK_GOOD &&
                  checks.vcrc == CHECK_GOOD);
    }
    const GByteArray *first = packets->pdata[0];
    g_autofree char *parts = outline(first->data, first->len);
    ck_assert_str_eq(parts, "LRH 8 BTH 12 DETH 8 SMP 256 ICRC 4 VCRC 2 ");
}

TEST(a_changed_vl_fails_the_vcrc_but_not_the_icrc)
{
    uint8_t ack[] = "\x00\x02\x00\x04\x00\x07\x00\x01\x11\x40\xff\xff\x00\x87\x04\x08\x00\xd4\x0a"
                    "\x55\x1f\x00\x00\x01\xa8\x03\x55\x50\x30\x81";
    ack[0] ^= 0x10;
    ck_assert_int_eq(packet_check(ack, 30, false).vcrc, CHECK_BAD);
    ck_assert_int_eq(packet_check(ack, 30, false).icrc, CHECK_GOOD);
    ack[3] ^= 0x10;
    ck_assert_int_eq(packet_check(ack, 30, false).icrc, CHECK_BAD);
}

TEST(the_parts_of_any_bytes_cover_them_exactly)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned round = 0; round < 5000; round++) {
        unsigned length = round % 100, covered = 0;
        g_autofree uint8_t *bytes = g_malloc(length);
        for (unsigned i = 0; i < length; i++)
            bytes[i] = g_rand_int_range(random, 0, 0x18);
        g_autoptr(GArray) parts = packet_dissect(bytes, length, round % 7 == 0);
        for (unsigned i = 0; i < parts->len; i++)
            covered += g_array_index(parts, PacketPart, i).length;
        ck_assert(covered == length &&
                  packet_check(bytes, length, round % 7 == 0).vcrc != CHECK_GOOD);
    }
}
