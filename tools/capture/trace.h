/* The observer behind --trace: a timeline of packets, waits, credits and messages, written as the
 * run goes. It obeys the scenario's `capture` section. */
#pragma once

#include "tools/scenario/scenario.h"

typedef struct Trace Trace;

/* The stream stays the caller's, who checks it for errors. */
Trace *trace_start(const Scenario *scenario, CaptureFilter filter, FILE *stream);
/* Ends the file and frees the trace. The network must run no further. A warning is appended as an
 * owned string. */
void trace_finish(Trace *trace, GPtrArray *warnings);
