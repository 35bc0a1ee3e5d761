/* A scenario's `capture` section, which says what --pcap and --trace record. */
#pragma once

#include "tools/explain/senders.h"

typedef struct {
    GStrv ports, vls, flows;
    SimTime start, duration;
    bool management, link_packets;
    int64_t snap_length, trace_events;

    /* Set by the loader */
    GArray *port_refs; /* of PortRef; empty if `ports` is not given */
    uint16_t vl_mask;
    bool *jobs;            /* for each entry of the traffic; NULL if `flows` is not given */
    SimTime opens, closes; /* after time zero; a window that opens before it takes in bring-up */
} CaptureConfig;

extern const ParamGroup capture_params;

void capture_config_clear(CaptureConfig *config);

typedef struct {
    const CaptureConfig *config;
    const Fabric *fabric;
    const Workload *workload;
    Senders *senders; /* may be NULL for a capture that names no flows */
} CaptureFilter;

/* Taps both ends of the chosen cables, or of all. */
void filter_add_taps(const CaptureFilter *filter, Tap *tap);
void filter_remove_taps(const CaptureFilter *filter, const Tap *tap);

/* The window, on the engine's clock. Until time zero has come, it has not closed. */
SimTime filter_opens(const CaptureFilter *filter);
SimTime filter_closes(const CaptureFilter *filter);

/* The first judges by time and VL alone, and the second by kind and flow too. */
bool filter_takes(const CaptureFilter *filter, SimTime time, unsigned vl);
bool filter_takes_packet(const CaptureFilter *filter, const Port *port, SimTime time,
                         const Packet *packet);
bool filter_takes_flow(const CaptureFilter *filter, const Endpoint *endpoint);

/* How a capture labels what a cabled port sends: cables count from 1, and a direction is 0 or 1. */
uint32_t capture_link(const Topology *topology, PortRef port);
unsigned capture_direction(const Topology *topology, PortRef port);
