/* Where a subject's bits on the line go, and what that leaves for the payload. */
#pragma once

#include "tools/wire/labels.h"

typedef enum {
    SHARE_PAYLOAD,
    SHARE_HEADERS,
    SHARE_CRCS,
    SHARE_DELIMITERS,
    SHARE_PADDING,
    SHARE_SEQUENCE, /* idles and ordered sets */
    SHARE_CODING,
    SHARE_FEC,
    SHARE_COUNT
} Share;

extern const char *const share_names[SHARE_COUNT];

typedef struct {
    double bits[SHARE_COUNT]; /* FEC shares its parity out in fractions of a bit */
    double line_bits;
    double time_ns;
    double payload_gbps; /* of such packets back to back, with the skips between them */
    double fec_latency_ns;
} Overhead;

Overhead wire_overhead(const WireTrial *trial);
/* The time and the rate, in a sentence. */
Label overhead_summary(const Overhead *overhead);
