/* Which of a known set of bad bits FEC would put right. Codewords are taken to start with the
 * line's first cell, and their symbols to be cut from the blocks as they are before transcoding. */
#pragma once

#include "models/phy/lanes.h"

/* Returns those of `bad_bits` that stay bad: all of each codeword that has too many. Both arrays
 * hold LineBit, in rising order. */
GArray *fec_repair(const LineFormat *format, const GArray *bad_bits);
