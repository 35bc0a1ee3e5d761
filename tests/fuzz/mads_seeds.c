/* A request of each kind, with enough in it to get past its first checks. */
#include "models/mgmt/group_tables.h"
#include "models/mgmt/handshake.h"
#include "models/node/adapter.h"
#include "models/wire/gmp.h"
#include "models/wire/sa.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/mads.h"
#include "tools/serve/protocol.h"

/* In the first fabric of trial.c */
enum { MASTER_LID = 1, H1_LID = 2, STANDBY_LID = 4, H1_GUID = 0x100004 };
enum { CM_REQUEST = 0x10, CM_REPLY = 0x13 };

typedef struct {
    uint8_t class, method;
    uint16_t attribute, dlid;
    uint64_t modifier; /* or the SA's components */
    struct {
        Field field;
        uint64_t value;
    } data[4];
} Sample;

#define SET(attribute, modifier) CLASS_DIRECTED_SMP, METHOD_SET, attribute, 0, modifier
#define SET_PORT(port, ...)                                                                        \
    SET(ATTRIBUTE_PORT_INFO, port),                                                                \
    {                                                                                              \
        {PORT_INFO_NEIGHBOR_MTU, MAX_MTU_CODE}, __VA_ARGS__                                        \
    }
#define SMP(method, attribute, dlid) CLASS_LID_ROUTED_SMP, method, attribute, dlid
#define SA(method, attribute) CLASS_SA, method, attribute, MASTER_LID
#define MEMBER(method)                                                                             \
    SA(method, SA_MEMBER_RECORD), MEMBER_COMPONENTS,                                               \
    {                                                                                              \
        {MEMBER_RECORD_MGID_HIGH, UINT64_C(0xFF12) << 48}, {MEMBER_RECORD_MGID_LOW, 1},            \
            {MEMBER_RECORD_PORT_GUID, H1_GUID},                                                    \
        {                                                                                          \
            MEMBER_RECORD_JOIN_STATE, JOIN_FULL                                                    \
        }                                                                                          \
    }

static const Sample samples[] = {
    {SET(ATTRIBUTE_SWITCH_INFO, 0), {{SWITCH_INFO_LFT_TOP, 4}}},
    {SET_PORT(1, {PORT_INFO_PHYSICAL_STATE, PHYS_DISABLED})},
    {SET_PORT(3, {PORT_INFO_STATE, PORT_DOWN}, {PORT_INFO_OPERATIONAL_VLS, 1})},
    {SET_PORT(4, {PORT_INFO_HOQ_LIFE, 1}, {PORT_INFO_ENFORCE_INBOUND, true})},
    {SET(ATTRIBUTE_VENDOR_PORT_INFO, 1), {{0}}},
    {SET(ATTRIBUTE_PKEY_TABLE, 4 << PKEY_PORT_SHIFT), {{0}}},
    {SET(ATTRIBUTE_SL_TO_VL, SL2VL_ALL_INPUTS | 1), {{0}}},
    {SET(ATTRIBUTE_VL_ARBITRATION, VLARB_LOW_BLOCK << 16 | 1), {{0}}},
    {SET(ATTRIBUTE_LFT, 0), {{0}}},
    {SET(ATTRIBUTE_MFT, 0), {{0}}},
    {SET(ATTRIBUTE_ADAPTIVE_INFO, 0), {{0}}},
    {SET(ATTRIBUTE_ADAPTIVE_INFO + 1, 0), {{0}}},
    {SET(ATTRIBUTE_ADAPTIVE_INFO + 2, 0), {{0}}},
    {SMP(METHOD_GET, ATTRIBUTE_GUID_INFO, MASTER_LID), .modifier = 0},
    {SMP(METHOD_SET, ATTRIBUTE_SL_TO_VL, H1_LID), .modifier = 0},
    {SMP(METHOD_SET, ATTRIBUTE_PKEY_TABLE, H1_LID), .modifier = 0},
    {SMP(METHOD_SET, ATTRIBUTE_PORT_INFO, STANDBY_LID),
     1,
     {{PORT_INFO_NEIGHBOR_MTU, 1}, {PORT_INFO_LID, 1}, {PORT_INFO_CLIENT_REREGISTER, true}}},
    {SMP(METHOD_SET, ATTRIBUTE_SM_INFO, STANDBY_LID), .modifier = SM_INFO_HANDOVER},
    {SMP(METHOD_GET, ATTRIBUTE_SM_INFO, MASTER_LID),
     0,
     {{SM_INFO_GUID, 1}, {SM_INFO_PRIORITY, 15}, {SM_INFO_STATE, SM_MASTER}}},
    {SMP(METHOD_TRAP, ATTRIBUTE_NOTICE, MASTER_LID), .modifier = 0},
    {SA(METHOD_GET, ATTRIBUTE_CLASS_PORT_INFO), .modifier = 0},
    {SA(METHOD_GET_TABLE, SA_NODE_RECORD), .modifier = 1},
    {SA(METHOD_GET_TABLE, SA_PORT_INFO_RECORD), .modifier = 0},
    {SA(METHOD_GET_TABLE, SA_SWITCH_INFO_RECORD), .modifier = 0},
    {SA(METHOD_GET_TABLE, SA_SM_INFO_RECORD), .modifier = 0},
    {SA(METHOD_GET_TABLE, SA_LINK_RECORD), .modifier = 0},
    {SA(METHOD_GET_TABLE, SA_PATH_RECORD), PATH_BY_SLID, {{PATH_RECORD_SLID, 1}}},
    {MEMBER(METHOD_SET)},
    {MEMBER(METHOD_DELETE)},
    {CLASS_PERFORMANCE, METHOD_SET, PERFORMANCE_COUNTERS, 1, 0, {{COUNTERS_SELECT, 0xFFFF}}},
    {CLASS_PING, METHOD_GET, 0, 1, 0, {{VENDOR_MAD_OUI, PING_OUI}}},
    {CLASS_CM, METHOD_SEND, CM_REQUEST, STANDBY_LID, 0, {{CM_LOCAL_ID, FIRST_DATA_QP}}},
    {CLASS_CM, METHOD_SEND, CM_REPLY, STANDBY_LID, 0, {{CM_LOCAL_ID, FIRST_DATA_QP}}},
};

static unsigned data_offset(unsigned class)
{
    enum { CM_DATA = 24 };
    return class == CLASS_SA     ? SA_DATA
           : class == CLASS_CM   ? CM_DATA
           : class == CLASS_PING ? 0
                                 : SMP_DATA;
}

static void append_part(GString *seed, unsigned lead, const void *datagram, size_t size)
{
    g_string_append_c(g_string_append(seed, PART_SEPARATOR), (char)lead);
    g_string_append_len(seed, datagram, (gssize)size);
}

/* A directed route leaves by port 1, if it has a hop. The zeros after it are left off. */
static void append_mad(GString *seed, unsigned lead, const Sample *sample, unsigned hops)
{
    MadMessage message = {.dlid = GUINT16_TO_BE(sample->dlid), .length = GUINT64_TO_BE(MAD_BYTES)};
    uint8_t *mad = message.mad;
    mad_init(mad, sample->class, sample->method, sample->attribute);
    field_set(mad, sample->class == CLASS_SA ? SA_COMPONENTS : SMP_MODIFIER, sample->modifier);
    field_set(mad, SMP_CLASS_VERSION, sample->class == CLASS_SA ? SA_VERSION : MAD_VERSION);
    if (sample->class == CLASS_DIRECTED_SMP) {
        smp_init(mad, sample->method, sample->attribute, sample->modifier);
        field_set(mad, SMP_HOP_COUNT, hops);
        mad[SMP_INITIAL_PATH + 1] = 1;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(sample->data) && sample->data[i].value; i++)
        field_set(mad + data_offset(sample->class), sample->data[i].field, sample->data[i].value);
    append_part(seed, lead, &message, offsetof(MadMessage, mad) + SMP_INITIAL_PATH + 4);
}

static GString *manager_claim(const char *fabric)
{
    ControlMessage claim = {CONTROL_MAGIC, AT_H1, CONTROL_SET_MANAGER, .is_manager = true};
    GString *seed = g_string_new(fabric);
    append_part(seed, TO_CONTROL + AT_H1 + THEN_SECONDS, &claim, sizeof claim);
    return seed;
}

/* Clients bring up the fabric that has no manager. */
static GString *bring_up(void)
{
    GString *seed = manager_claim("3");
    append_mad(seed, AT_SW0, &samples[0], 0);
    for (unsigned state = PORT_ARMED; state <= PORT_ACTIVE; state++) {
        for (unsigned host = AT_H0; host <= AT_H2; host++) {
            append_mad(seed, AT_SW0, &(Sample){SET_PORT(host + 1, {PORT_INFO_STATE, state})}, 0);
            append_mad(seed, host + THEN_MICROSECONDS,
                       &(Sample){SET_PORT(1, {PORT_INFO_STATE, state}, {PORT_INFO_LID, host + 1},
                                          {PORT_INFO_SM_LID, 2})},
                       0);
        }
    }
    return seed;
}

void add_mad_seeds(GPtrArray *seeds)
{
    for (const Sample *sample = samples; sample < samples + G_N_ELEMENTS(samples); sample++) {
        GString *seed = g_string_new(sample->attribute >= ATTRIBUTE_ADAPTIVE_INFO ? "1" : "0");
        append_mad(seed, AT_H1 + THEN_SECONDS, sample, 1);
        g_ptr_array_add(seeds, g_string_free_to_bytes(seed));
    }
    g_ptr_array_add(seeds, g_string_free_to_bytes(manager_claim("0")));
    g_ptr_array_add(seeds, g_string_free_to_bytes(manager_claim("2")));
    g_ptr_array_add(seeds, g_string_free_to_bytes(bring_up()));
}
