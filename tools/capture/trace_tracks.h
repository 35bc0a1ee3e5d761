/* The tracks of a trace, and what each kind of record draws on them. */
#pragma once

#include "tools/capture/sorter.h"
#include "tools/scenario/scenario.h"

/* At one port and instant, they happen in this order. */
typedef enum {
    RECORD_CREDITS_ARRIVED,
    RECORD_WAIT,
    RECORD_CREDITS_SPENT,
    RECORD_LINK_PACKET,
    RECORD_PACKET,
    RECORD_MESSAGE,
} RecordKind;

typedef struct {
    Stamp stamp;
    SimTime from, to;
    uint8_t vl;
    union {
        struct {
            uint32_t fctbs, fccl, mask;
            bool resets; /* the link has come up anew */
            bool shows;  /* the packet that spent them is in the trace */
        } credits;
        uint16_t waiting_vls;
        struct {
            const Endpoint *sender; /* NULL for a MAD */
            uint32_t psn;
            uint16_t length, attribute;
            uint8_t opcode, method;
        } packet;
        struct {
            const Endpoint *receiver;
            uint32_t bytes;
        };
    };
} TraceRecord;

typedef struct Tracks Tracks;

Tracks *tracks_open(const Scenario *scenario, CaptureFilter filter, FILE *stream);
/* Adds the manager's work and the scenario's events, ends the file and frees the tracks. A warning
 * is appended as an owned string. */
void tracks_close(Tracks *tracks, GPtrArray *warnings);

/* A Sorter's `emit`. */
void tracks_draw(void *tracks, void *record);
bool tracks_are_full(const Tracks *tracks);
