#include "sim/pool.h"

enum { SLAB_BYTES = 64 * 1024 };

void pool_init(Pool *pool, size_t record_size)
{
    *pool = (Pool){.record_size = (record_size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE};
}

void pool_clear(Pool *pool)
{
    g_clear_slist(&pool->slabs, g_aligned_free);
    pool->free = NULL;
    pool->in_use = 0;
}

void pool_grow(Pool *pool)
{
    size_t records = SLAB_BYTES / pool->record_size;
    char *slab = g_aligned_alloc(records, pool->record_size, CACHE_LINE);
    pool->slabs = g_slist_prepend(pool->slabs, slab);
    pool->in_use += records;
    while (records-- > 0)
        pool_give(pool, slab + records * pool->record_size);
}
