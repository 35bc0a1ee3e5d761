/* The 64b/66b code: a sync header and eight scrambled bytes. The bytes are held as one word whose
 * lowest bit goes first. The block types are assumed: they are borrowed from Ethernet. */
#pragma once

#include <stdint.h>

enum { SYNC_BITS = 2, BLOCK_BITS = 66 };
enum { SYNC_DATA = 1, SYNC_CONTROL = 2 }; /* 01 and 10 */

/* The first byte of a control block. */
enum {
    BLOCK_IDLE = 0x1E,
    BLOCK_START = 0x78, /* and a data packet's first 7 bytes */
    BLOCK_LINK = 0x55,  /* and a whole link packet */
    BLOCK_END_3 = 0xB4, /* and the last 3 bytes */
    BLOCK_END_7 = 0xFF,
    BLOCK_BAD_END_3 = 0xAA,
    BLOCK_BAD_END_7 = 0xE1,
};

/* A control block that is not scrambled, so that a receiver can find it on every lane. */
#define ALIGNMENT_MARKER UINT64_C(0xFFB8896F00477690)

/* 1 + x^39 + x^58. Its state is the last bits on the line, so a receiver falls into step by
 * itself, and one bad line bit spoils three. */
typedef struct {
    uint64_t history; /* the latest bit is the lowest */
} Scrambler;

#define SCRAMBLER_AT_RESET ((Scrambler){UINT64_MAX})

uint64_t scramble(Scrambler *scrambler, uint64_t plain);
uint64_t descramble(Scrambler *scrambler, uint64_t scrambled);
