/* What noise and cut cables do to packets, and what receivers make of it.
 *
 * The sender draws a packet's errors as its head leaves, and they travel with it as a list of
 * flipped bits. The receiver renders the real bytes, flips those bits and runs the real CRCs. */
#pragma once

#include "models/link/transmit.h"
#include "models/wire/render.h"

/* Starts the errors that the port's configuration asks for, if any. A control step. */
void port_start_noise(Shard *shard, Port *port, uint64_t stream);
/* The same after that configuration has changed. */
void port_change_noise(Shard *shard, Port *port);
/* Call just before the port goes Down or comes up from Down, with its new rate set. */
void port_settle_noise(Port *port, SimTime now);
/* Whether the noise would never let a training signal through. */
bool port_is_swamped(const Port *port);
/* From when on the noise would let a training signal through: `now`, later, or SIM_NEVER. */
SimTime port_calm_from(Port *port, SimTime now);

/* Says in advance that nothing will reach the peer after `time`, so that the packet which is then
 * arriving can be marked as it leaves. A control step, at least a packet and a flight before. */
void port_foresee_cut(Port *port, SimTime now, SimTime time);

/* For the sender */

void spoil_packet(Shard *shard, Port *port, Packet *packet, SimTime start);
/* Returns what the peer makes of it. */
CreditNoteKind spoil_flow_control(Shard *shard, Port *port, unsigned vl, SimTime start);

/* For the receiver */

typedef enum {
    PACKET_SOUND,     /* no check that this node makes can tell */
    PACKET_BAD,       /* found out at its tail, so it takes buffer and may be on its way out */
    PACKET_UNREADABLE /* its LRH makes no sense: it takes no buffer */
} Inspection;

/* Counts what it finds, and starts a recovery if the errors are too many. `is_last_stop` adds the
 * check of the ICRC. */
Inspection inspect_packet(Shard *shard, Port *port, Packet *packet, bool is_last_stop);

/* Errors that hit no packet, and those that FEC corrects, are counted by arithmetic. */
uint64_t port_error_count(const Port *port, ErrorCounter counter, SimTime now);
NoiseTally port_noise_tally(const Port *port, SimTime now);

/* The bytes of any packet, as they are on the cable. */
size_t render_as_received(const Packet *packet, const GlobalRoute *route,
                          uint8_t bytes[MAX_PACKET_BYTES]);
