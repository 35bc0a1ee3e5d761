/* The sending half of a port. VL15 goes first, then flow-control packets, then data, and nothing
 * interrupts a packet.
 *
 * A data packet costs two events: EVENT_SENT here and EVENT_ARRIVAL at the peer. A flow-control
 * packet takes its link time too, but needs no event here: whatever follows it starts at
 * `free_at`. */
#pragma once

#include "models/link/lane.h"

typedef enum {
    NOTE_FCCL,
    NOTE_FCTBS, /* sent only after a loss, since it changes nothing otherwise */
    NOTE_SPOILED,
    NOTE_GARBLED, /* spoiled by noise that will take the link down */
} CreditNoteKind;

/* What an EVENT_CREDITS carries. */
typedef union {
    uint64_t word;
    struct {
        uint32_t count;
        uint8_t vl;
        uint8_t kind; /* a CreditNoteKind */
    };
} CreditNote;

/* Sends the peer an event that carries no packet. */
void port_post(Shard *shard, const Port *port, SimTime time, Event event);

/* From the first byte to the last, for `length` bytes from the LRH on. */
static inline SimTime port_wire_time(const Port *port, unsigned length)
{
    return whole_picoseconds(packet_slots(length, port->slot_bytes) * port->slot_time);
}

/* Sends the flow-control packets that are owed. The port must be LinkUp, and not sending. */
void port_send_credits(Shard *shard, Port *port);

/* Takes the packet that goes next off its VL, or returns NULL if none can go now. The caller must
 * pass it to port_send. */
Packet *port_take(Shard *shard, Port *port, unsigned *vl);

/* Whether a packet may skip the queue: nothing else waits, and it could start at once. If so, the
 * caller must pass it to port_send. */
bool port_admit(Port *port, unsigned vl, const Packet *packet);

/* The packet is the peer's from here on. `note` comes back in the EVENT_SENT. A port whose state
 * does not let the packet pass takes as long to discard it as to send it. */
void port_send(Shard *shard, Port *port, Packet *packet, unsigned vl, uint64_t note);

/* The Model's `unpack`, for packets that port_send mailed to another shard. */
void unpack_packet(Shard *shard, Event *event, const void *parcel);
