/* A line on standard error that shows how far a run has come. For terminals only. */
#pragma once

#include "tools/run/simulation.h"

typedef struct {
    gint64 started_us, drawn_us; /* on the monotonic clock; drawn_us is 0 until the first drawing */
} ProgressBar;

/* Cheap unless it is time to draw again. */
void progress_bar_update(ProgressBar *bar, const Simulation *simulation);
void progress_bar_erase(const ProgressBar *bar);
