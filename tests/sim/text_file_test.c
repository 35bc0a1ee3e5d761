#include <errno.h>

#include "sim/text_file.h"
#include "tests/support/test.h"

TEST(a_number_is_read_whatever_failed_before)
{
    uint64_t number;
    errno = ENOENT;
    ck_assert(parse_c_number("0x8001", &number));
    ck_assert_uint_eq(number, 32769);
}

TEST(a_number_past_64_bits_is_refused)
{
    uint64_t number;
    ck_assert(!parse_c_number("0x10000000000000000", &number));
}

/* After the mark, the two halves of each character straddle every fourth byte, and so the end of
 * any piece in which a long file is read. */
TEST(utf16_is_read_whole_and_refused_if_cut_within_a_character)
{
    g_autoptr(GString) text = g_string_new("\uFEFF");
    for (int i = 0; i < 50000; i++)
        g_string_append(text, "\U0001F600");
    size_t length;
    g_autofree char *bytes = g_convert(text->str, -1, "UTF-16LE", "UTF-8", NULL, &length, NULL);
    g_autofree char *path = scratch_path("f");
    g_file_set_contents(path, bytes, (gssize)length, NULL);
    g_autofree char *whole = text_file_read(path, 1, NULL);
    ck_assert(g_str_equal(whole, text->str + strlen("\uFEFF")));
    g_file_set_contents(path, bytes, (gssize)length - 2, NULL);
    g_autoptr(GError) error = NULL;
    ck_assert(!text_file_read(path, 1, &error));
    assert_contains(error->message, "not plain text");
}
