/* The page's time series: rows of whole numbers, one for each bin, packed as LEB128. The JSON names
 * a row by its number. Row 0 is all zeros, and stands for every row that is. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdint.h>

typedef struct {
    unsigned bins, rows;
    uint64_t *values; /* the next row, for the caller to fill */
    GByteArray *packed;
} Series;

Series series_new(unsigned bins);
void series_clear(Series *series);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Series, series_clear)

/* Keeps `values`, and returns the row's number. */
json_t *series_add(Series *series);
