/* What the seeds really did, so that a soak cannot pass for want of anything happening. */
#pragma once

#include <stdatomic.h>

#include "tests/soak/trial.h"

enum { MOST_SIGNS = 96 };

/* All zeros to begin with. Processes may share one. */
typedef struct {
    atomic_ulong seeds[MOST_SIGNS], totals[MOST_SIGNS];
} Exercise;

void exercise_add(Exercise *exercise, const Trial *trial);
void exercise_print(const Exercise *exercise, GString *report);
/* By its name in what is printed. */
uint64_t exercise_total(const Exercise *exercise, const char *name);
/* The first thing that no seed did, or NULL. */
const char *exercise_gap(const Exercise *exercise);
