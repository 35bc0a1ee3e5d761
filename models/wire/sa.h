/* The codes of subnet administration. Its fields are in field_table.h. */
#pragma once

#include "models/wire/smp.h"

enum {
    CLASS_SA = 0x03,
    SA_VERSION = 2,
    SA_DATA = 56,   /* the record's offset in the MAD */
    SA_HEADER = 36, /* where RMPP's payload starts */
    SA_NODE_RECORD = 0x11,
    SA_PORT_INFO_RECORD = 0x12,
    SA_SWITCH_INFO_RECORD = 0x14,
    SA_SM_INFO_RECORD = 0x18,
    SA_LINK_RECORD = 0x20,
    SA_PATH_RECORD = 0x35,
    PATH_RECORD_BYTES = 64,
    SA_MEMBER_RECORD = 0x38,
    MEMBER_RECORD_BYTES = 56,
    SELECTOR_EXACTLY = 2,
};

#define GENERAL_SERVICES_QKEY UINT32_C(0x80010000)
enum { GENERAL_SERVICES_QP = 1 };

/* Beside MadStatus */
enum {
    SA_REQUEST_INVALID = 0x200,
    SA_NO_RECORDS = 0x300,
    SA_TOO_MANY_RECORDS = 0x400,
    SA_INSUFFICIENT_COMPONENTS = 0x600,
};

enum { RMPP_VERSION = 1, RMPP_DATA = 1, RMPP_ACTIVE = 1, RMPP_FIRST = 2, RMPP_LAST = 4 };

/* The fields of a PathRecord that a request has filled in. */
enum {
    PATH_BY_DGID = 1 << 2,
    PATH_BY_SGID = 1 << 3,
    PATH_BY_DLID = 1 << 4,
    PATH_BY_SLID = 1 << 5,
    PATH_BY_PKEY = 1 << 13,
};

/* Those that a join or a leave needs: MGID, PortGID and JoinState. */
enum { MEMBER_COMPONENTS = 1 << 0 | 1 << 1 | 1 << 16 };

typedef enum { JOIN_FULL = 1, JOIN_NON_MEMBER = 2, JOIN_SEND_ONLY = 4 } JoinState;
enum { JOIN_RECEIVES = JOIN_FULL | JOIN_NON_MEMBER };

enum { LEAST_RATE_CODE = 2, MOST_RATE_CODE = 24 };

/* 0 for a code that stands for no rate. */
unsigned mbps_of_code(unsigned code);
/* The highest rate that is not above `mbps`. */
unsigned code_of_rate(unsigned mbps);
