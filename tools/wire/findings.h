/* What became of a trial's bits, in words: from the flips, through FEC and the decoder, to the
 * counters. */
#pragma once

#include "tools/wire/labels.h"

typedef struct {
    const char *topic;
    Label text;
    bool alarming;
} Finding;

/* Of Finding, with those of one topic together. Long lists are cut, unless --all. */
GArray *wire_findings(const WireTrial *trial);
