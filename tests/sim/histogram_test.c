#include <stdlib.h>

#include "sim/histogram.h"
#include "sim/random.h"
#include "tests/support/test.h"

enum { VALUES = 1000 };

static int compare_values(const void *a, const void *b)
{
    int64_t left = *(const int64_t *)a, right = *(const int64_t *)b;
    return (left > right) - (left < right);
}

TEST_ROWS(percentiles_of_merged_parts_are_within_the_stated_bound, 63)
{
    Random random = {_i};
    int64_t values[VALUES];
    Histogram parts[3] = {0}, whole = {0};
    for (int i = 0; i < VALUES; i++) {
        values[i] = random_next(&random) >> (_i + 1);
        histogram_add(&parts[i % 2], values[i]);
    }
    for (int i = 0; i < 3; i++) {
        histogram_merge(&whole, &parts[(i + _i) % 3]);
        histogram_clear(&parts[(i + _i) % 3]);
    }
    qsort(values, VALUES, sizeof *values, compare_values);
    ck_assert_int_eq(whole.min, values[0]);
    ck_assert_int_eq(whole.max, values[VALUES - 1]);
    ck_assert_int_eq(histogram_percentile(&whole, 100), values[VALUES - 1]);
    for (unsigned percent = 1; percent < 100; percent++) {
        int64_t exact = values[VALUES * percent / 100 - 1];
        ck_assert_int_le(llabs(histogram_percentile(&whole, percent) - exact), exact / 250);
    }
    histogram_clear(&whole);
}

TEST(equal_values_give_that_very_value_and_none_give_zero)
{
    Histogram histogram = {0};
    ck_assert_int_eq(histogram_percentile(&histogram, 50), 0);
    for (int i = 0; i < 10; i++)
        histogram_add(&histogram, 1234567);
    ck_assert_int_eq(histogram_percentile(&histogram, 50), 1234567);
    histogram_clear(&histogram);
}
