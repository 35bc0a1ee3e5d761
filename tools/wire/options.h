/* The flags of `ibfab wire`. */
#pragma once

#include "models/phy/fec.h"
#include "sim/params.h"

typedef enum {
    WIRE_SEND,
    WIRE_WRITE,
    WIRE_READ,
    WIRE_READ_RESPONSE,
    WIRE_FETCH_ADD,
    WIRE_CMP_SWAP,
    WIRE_ACK,
    WIRE_NAK,
    WIRE_FLOW_CONTROL,
    WIRE_IDLE,
    WIRE_SKIP,
    WIRE_TS1,
    WIRE_TS2,
    WIRE_MARKER,
} WireOp;

typedef enum { WIRE_ONLY, WIRE_FIRST, WIRE_MIDDLE, WIRE_LAST } WirePart;

/* NULL-terminated. The options hold indices into them. */
extern const char *const wire_op_names[], *const wire_transport_names[], *const wire_part_names[];

typedef struct {
    LinkSpeed speed;
    LinkWidth width;
    FecMode fec;
    WireOp op;
    int transport;
    WirePart part;
    int64_t size, sl, vl, slid, dlid, qp, psn, immediate, fctbs, fccl, packet;
    bool grh, bad, all;
    GStrv flips;
    char *skew, *pcap, *json, *svg, *vcd;
    ParamMask given;
} WireOptions;

/* Refuses a flag that would have no effect. The options need clearing even if this fails. */
bool wire_options_parse(WireOptions *options, char ***argv, GError **error);
bool wire_option_given(const WireOptions *options, const char *name);
void wire_options_clear(WireOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WireOptions, wire_options_clear)

/* Puts "ibfab wire: --name: " before an error that is already set. */
bool blame_flag(GError **error, const char *name);
