/* Puts what taps see in an order that the sharding cannot change. Shards run one after another
 * within a window, so records are held back until no earlier one can come. */
#pragma once

#include "models/node/network.h"

/* The first member of a record. Records with equal stamps keep their order. */
typedef struct {
    SimTime time; /* not before the time at which it is added */
    PortRef port;
    uint8_t kind; /* the user's; settles ties */
} Stamp;

typedef struct {
    GArray *pending;
    void (*emit)(void *context, void *record);
    void *context;
} Sorter;

static inline void sorter_add(Sorter *sorter, const Stamp *record)
{
    g_array_append_vals(sorter->pending, record, 1);
}

/* Emits the records before `now`, in order. Returns whether there were any. */
bool sorter_release(Sorter *sorter, SimTime now);
