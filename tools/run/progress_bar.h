/* Shows on a terminal how far a run has come. */
#pragma once

#include "tools/output/status_line.h"
#include "tools/run/simulation.h"

/* Cheap unless the line is due. */
void progress_bar_update(StatusLine *line, const Simulation *simulation);
