/* What a queue pair needs to know of the way to its peer: the heart of a PathRecord. */
#pragma once

#include <stdint.h>

typedef struct {
    uint16_t slid, dlid;
    uint16_t mtu; /* bytes */
    uint8_t sl, return_sl;
} Path;
