/* What a scenario can say about SL-to-VL maps and VL arbitration, and the tables made from it. */
#pragma once

#include "models/wire/packet.h"
#include "sim/params.h"

typedef struct {
    GStrv sl2vl, vlarb_high, vlarb_low; /* an item may itself hold a list with commas */
    int64_t high_limit;
} QosConfig;

extern const ParamGroup qos_params;

enum { QOS_MAX_WEIGHTS = 64 };

/* A VL arbitration table. */
typedef struct {
    uint8_t count;
    struct {
        uint8_t vl, weight;
    } entries[QOS_MAX_WEIGHTS];
} QosWeights;

typedef struct {
    uint8_t sl2vl[SL_COUNT]; /* MANAGEMENT_VL drops the SL */
    QosWeights high, low;
    uint8_t high_limit;
} QosTables;

/* Parses `config` for `vls` data VLs and fills in the defaults; a zeroed config gives just those.
 * On failure `key`, unless NULL, gets the name of the parameter at fault. */
bool qos_tables_parse(const QosConfig *config, unsigned vls, QosTables *tables, const char **key,
                      GError **error);
/* Whether an arbitration entry lets `vl` send. */
bool qos_serves_vl(const QosTables *tables, unsigned vl);

/* Other tables for one output port. Where two overrides set the same thing, the later one wins. */
typedef struct {
    uint64_t node_guid;
    uint8_t output_port;
    bool has_input_port; /* the SL-to-VL map is for packets from one port of a switch only */
    uint8_t input_port;
    bool sets_sl2vl, sets_arbitration; /* which parts of `tables` count */
    QosTables tables;
} QosOverride;
