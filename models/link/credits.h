/* Credit flow control for one VL of one port, under the standard's names. Counters count 64-byte
 * blocks and wrap, so at most half of their range can be on offer at once. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    CREDIT_BLOCK_BYTES = 64,
    STANDARD_CREDIT_MODULUS = 1 << 12,
    EXTENDED_CREDIT_BITS = 24,
    EXTENDED_CREDIT_MODULUS = 1 << EXTENDED_CREDIT_BITS,
};

typedef struct {
    uint32_t mask; /* the modulus less one */
    /* As a sender */
    uint32_t fctbs; /* blocks sent */
    uint32_t fccl;  /* the last limit received */
    /* As a receiver */
    uint32_t abr; /* blocks received */
    uint32_t free_blocks, capacity;
} Credits;

static inline unsigned credit_blocks(unsigned packet_length)
{
    return (packet_length + CREDIT_BLOCK_BYTES - 1) / CREDIT_BLOCK_BYTES;
}

static inline uint32_t credits_available(const Credits *credits)
{
    return (credits->fccl - credits->fctbs) & credits->mask;
}

static inline void credits_spend(Credits *credits, unsigned blocks)
{
    credits->fctbs = (credits->fctbs + blocks) & credits->mask;
}

static inline void credits_fill(Credits *credits, unsigned blocks)
{
    g_assert(blocks <= credits->free_blocks);
    credits->abr += blocks;
    credits->free_blocks -= blocks;
}

static inline void credits_drain(Credits *credits, unsigned blocks)
{
    credits->free_blocks += blocks;
}

/* The FCCL to send. */
static inline uint32_t credits_limit(const Credits *credits)
{
    return (credits->abr + credits->free_blocks) & credits->mask;
}
