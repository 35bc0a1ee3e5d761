/* The codes of performance management and of ibping. Their fields are in field_table.h. */
#pragma once

#include "models/wire/smp.h"

enum {
    CLASS_PERFORMANCE = 0x04,
    PERFORMANCE_DATA = 64,            /* the attribute's offset in the MAD */
    PERFORMANCE_COUNTERS = 0x12,      /* PortCounters: the fields COUNTERS_* */
    PERFORMANCE_WIDE_COUNTERS = 0x1D, /* PortCountersExtended: WIDE_COUNTERS_* */
    PERFORMANCE_ALL_PORTS = 0xFF,     /* as PortSelect */
};

/* A ping is a Get of attribute 0 with this OUI. Its answer has the responder's name as text. */
enum { CLASS_PING = 0x32, PING_OUI = 0x001405, PING_DATA = 40 };
