/* VL arbitration: which data VL sends next, by a high and a low table of weighted entries. */
#pragma once

#include <stdint.h>

enum { ARBITRATION_ENTRIES = 64, NO_HIGH_LIMIT = 255, HIGH_LIMIT_BYTES = 4096 };

typedef enum { TABLE_LOW, TABLE_HIGH, TABLE_COUNT } TablePriority;

typedef struct {
    uint8_t vl;
    uint8_t weight; /* in 64-byte blocks; 0 skips the entry */
} ArbitrationEntry;

/* What the subnet manager sets. */
typedef struct {
    uint8_t high_limit;
    uint8_t lengths[TABLE_COUNT]; /* to the last entry with a weight; kept by arbiter_reset */
    uint16_t listed_once;         /* VLs with one entry in the low table; likewise */
    ArbitrationEntry entries[TABLE_COUNT][ARBITRATION_ENTRIES];
} ArbitrationTables;

/* Where arbitration stands. Small enough to sit beside the rest of a port's busy state. */
typedef struct {
    uint16_t served[TABLE_COUNT]; /* the VLs that each table lists */
    int16_t weight_left[TABLE_COUNT];
    uint8_t cursor[TABLE_COUNT];
    uint16_t high_blocks; /* sent since the low table's last chance */
    /* The VL of the low cursor's entry, and its weight if that VL has no other entry */
    uint8_t low_vl, sole_weight;
} Arbiter;

/* Starts again from the top of both tables. Call it whenever they change. */
void arbiter_reset(Arbiter *arbiter, ArbitrationTables *tables);

static inline unsigned arbiter_served(const Arbiter *arbiter)
{
    return arbiter->served[TABLE_LOW] | arbiter->served[TABLE_HIGH];
}

typedef struct {
    uint8_t vl;
    TablePriority table;
} Grant;

Grant arbiter_search(Arbiter *arbiter, const ArbitrationTables *tables, unsigned ready_vls);

/* `ready_vls` have a packet and the credits for it; there is at least one, and all are served.
 * The usual cases are settled without a look at the tables. */
static inline Grant arbiter_pick(Arbiter *arbiter, const ArbitrationTables *tables,
                                 unsigned ready_vls)
{
    int16_t *weight_left = &arbiter->weight_left[TABLE_LOW];
    unsigned current = 1U << arbiter->low_vl;
    if (!arbiter->served[TABLE_HIGH]) {
        if (ready_vls == current && *weight_left <= 0)
            *weight_left = arbiter->sole_weight;
        if (ready_vls & current && *weight_left > 0)
            return (Grant){arbiter->low_vl, TABLE_LOW};
    }
    return arbiter_search(arbiter, tables, ready_vls);
}

static inline void arbiter_charge(Arbiter *arbiter, Grant grant, unsigned blocks)
{
    arbiter->weight_left[grant.table] -= blocks;
    if (grant.table == TABLE_HIGH && arbiter->high_blocks < INT16_MAX)
        arbiter->high_blocks += blocks;
}
