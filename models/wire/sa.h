/* The codes of subnet administration. Its fields are in the table of fields.h. */
#pragma once

#include "models/wire/smp.h"

enum {
    CLASS_SA = 0x03,
    SA_VERSION = 2,
    SA_DATA = 56, /* the record's offset in the MAD */
    SA_PATH_RECORD = 0x35,
    PATH_RECORD_BYTES = 64,
    SELECTOR_EXACTLY = 2,
};

#define GENERAL_SERVICES_QKEY UINT32_C(0x80010000)
enum { GENERAL_SERVICES_QP = 1 };

enum { SA_NO_RECORDS = 0x300, SA_INSUFFICIENT_COMPONENTS = 0x600 }; /* beside MadStatus */

/* The fields of a PathRecord that a request has filled in. */
enum { PATH_BY_DGID = 1 << 2, PATH_BY_SGID = 1 << 3, PATH_BY_DLID = 1 << 4, PATH_BY_SLID = 1 << 5 };
