/* Reads a packet's bytes, which may be spoiled in any way: its parts, and whether it checks out. */
#pragma once

#include <stdbool.h>

#include "models/wire/fields.h"

typedef enum { PART_HEADER, PART_PAYLOAD, PART_PAD, PART_CRC } PartKind;

typedef struct {
    const char *name;
    PartKind kind;
    unsigned offset, length;
    bool has_fields; /* those of `layout`: a header, or a payload that is an SMP */
    Layout layout;
} PacketPart;

/* PacketPart, in order; together they cover every byte. A header that does not fit is payload. */
GArray *packet_dissect(const uint8_t *bytes, size_t length, bool link_packet);

typedef enum { CHECK_NOT_MADE, CHECK_GOOD, CHECK_BAD } CheckResult;

typedef struct {
    CheckResult length, icrc, vcrc; /* a link packet's LPCRC counts as its VCRC */
} PacketChecks;

PacketChecks packet_check(const uint8_t *bytes, size_t length, bool link_packet);
