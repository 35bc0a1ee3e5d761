/* The event loop: the one place from which the packet path is called. */
#pragma once

#include "sim/engine.h"

/* The Model's `run_window`. Its context is the Network. */
void dispatch_window(void *context, Shard *shard);
