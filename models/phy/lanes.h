/* The bits on the lanes between an encoder and a decoder, where they can be delayed or spoiled. */
#pragma once

#include "models/phy/encoder.h"

typedef struct {
    LineFormat format;
    GByteArray *bits[MAX_LANES]; /* one in each byte */
} Lanes;

Lanes *lanes_new(const Encoder *encoder);
void lanes_free(Lanes *lanes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lanes, lanes_free)

/* Makes one lane late by any number of bits. */
void lanes_delay(Lanes *lanes, unsigned lane, unsigned bits);
/* Finds the first comma or alignment marker on each lane and drops what comes before it, which
 * gives both the cells' bounds and the rows. `dropped` gets the counts. False, with nothing
 * changed, if a lane has none. */
bool lanes_deskew(Lanes *lanes, unsigned dropped[MAX_LANES]);

/* A bit of a line, counted through the cells in their order: cell * cell_bits + bit. */
typedef unsigned LineBit;

void lanes_flip(Lanes *lanes, LineBit bit);
