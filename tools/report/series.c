#include "tools/report/series.h"

enum { DIGIT_BITS = 7, MORE = 1 << DIGIT_BITS };

static void pack_row(Series *series)
{
    for (unsigned bin = 0; bin < series->bins; bin++) {
        uint64_t rest = series->values[bin];
        for (; rest >= MORE; rest >>= DIGIT_BITS)
            g_byte_array_append(series->packed, &(uint8_t){rest % MORE + MORE}, 1);
        g_byte_array_append(series->packed, &(uint8_t){rest}, 1);
    }
    series->rows++;
}

Series series_new(unsigned bins)
{
    Series series = {.bins = bins, .values = g_new0(uint64_t, bins), .packed = g_byte_array_new()};
    pack_row(&series);
    return series;
}

void series_clear(Series *series)
{
    g_free(series->values);
    g_byte_array_unref(series->packed);
}

json_t *series_add(Series *series)
{
    uint64_t any = 0;
    for (unsigned bin = 0; bin < series->bins; bin++)
        any |= series->values[bin];
    if (!any)
        return json_integer(0);
    pack_row(series);
    return json_integer(series->rows - 1);
}
