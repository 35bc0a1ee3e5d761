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
