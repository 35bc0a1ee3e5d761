#include "sim/histogram.h"

#include <glib.h>

enum { ROW_BINS = 1 << HISTOGRAM_ROW_BITS };

static uint64_t *row_of(Histogram *histogram, unsigned row)
{
    if (G_UNLIKELY(!histogram->rows[row]))
        histogram->rows[row] = g_new0(uint64_t, ROW_BINS);
    return histogram->rows[row];
}

static void widen(Histogram *histogram, int64_t min, int64_t max, uint64_t count)
{
    histogram->min = histogram->count ? MIN(histogram->min, min) : min;
    histogram->max = MAX(histogram->max, max);
    histogram->count += count;
}

/* Rows 0 and 1 have bins of width 1; each later row doubles the width. */
void histogram_add(Histogram *histogram, int64_t value)
{
    unsigned row = value < ROW_BINS ? 0 : g_bit_storage(value) - HISTOGRAM_ROW_BITS;
    row_of(histogram, row)[(row ? value >> (row - 1) : value) % ROW_BINS]++;
    widen(histogram, value, value, 1);
}

static int64_t middle_of_bin(unsigned row, unsigned bin)
{
    if (row == 0)
        return bin;
    int64_t width = INT64_C(1) << (row - 1);
    return (ROW_BINS + bin) * width + width / 2;
}

void histogram_merge(Histogram *into, const Histogram *from)
{
    if (from->count == 0)
        return;
    for (unsigned row = 0; row < HISTOGRAM_ROWS; row++)
        for (unsigned bin = 0; from->rows[row] && bin < ROW_BINS; bin++)
            row_of(into, row)[bin] += from->rows[row][bin];
    widen(into, from->min, from->max, from->count);
}

int64_t histogram_percentile(const Histogram *histogram, unsigned percent)
{
    uint64_t rank = (histogram->count * percent + 99) / 100;
    if (rank <= 1)
        return histogram->min;
    uint64_t seen = 0;
    for (unsigned row = 0; rank < histogram->count && row < HISTOGRAM_ROWS; row++)
        for (unsigned bin = 0; histogram->rows[row] && bin < ROW_BINS; bin++)
            if ((seen += histogram->rows[row][bin]) >= rank)
                return CLAMP(middle_of_bin(row, bin), histogram->min, histogram->max);
    return histogram->max;
}

void histogram_clear(Histogram *histogram)
{
    for (unsigned row = 0; row < HISTOGRAM_ROWS; row++)
        g_free(histogram->rows[row]);
    *histogram = (Histogram){0};
}
