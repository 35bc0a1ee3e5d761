/* What all MADs share, and the codes of subnet management. The fields are in field_table.h, where
 * those from SMP_BASE_VERSION to SMP_MODIFIER serve as the header of every class. */
#pragma once

#include "models/wire/fields.h"
#include "models/wire/packet.h"

enum {
    MAD_VERSION = 1,
    CLASS_LID_ROUTED_SMP = 0x01,
    CLASS_DIRECTED_SMP = 0x81,
    /* Offsets in the MAD. Both paths count from index 1. */
    SMP_DATA = 64,
    SMP_INITIAL_PATH = 128,
    SMP_RETURN_PATH = 192,
    SMP_DATA_BYTES = 64,
    SMP_DATA_WORDS = 32, /* of 16 bits */
    SMP_MAX_HOPS = 63,
};

typedef enum {
    METHOD_GET = 0x01,
    METHOD_SET = 0x02,
    METHOD_SEND = 0x03, /* takes no answer */
    METHOD_TRAP = 0x05,
    METHOD_TRAP_REPRESS = 0x07,
    METHOD_IS_RESPONSE = 0x80,
    METHOD_GET_TABLE = 0x12,
    METHOD_DELETE = 0x15,
    METHOD_GET_RESPONSE = 0x81,
} MadMethod;

typedef enum {
    MAD_OK = 0,
    MAD_BAD_VERSION = 0x04,
    MAD_BAD_METHOD = 0x08,
    MAD_BAD_ATTRIBUTE = 0x0C, /* or one that the method does not apply to */
    MAD_BAD_VALUE = 0x1C,     /* in the attribute or its modifier */
} MadStatus;

typedef enum {
    ATTRIBUTE_CLASS_PORT_INFO = 0x01, /* in every class but those of SMPs */
    ATTRIBUTE_NOTICE = 0x02,
    ATTRIBUTE_NODE_DESCRIPTION = 0x10,
    ATTRIBUTE_NODE_INFO = 0x11,
    ATTRIBUTE_SWITCH_INFO = 0x12,
    ATTRIBUTE_GUID_INFO = 0x14,          /* block */
    ATTRIBUTE_PORT_INFO = 0x15,          /* the modifier is the port */
    ATTRIBUTE_PKEY_TABLE = 0x16,         /* port << 16 | block */
    ATTRIBUTE_SL_TO_VL = 0x17,           /* input port << 8 | output port, and wildcards */
    ATTRIBUTE_VL_ARBITRATION = 0x18,     /* block << 16 | port */
    ATTRIBUTE_LFT = 0x19,                /* block */
    ATTRIBUTE_MFT = 0x1B,                /* position << 28 | block */
    ATTRIBUTE_SM_INFO = 0x20,            /* in a Set, what the manager is to do */
    ATTRIBUTE_VENDOR_PORT_INFO = 0xFF90, /* port */
} SmpAttribute;

typedef enum { SM_NOT_ACTIVE, SM_DISCOVERING, SM_STANDBY, SM_MASTER } SmState;

enum {
    SM_INFO_HANDOVER = 1,
    SM_INFO_ACKNOWLEDGE = 2,
    VENDOR_SPEED_FDR10 = 1,
    CAP_IS_SM = 0x2, /* in PortInfo's CapabilityMask */
    NOTICE_URGENT = 1,
    NOTICE_INFORMATIONAL = 4,
    TRAP_LINK_STATE = 128,
    TRAP_CAPABILITIES = 144,
    SUBNET_TIMEOUT = 18, /* OpenSM's: no packet lives longer than 4.096 us times 2 to this power */
};

enum {
    SL2VL_ALL_OUTPUTS = 1 << 16,
    SL2VL_ALL_INPUTS = 1 << 17,
    VLARB_LOW_BLOCK = 1, /* each table has two blocks */
    VLARB_HIGH_BLOCK = 3,
    VLARB_LAST_BLOCK = 4,
    VLARB_BLOCK_ENTRIES = 32,
    PKEY_PORT_SHIFT = 16,
    PKEY_BLOCK_MASK = 0xFFFF,
    MFT_POSITION_SHIFT = 28,
    MFT_BLOCK_MASK = 0x1FF,
};

/* PortInfo's codes for MTUs (256 to 4096) and for numbers of data VLs (1, 2, 4, 8, 15). */
enum { MAX_MTU_CODE = 5 };

static inline unsigned mtu_of_code(unsigned code)
{
    return 128U << code;
}

static inline unsigned code_of_mtu(unsigned mtu)
{
    return g_bit_storage(mtu) - 8;
}

static inline unsigned vls_of_code(unsigned code)
{
    return MIN(1U << code >> 1, MAX_DATA_VLS);
}

/* The least code that covers `vls`. */
static inline unsigned code_of_vls(unsigned vls)
{
    return g_bit_storage(2 * vls - 1);
}

/* For an attribute that is a block of P_Keys or port masks. */
static inline void smp_put_words(uint8_t *data, const uint16_t words[SMP_DATA_WORDS])
{
    for (size_t i = 0; i < SMP_DATA_WORDS; i++) {
        data[2 * i] = words[i] >> 8;
        data[2 * i + 1] = (uint8_t)words[i];
    }
}

static inline void smp_get_words(const uint8_t *data, uint16_t words[SMP_DATA_WORDS])
{
    for (size_t i = 0; i < SMP_DATA_WORDS; i++)
        words[i] = data[2 * i] << 8 | data[2 * i + 1];
}

static inline unsigned vlarb_first_entry(unsigned block)
{
    return (block - VLARB_LOW_BLOCK) % 2 * VLARB_BLOCK_ENTRIES;
}

static inline void mad_init(uint8_t mad[MAD_BYTES], unsigned class, MadMethod method,
                            unsigned attribute)
{
    memset(mad, 0, MAD_BYTES);
    field_set(mad, SMP_BASE_VERSION, MAD_VERSION);
    field_set(mad, SMP_CLASS, class);
    field_set(mad, SMP_CLASS_VERSION, MAD_VERSION);
    field_set(mad, SMP_METHOD, method);
    field_set(mad, SMP_ATTRIBUTE, attribute);
}

/* Starts an SMP that is routed by its path all the way, with no hops yet. */
static inline void smp_init(uint8_t mad[MAD_BYTES], MadMethod method, SmpAttribute attribute,
                            uint32_t modifier)
{
    mad_init(mad, CLASS_DIRECTED_SMP, method, attribute);
    field_set(mad, SMP_MODIFIER, modifier);
    field_set(mad, SMP_DR_SLID, PERMISSIVE_LID);
    field_set(mad, SMP_DR_DLID, PERMISSIVE_LID);
}

static inline bool mad_is_smp(const uint8_t mad[MAD_BYTES])
{
    unsigned class = field_get(mad, SMP_CLASS);
    return class == CLASS_LID_ROUTED_SMP || class == CLASS_DIRECTED_SMP;
}

/* A TrapRepress answers its trap. */
static inline bool mad_is_answer(const uint8_t mad[MAD_BYTES])
{
    unsigned method = field_get(mad, SMP_METHOD);
    return method & METHOD_IS_RESPONSE || method == METHOD_TRAP_REPRESS;
}

/* Whether a request is one that an agent passes on to the port's manager. */
static inline bool smp_is_for_manager(const uint8_t mad[MAD_BYTES])
{
    unsigned method = field_get(mad, SMP_METHOD);
    if (method == METHOD_TRAP)
        return field_get(mad, SMP_CLASS) == CLASS_LID_ROUTED_SMP;
    return field_get(mad, SMP_ATTRIBUTE) == ATTRIBUTE_SM_INFO &&
           (method == METHOD_GET || method == METHOD_SET);
}

/* Turns a request into its answer. Only a directed route has the D bit. */
static inline void mad_answer(uint8_t mad[MAD_BYTES], unsigned status)
{
    unsigned method = field_get(mad, SMP_METHOD);
    bool has_own_answer =
        method == METHOD_DELETE || (method == METHOD_GET_TABLE && !mad_is_smp(mad));
    field_set(mad, SMP_STATUS, status);
    field_set(mad, SMP_METHOD, has_own_answer ? method | METHOD_IS_RESPONSE : METHOD_GET_RESPONSE);
    field_set(mad, SMP_RETURNING, field_get(mad, SMP_CLASS) == CLASS_DIRECTED_SMP);
}
