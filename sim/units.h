/* Quantities as people type and read them: 200us, 64KiB, 3m, 50Gb/s. An error gives the cause
 * and an example, without a file or line. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "sim/time.h"

bool parse_count(const char *text, int64_t *count, GError **error); /* decimal or 0x... */
bool parse_size(const char *text, int64_t *bytes, GError **error);  /* a bare number is bytes */
bool parse_ratio(const char *text, double *ratio, GError **error);  /* 0.25, 1e-12 or 5% */
bool parse_time(const char *text, SimTime *time, GError **error);
bool parse_length(const char *text, double *metres, GError **error);
bool parse_rate(const char *text, double *bits_per_second, GError **error);

/* A few significant digits and the fitting unit: "1.25 ms", "64 KiB", "10 km". */
char *format_size(int64_t bytes);
char *format_time(SimTime time);
char *format_length(double metres);
char *format_rate(double bits_per_second);
