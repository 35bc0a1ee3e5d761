/* Makes the bytes of a packet, with true CRCs, from its descriptor. */
#pragma once

#include <stddef.h>

#include "models/wire/packet.h"

/* What a GRH holds. A port's GID is its GUID under the default prefix. */
typedef struct {
    uint64_t source_guid, destination_guid;
    uint64_t group_prefix; /* the upper half of an MGID, or 0 */
    uint32_t flow_label;
    uint8_t traffic_class;
} GlobalRoute;

/* Writes from the LRH to the VCRC and returns the length. `route` is read only for a packet with
 * PACKET_GRH. The payload is the MAD, or else filler. */
size_t packet_render(const Packet *packet, const GlobalRoute *route,
                     uint8_t bytes[MAX_PACKET_BYTES]);

void flow_control_render(const FlowControl *flow_control, uint8_t bytes[FLOW_CONTROL_BYTES]);
