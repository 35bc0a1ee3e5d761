/* Writes what ports send as a pcap file of ERF records, in an order that the sharding cannot
 * change. The stream is flushed as the run goes, so that it can feed a pipe. */
#pragma once

#include <stdio.h>

#include "tools/scenario/capture_filter.h"

typedef struct Capture Capture;

/* Records both directions of the chosen cables or, if none is chosen, each packet once as its
 * source sends it. The stream stays the caller's, who checks it for errors. */
Capture *capture_start(CaptureFilter filter, FILE *stream);
/* For a rank but the first: it writes nothing, and hands over what its own shard sends once the
 * engine is spread. */
void capture_defer(Capture *capture);
/* Writes what is still held back, and frees the capture. */
void capture_finish(Capture *capture);
