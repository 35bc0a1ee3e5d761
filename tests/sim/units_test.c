#include "sim/units.h"
#include "tests/support/test.h"

typedef bool ParseWhole(const char *, int64_t *, GError **);
typedef bool ParseReal(const char *, double *, GError **);

static const struct {
    ParseWhole *parse;
    const char *text;
    int64_t value;
} wholes[] = {
    {parse_count, "010", 10},
    {parse_count, "0x8001", 32769},
    {parse_count, "1e6", 1000000},
    {parse_count, "-1_000", -1000},
    {parse_count, "9223372036854775807", INT64_MAX},
    {parse_size, "4096", 4096},
    {parse_size, "2MB", 2000000},
    {parse_size, "64KiB", 65536},
    {parse_size, "1.5 kib", 1536},
    {parse_size, "1Gi", 1073741824},
    {parse_size, " 8 bytes ", 8},
    {parse_time, "0", 0},
    {parse_time, "1.1 ms", 1100000000},
    {parse_time, ".5NS", 500},
    {parse_time, "2µs", 2000000},
    {parse_time, "2\u00a0μs", 2000000},
    {parse_time, "1e-3s", 1000000000},
    {parse_time, "9000000.000000000001s", 9000000000000000001},
};

TEST_ROWS(whole_quantities_are_exact, G_N_ELEMENTS(wholes))
{
    int64_t value = -1;
    g_autoptr(GError) error = NULL;
    wholes[_i].parse(wholes[_i].text, &value, &error);
    assert_no_error(error);
    ck_assert_int_eq(value, wholes[_i].value);
}

static const struct {
    ParseReal *parse;
    const char *text;
    double value;
} reals[] = {
    {parse_length, "10km", 10000}, {parse_length, "30 cm", 0.3},  {parse_length, "0", 0},
    {parse_rate, "50Gb/s", 50e9},  {parse_rate, "50 gbps", 50e9}, {parse_rate, "2.5Gbit/s", 2.5e9},
    {parse_rate, "12GB/s", 96e9},  {parse_rate, "1KiB/s", 8192},  {parse_ratio, "1e-12", 1e-12},
    {parse_ratio, "0.1%", 0.001},
};

TEST_ROWS(real_quantities_are_the_nearest_double, G_N_ELEMENTS(reals))
{
    double value = -1;
    g_autoptr(GError) error = NULL;
    reals[_i].parse(reals[_i].text, &value, &error);
    assert_no_error(error);
    ck_assert_double_eq(value, reals[_i].value);
}

static const struct {
    ParseWhole *whole;
    ParseReal *real;
    const char *text, *cause;
} refusals[] = {
    {parse_count, NULL, "", "not a whole number"},
    {parse_count, NULL, "1.5", "not a whole number"},
    {parse_count, NULL, "4x", "not a whole number"},
    {parse_count, NULL, "1,000", "ambiguous"},
    {parse_count, NULL, "9223372036854775808", "too large"},
    {parse_count, NULL, "0x10000000000000000", "too large"},
    {parse_size, NULL, "64K", "KiB"},
    {parse_size, NULL, "1Gb", "bits or bytes"},
    {parse_size, NULL, "1.3KiB", "whole number of bytes"},
    {parse_size, NULL, "-1", "negative"},
    {parse_size, NULL, "1e99999999999999999999", "too large"},
    {parse_time, NULL, "5", "needs a unit; give a time, such as 100ns"},
    {parse_time, NULL, "5m", "unknown unit 'm'"},
    {parse_time, NULL, "0.1ps", "picoseconds"},
    {parse_time, NULL, "3000h", "too large"},
    {NULL, parse_length, "3", "needs a unit; give a length, such as"},
    {NULL, parse_length, "nan", "not a length"},
    {NULL, parse_rate, "50", "needs a unit"},
    {NULL, parse_rate, "50G", "bits or bytes"},
    {NULL, parse_rate, "50GBPS", "bits or bytes"},
    {NULL, parse_rate, "1e300Tb/s", "too large"},
};

TEST_ROWS(a_doubtful_quantity_is_refused_with_its_cause, G_N_ELEMENTS(refusals))
{
    int64_t whole;
    double real;
    g_autoptr(GError) error = NULL;
    ck_assert(!(refusals[_i].whole ? refusals[_i].whole(refusals[_i].text, &whole, &error)
                                   : refusals[_i].real(refusals[_i].text, &real, &error)));
    assert_contains(error->message, refusals[_i].cause);
}

static void assert_shown(char *shown, const char *expected)
{
    ck_assert_str_eq(shown, expected);
    g_free(shown);
}

TEST(quantities_are_shown_in_the_fitting_unit)
{
    assert_shown(format_size(1023), "1023 B");
    assert_shown(format_size(65536), "64 KiB");
    assert_shown(format_size(2000000), "2 MB");
    assert_shown(format_time(1250 * SIM_US), "1.25 ms");
    assert_shown(format_time(999999999), "1 ms");
    assert_shown(format_length(10000), "10 km");
    assert_shown(format_rate(99.25e9), "99.25 Gb/s");
}
