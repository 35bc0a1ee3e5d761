/* A line on standard error that shows how far a run has come. For terminals only. */
#pragma once

#include "tools/run/simulation.h"

typedef struct {
    gint64 started_us, drawn_us; /* on the monotonic clock; drawn_us is 0 until the first drawing */
} ProgressBar;

/* An `on_progress` observer, whose context is a ProgressBar. */
void progress_bar_update(void *context, const Simulation *simulation);
void progress_bar_erase(const ProgressBar *bar);
