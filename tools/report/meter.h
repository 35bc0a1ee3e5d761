/* A tap on one port that adds up how long it has been sending on each VL. It is touched only by
 * the port's own shard, and between windows. */
#pragma once

#include "models/link/port.h"

enum { ALL_VLS = MANAGEMENT_VL + 1 };

typedef struct {
    Tap tap;
    const Port *port;
    uint16_t used_vls;
    uint8_t last_vl;
    SimTime last_start, last_end;
    SimTime data_arrives; /* the last packet that was not management's */
    SimTime busy[ALL_VLS];
} Meter;

void meter_attach(Meter *meter, Port *port);
/* A packet that is still leaving counts as far as it has come. */
SimTime meter_busy_time(const Meter *meter, unsigned vl, SimTime now);
