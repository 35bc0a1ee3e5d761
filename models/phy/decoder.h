/* The receiving end of a line: decodes deskewed lanes and finds the packets in them. It knows
 * nothing of what was sent, and leaves the CRCs to the layer above. */
#pragma once

#include "models/phy/lanes.h"

typedef enum { END_GOOD, END_BAD, END_MISSING } FrameEnd;

typedef struct {
    bool link; /* a link packet, not a data packet */
    FrameEnd end;
    unsigned bad_cells;
    GByteArray *bytes;
    GByteArray *unreadable; /* 1 for each byte that a bad cell hides */
} Frame;

typedef struct {
    GArray *cells;  /* Cell */
    GArray *frames; /* Frame */
} Reception;

/* Starts from the state at reset, but takes its disparity from a comma that comes first. */
Reception *decode_lanes(const Lanes *lanes);
void reception_free(Reception *reception);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reception, reception_free)
