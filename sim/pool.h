/* Records of one size, aligned to cache lines. A record keeps its address while it is in use. */
#pragma once

#include <glib.h>
#include <sanitizer/asan_interface.h>
#include <stddef.h>

#include "sim/pages.h"

/* For the packet path, where the compiler's own judgement falls short. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))

typedef struct {
    void *free;
    size_t in_use;
    size_t record_size;
    size_t bytes; /* in all its slabs */
    GSList *slabs;
} Pool;

void pool_init(Pool *pool, size_t record_size);
/* Frees every record, in use or not. */
void pool_clear(Pool *pool);
void pool_grow(Pool *pool);

/* The record's contents are undefined. */
ALWAYS_INLINE void *pool_take(Pool *pool)
{
    if (G_UNLIKELY(!pool->free))
        pool_grow(pool);
    void **record = pool->free;
    ASAN_UNPOISON_MEMORY_REGION(record, pool->record_size);
    pool->free = *record;
    pool->in_use++;
    return record;
}

static inline void pool_give(Pool *pool, void *record)
{
    *(void **)record = pool->free;
    pool->free = record;
    pool->in_use--;
    ASAN_POISON_MEMORY_REGION(record, pool->record_size);
}
