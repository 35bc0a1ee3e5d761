#include "models/link/arbiter.h"

#include <stdbool.h>

#include "models/link/credits.h"
#include "models/wire/packet.h"

static bool is_usable(ArbitrationEntry entry)
{
    return entry.weight > 0 && entry.vl != MANAGEMENT_VL;
}

static void move_cursor(Arbiter *arbiter, const ArbitrationTables *tables, TablePriority table,
                        unsigned index)
{
    ArbitrationEntry entry = tables->entries[table][index];
    arbiter->cursor[table] = index;
    arbiter->weight_left[table] = entry.weight;
    if (table == TABLE_LOW) {
        arbiter->low_vl = entry.vl;
        arbiter->sole_weight = tables->listed_once >> entry.vl & 1 ? entry.weight : 0;
    }
}

void arbiter_reset(Arbiter *arbiter, ArbitrationTables *tables)
{
    *arbiter = (Arbiter){0};
    for (TablePriority table = 0; table < TABLE_COUNT; table++) {
        unsigned repeated = 0;
        tables->lengths[table] = 0;
        for (unsigned i = 0; i < ARBITRATION_ENTRIES; i++) {
            ArbitrationEntry entry = tables->entries[table][i];
            if (!is_usable(entry))
                continue;
            repeated |= arbiter->served[table] & 1U << entry.vl;
            arbiter->served[table] |= 1U << entry.vl;
            tables->lengths[table] = i + 1;
        }
        if (table == TABLE_LOW)
            tables->listed_once = arbiter->served[table] & ~repeated;
        move_cursor(arbiter, tables, table, 0);
    }
}

static TablePriority choose_table(const Arbiter *arbiter, unsigned high_limit, unsigned ready_vls)
{
    if (!(ready_vls & arbiter->served[TABLE_HIGH]))
        return TABLE_LOW;
    if (!(ready_vls & arbiter->served[TABLE_LOW]) || high_limit == NO_HIGH_LIMIT)
        return TABLE_HIGH;
    /* A limit of 0 still lets one packet through. */
    unsigned allowance = MAX(high_limit * (HIGH_LIMIT_BYTES / CREDIT_BLOCK_BYTES), 1);
    return arbiter->high_blocks < allowance ? TABLE_HIGH : TABLE_LOW;
}

Grant arbiter_search(Arbiter *arbiter, const ArbitrationTables *tables, unsigned ready_vls)
{
    TablePriority table = choose_table(arbiter, tables->high_limit, ready_vls);
    if (table == TABLE_LOW)
        arbiter->high_blocks = 0;
    const ArbitrationEntry *entries = tables->entries[table];
    const uint8_t *cursor = &arbiter->cursor[table];
    while (arbiter->weight_left[table] <= 0 || !(ready_vls >> entries[*cursor].vl & 1))
        move_cursor(arbiter, tables, table, *cursor + 1 < tables->lengths[table] ? *cursor + 1 : 0);
    return (Grant){entries[*cursor].vl, table};
}
