/* A histogram of non-negative integers. Its minimum and maximum are exact, a percentile is within
 * 0.4%, and merging gives the same result in any order. All zeros is an empty histogram. */
#pragma once

#include <stdint.h>

enum { HISTOGRAM_ROW_BITS = 7, HISTOGRAM_ROWS = 64 - HISTOGRAM_ROW_BITS };

typedef struct {
    uint64_t count;
    int64_t min, max;
    uint64_t *rows[HISTOGRAM_ROWS]; /* one for each power of two, made when first hit */
} Histogram;

void histogram_add(Histogram *histogram, int64_t value);
void histogram_merge(Histogram *into, const Histogram *from);
/* The least value that `percent` of the values do not exceed; 0 if there are none. */
int64_t histogram_percentile(const Histogram *histogram, unsigned percent);
void histogram_clear(Histogram *histogram);
