/* The sending end of a line: frames packets, stripes them over the lanes and codes them. The
 * packet path charges by arithmetic (rate.h) for exactly the cells that are made here. */
#pragma once

#include <glib.h>

#include "models/phy/line.h"

typedef struct {
    LineFormat format;
    GArray *cells; /* Cell: all that has been sent */
    LineState state;
    unsigned idle_register;
} Encoder;

Encoder *encoder_new(LineFormat format);
void encoder_free(Encoder *encoder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Encoder, encoder_free)

typedef enum { SEND_DATA_PACKET, SEND_BAD_PACKET, SEND_LINK_PACKET } Framing;

/* Like every packet, it must be 2 bytes longer than a multiple of 4. A link packet has 6 bytes,
 * and a data packet more. */
void encode_packet(Encoder *encoder, Framing framing, const uint8_t *bytes, size_t length);
/* Fills the row that is open, if one is, and then `rows` more. */
void encode_idles(Encoder *encoder, unsigned rows);

/* 64b/66b has SET_MARKER alone, and 8b/10b the others. */
typedef enum { SET_SKIP, SET_TS1, SET_TS2, SET_MARKER } OrderedSet;

/* On all lanes at once. */
void encode_set(Encoder *encoder, OrderedSet set);
