/* Lets a caller give a run up between two windows, from a watcher or a control step. */
#pragma once

#include "sim/engine.h"

/* engine_run returns as it does for a pause, on every rank. The mark stays, but on this rank only.
 */
void engine_halt(Engine *engine);
bool engine_is_halted(const Engine *engine);
