/* Endace's Extensible Record Format, in which Wireshark reads InfiniBand. */
#pragma once

#include <stdint.h>

enum {
    ERF_INFINIBAND = 21,
    ERF_INFINIBAND_LINK = 25,
    ERF_HAS_EXTENSION = 0x80,  /* in the type, and in the first byte of each extension */
    ERF_VARYING_LENGTH = 0x04, /* in the flags, above two bits that number an interface */
    ERF_EXTENSION_BYTES = 8,
    ERF_HOST_ID = 17, /* an extension that ends in a number of 48 bits */
};

typedef struct {
    uint64_t time; /* seconds in 32.32 fixed point; little-endian, unlike the rest */
    uint8_t type, flags;
    uint16_t record_length, losses, wire_length;
} ErfHeader;
