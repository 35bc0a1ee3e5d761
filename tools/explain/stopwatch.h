/* A clock that runs only now and then, and can be read at times that have passed. */
#pragma once

#include <glib.h>

#include "sim/time.h"

/* Starts as all zeros. */
typedef struct {
    GArray *laps;
    SimTime total;
} Stopwatch;

void stopwatch_clear(Stopwatch *watch);
/* Calls come in order of time. */
void stopwatch_run(Stopwatch *watch, SimTime from, SimTime to);
/* How long it had run by `time`. */
SimTime stopwatch_at(const Stopwatch *watch, SimTime time);
/* From here on it can be read only at `times`, which are in order, and from `now` on. Returns how
 * many laps it still keeps. */
unsigned stopwatch_forget(Stopwatch *watch, const GArray *times, SimTime now);

static inline int compare_times(const void *a, const void *b)
{
    SimTime left = *(const SimTime *)a, right = *(const SimTime *)b;
    return (left > right) - (left < right);
}
