/* The names that every output of `ibfab wire` gives to a trial's cells, bytes and fields. */
#pragma once

#include "tools/wire/trial.h"

/* A short text, passed by value. */
typedef struct {
    char text[120];
} Label;

Label label(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* "1 bit" or "3 bits". */
Label count_label(unsigned count, const char *noun);

Label subject_title(const WireTrial *trial);
Label link_title(const WireTrial *trial);
/* The signalling rate of one lane. */
double lane_gbps(const WireTrial *trial);

/* What a byte on the line is for; it decides the byte's colour. */
typedef enum {
    ROLE_DELIMITER,
    ROLE_LINK_HEADER,
    ROLE_GLOBAL_HEADER,
    ROLE_BASE_HEADER,
    ROLE_EXTENDED_HEADER,
    ROLE_PAYLOAD,
    ROLE_CRC,
    ROLE_PAD,
    ROLE_SET,
    ROLE_IDLE,
    ROLE_COUNT
} Role;

typedef struct {
    Role role;
    const char *part; /* "LRH", "payload", "idle", ... */
} ByteUse;

ByteUse byte_use(const WireTrial *trial, unsigned cell, unsigned byte);
ByteUse part_use(const PacketPart *part);

/* "A5", or a control symbol's use, as in "SDP". */
Label byte_label(const Cell *cell, LineCoding coding, unsigned byte);
/* "D5.5" or "K27.7". */
Label symbol_label(const Cell *cell);
/* Zeros and ones, in the order in which they are sent. */
Label bits_label(const Cell *cell, const LineFormat *format);
extern const char *const cell_error_names[];

/* How many rows from `row` on are folded away as plain payload; 0 where that row is shown. */
unsigned folded_rows(const WireTrial *trial, unsigned row);

typedef struct {
    const char *name;
    uint64_t value;
    Label shown;
    unsigned first_byte, last_byte; /* in the packet */
} WireField;

/* WireField, from the bytes of a whole packet. A CRC is one field, named as its part is. */
GArray *part_fields(const PacketPart *part, const uint8_t *packet);
