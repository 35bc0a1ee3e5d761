/* An event: 16 bytes, for one actor. An actor's events run in order of time, then tag, then the
 * order in which they were scheduled. A model keeps that order free of the sharding by giving
 * different tags to events from different sources. */
#pragma once

#include <stdint.h>

enum {
    EVENT_TAG_BITS = 30,
    EVENT_OFFSET_BITS = 14, /* the low bits of its time, which the queue fills in */
    EVENT_OFFSET_MASK = (1 << EVENT_OFFSET_BITS) - 1,
    EVENT_ACTOR_SHIFT = EVENT_TAG_BITS + EVENT_OFFSET_BITS,
    EVENT_MAX_ACTORS = 1 << (64 - EVENT_ACTOR_SHIFT),
};

typedef struct {
    uint64_t key; /* actor, offset, tag */
    union {
        void *pointer;
        uint64_t word;
    };
} Event;

static inline uint64_t event_key(uint32_t actor, uint32_t tag)
{
    return (uint64_t)actor << EVENT_ACTOR_SHIFT | tag;
}

static inline uint32_t event_actor(Event event)
{
    return event.key >> EVENT_ACTOR_SHIFT;
}

static inline uint32_t event_offset(Event event)
{
    return event.key >> EVENT_TAG_BITS & EVENT_OFFSET_MASK;
}

static inline uint32_t event_tag(Event event)
{
    return event.key & ((1 << EVENT_TAG_BITS) - 1);
}
