/* Writes what ports send as a pcap file of ERF records, in an order that the sharding cannot
 * change. */
#pragma once

#include <stdio.h>

#include "models/node/network.h"

typedef struct {
    GStrv ports;
    bool link_packets;
} CaptureConfig;

extern const ParamGroup capture_params;

typedef struct Capture Capture;

/* Records both directions of the cables at `ports` (PortRef) or, if there are none, each packet
 * once as its source sends it. The stream stays the caller's, who checks it for errors. */
Capture *capture_start(Network *network, const Topology *topology, const CaptureConfig *config,
                       const GArray *ports, FILE *stream);
/* Writes what is still held back, and frees the capture. The network must run no further. */
void capture_finish(Capture *capture);
