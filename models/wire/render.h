/* Makes the bytes of a packet, with true CRCs, from its descriptor. */
#pragma once

#include <stddef.h>

#include "models/wire/packet.h"

/* Writes from the LRH to the VCRC and returns the length. `route` is read only for a packet with
 * PACKET_GRH that stays in its subnet. The payload is the MAD, or any content and then filler. */
size_t packet_render(const Packet *packet, const GlobalRoute *route,
                     uint8_t bytes[MAX_PACKET_BYTES]);

void flow_control_render(const FlowControl *flow_control, uint8_t bytes[FLOW_CONTROL_BYTES]);
