#include "tools/explain/stopwatch.h"

typedef struct {
    SimTime from, to;
    SimTime before; /* what the watch showed at `from` */
} Lap;

void stopwatch_clear(Stopwatch *watch)
{
    g_clear_pointer(&watch->laps, g_array_unref);
}

void stopwatch_run(Stopwatch *watch, SimTime from, SimTime to)
{
    if (from >= to)
        return;
    if (!watch->laps)
        watch->laps = g_array_new(FALSE, FALSE, sizeof(Lap));
    g_array_append_vals(watch->laps, &(Lap){from, to, watch->total}, 1);
    watch->total += to - from;
}

/* A reading comes from the first lap that ends after its time. */
SimTime stopwatch_at(const Stopwatch *watch, SimTime time)
{
    unsigned count = watch->laps ? watch->laps->len : 0, low = 0;
    for (unsigned high = count; low < high;) {
        unsigned middle = (low + high) / 2;
        if (g_array_index(watch->laps, Lap, middle).to <= time)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == count)
        return watch->total;
    Lap lap = g_array_index(watch->laps, Lap, low);
    return lap.before + MAX(time - lap.from, 0);
}

unsigned stopwatch_forget(Stopwatch *watch, const GArray *times, SimTime now)
{
    if (!watch->laps)
        return 0;
    unsigned kept = 0, passed = 0;
    for (unsigned i = 0; i < watch->laps->len; i++) {
        Lap lap = g_array_index(watch->laps, Lap, i);
        unsigned earlier = passed;
        while (passed < times->len && g_array_index(times, SimTime, passed) < lap.to)
            passed++;
        if (passed > earlier || lap.to > now)
            g_array_index(watch->laps, Lap, kept++) = lap;
    }
    g_array_set_size(watch->laps, kept);
    return kept;
}
