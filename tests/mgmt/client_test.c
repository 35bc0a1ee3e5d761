#include "models/mgmt/client.h"

#include "models/mgmt/performance.h"
#include "models/mgmt/station.h"
#include "models/wire/sa.h"
#include "tests/support/test.h"
#include "tools/run/live.h"

/* h0 to h3 have the LIDs 1 to 4, the leaves 5 and 6, and the spine 7. The client is at h1. */
enum { H0 = 1, H1, H2, H3, LEAF0, LEAF1, SPINE };

typedef struct {
    Live *live;
    MadClient *client;
    uint8_t mad[MAD_BYTES];
    unsigned received;
} Desk;

static void receive(void *context, const uint8_t mad[MAD_BYTES], G_GNUC_UNUSED MadPeer from)
{
    Desk *desk = context;
    memcpy(desk->mad, mad, MAD_BYTES);
    desk->received++;
}

static Desk *desk_new(const char *assignment)
{
    Desk *desk = g_new0(Desk, 1);
    desk->live = live_open(&(LiveOptions){.fabric = "leaf-spine:leaves=2,spines=1,hosts=2",
                                          .assignments = (const char *[]){assignment, NULL}},
                           NULL);
    ck_assert(desk->live && live_bring_up(desk->live, NULL));
    desk->client = mad_client_new(desk->live->fabric->management, (PortRef){1, 1}, receive, desk);
    return desk;
}

static void desk_free(Desk *desk)
{
    mad_client_free(desk->client);
    live_free(desk->live);
    g_free(desk);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Desk, desk_free)

/* Sends `mad`, and returns whether an answer has replaced it. */
static bool exchange(Desk *desk, uint16_t lid)
{
    unsigned before = desk->received;
    mad_client_send(desk->client, desk->mad, (MadPeer){.lid = lid});
    ck_assert(live_advance(desk->live, live_now(desk->live) + 5 * SIM_US, NULL, NULL, NULL));
    return desk->received > before;
}

static const struct {
    uint16_t dlid, dr_slid, dr_dlid;
    const char *path, *answerer;
} routes[] = {
    {PERMISSIVE_LID, PERMISSIVE_LID, PERMISSIVE_LID, "\1\3\2", "leaf1"},
    {SPINE, H1, PERMISSIVE_LID, "\2\2", "h3"},
    {PERMISSIVE_LID, PERMISSIVE_LID, H2, "\1\3", "h2"},
    {LEAF0, H1, H3, "\3", "h3"},
    {H2, H1, PERMISSIVE_LID, "", "h2"},
    {H2, H1, PERMISSIVE_LID, "\1", NULL},               /* an adapter does not forward, */
    {PERMISSIVE_LID, PERMISSIVE_LID, H2, "\1\1", NULL}, /* by either means */
    {SPINE, 99, PERMISSIVE_LID, "\2", NULL},
};

TEST_ROWS(a_route_may_begin_and_end_by_lid, G_N_ELEMENTS(routes))
{
    g_autoptr(Desk) desk = desk_new(NULL);
    smp_init(desk->mad, METHOD_GET, ATTRIBUTE_NODE_DESCRIPTION, 0);
    field_set(desk->mad, SMP_TRANSACTION, 0x1234);
    field_set(desk->mad, SMP_DR_SLID, routes[_i].dr_slid);
    field_set(desk->mad, SMP_DR_DLID, routes[_i].dr_dlid);
    field_set(desk->mad, SMP_HOP_COUNT, strlen(routes[_i].path));
    memcpy(desk->mad + SMP_INITIAL_PATH + 1, routes[_i].path, strlen(routes[_i].path));
    ck_assert_pstr_eq(exchange(desk, routes[_i].dlid) ? (char *)desk->mad + SMP_DATA : NULL,
                      routes[_i].answerer);
    ck_assert_uint_eq(field_get(desk->mad, SMP_TRANSACTION), 0x1234);
}

static const struct {
    unsigned class, version, method, attribute, port, status;
} requests[] = {
    {CLASS_PERFORMANCE, 1, METHOD_GET, PERFORMANCE_COUNTERS, 3, 0},
    {CLASS_PERFORMANCE, 1, METHOD_GET, PERFORMANCE_COUNTERS, 4, 0x1C},
    {CLASS_PERFORMANCE, 2, METHOD_GET, PERFORMANCE_COUNTERS, 1, 0x04},
    {CLASS_PERFORMANCE, 1, METHOD_GET, 0x15, 1, 0x0C},
    {CLASS_PERFORMANCE, 1, METHOD_SET, ATTRIBUTE_CLASS_PORT_INFO, 0, 0x0C},
    {CLASS_PING, 1, METHOD_GET, 0, 0, 0x0C},
    {0x21, 2, METHOD_GET, 0x11, 0, 0x0C},
    {CLASS_LID_ROUTED_SMP, 1, METHOD_GET, ATTRIBUTE_SM_INFO, 0, 0x0C},
};

TEST_ROWS(a_request_that_a_node_cannot_serve_gets_the_proper_status, G_N_ELEMENTS(requests))
{
    g_autoptr(Desk) desk = desk_new(NULL);
    mad_init(desk->mad, requests[_i].class, requests[_i].method, requests[_i].attribute);
    field_set(desk->mad, SMP_CLASS_VERSION, requests[_i].version);
    field_set(desk->mad + PERFORMANCE_DATA, COUNTERS_PORT, requests[_i].port);
    ck_assert(exchange(desk, LEAF1));
    ck_assert_uint_eq(field_get(desk->mad, SMP_STATUS), requests[_i].status);
}

static uint64_t ask_counter(Desk *desk, MadMethod method, unsigned port, unsigned select,
                            Field counter)
{
    mad_init(desk->mad, CLASS_PERFORMANCE, method,
             field_layout(counter) == LAYOUT_COUNTERS ? PERFORMANCE_COUNTERS
                                                      : PERFORMANCE_WIDE_COUNTERS);
    field_set(desk->mad + PERFORMANCE_DATA, COUNTERS_PORT, port);
    field_set(desk->mad + PERFORMANCE_DATA, COUNTERS_SELECT, select);
    ck_assert(exchange(desk, LEAF1));
    return field_get(desk->mad + PERFORMANCE_DATA, counter);
}

TEST(counters_saturate_sum_over_all_ports_and_are_reset_one_by_one)
{
    g_autoptr(Desk) desk = desk_new(NULL);
    Port *first = fabric_port(desk->live->fabric, (PortRef){LEAF1 - 1, 1}),
         *second = fabric_port(desk->live->fabric, (PortRef){LEAF1 - 1, 2});
    first->xmit_words = UINT64_C(5) << 32;
    first->cold->errors[LINK_DOWNED] = second->cold->errors[LINK_DOWNED] = 200;
    first->cold->errors[RCV_ERRORS] = second->cold->errors[RCV_ERRORS] = 200;
    ck_assert_uint_eq(ask_counter(desk, METHOD_GET, 1, 0, COUNTERS_XMIT_DATA), UINT32_MAX);
    ck_assert_uint_eq(ask_counter(desk, METHOD_GET, 1, 0, WIDE_COUNTERS_XMIT_DATA), UINT64_C(5)
                                                                                        << 32);
    ck_assert_uint_eq(ask_counter(desk, METHOD_GET, 0xFF, 0xFFFF, COUNTERS_LINK_DOWNED), 255);
    ck_assert_uint_eq(ask_counter(desk, METHOD_SET, 0xFF, 1 << 2, COUNTERS_RCV_ERRORS), 400);
    second->cold->errors[LINK_DOWNED]++;
    ck_assert_uint_eq(ask_counter(desk, METHOD_GET, 0xFF, 0, COUNTERS_LINK_DOWNED), 1);
}

TEST(a_switch_forwards_up_to_its_linear_fdb_top_and_no_further)
{
    g_autoptr(Desk) desk = desk_new(NULL);
    mad_init(desk->mad, CLASS_LID_ROUTED_SMP, METHOD_SET, ATTRIBUTE_SWITCH_INFO);
    field_set(desk->mad + SMP_DATA, SWITCH_INFO_LFT_TOP, LEAF1);
    ck_assert(exchange(desk, LEAF0));
    for (int lid = LEAF1; lid <= SPINE; lid++) {
        mad_init(desk->mad, CLASS_PERFORMANCE, METHOD_GET, ATTRIBUTE_CLASS_PORT_INFO);
        ck_assert_int_eq(exchange(desk, lid), lid == LEAF1);
    }
}

TEST(a_map_that_would_strand_a_connected_queue_pair_is_refused)
{
    g_autoptr(Desk) desk = desk_new("traffic={from: h2, to: h3}");
    ck_assert(live_advance(desk->live, SIM_NEVER, NULL, NULL, NULL));
    for (unsigned sl = 0; sl < 2; sl++) {
        mad_init(desk->mad, CLASS_LID_ROUTED_SMP, METHOD_SET, ATTRIBUTE_SL_TO_VL);
        desk->mad[SMP_DATA] = sl ? 0x07 : 0x70;
        ck_assert(exchange(desk, H2));
        ck_assert_uint_eq(field_get(desk->mad, SMP_STATUS), sl ? MAD_OK : MAD_BAD_VALUE);
    }
}

static unsigned pick(Random *random, const unsigned *choices, size_t count)
{
    return choices[random_below(random, count)];
}
#define PICK(...)                                                                                  \
    pick(random, (const unsigned[]){__VA_ARGS__},                                                  \
         sizeof((const unsigned[]){__VA_ARGS__}) / sizeof(unsigned))

/* Mostly sound in its header, so that it gets far. Small bytes make valid ports and lanes. */
static void draw_mad(Random *random, uint8_t *mad)
{
    unsigned most = PICK(2, 5, 256);
    for (size_t i = 0; i < MAD_BYTES; i++)
        mad[i] = random_below(random, most);
    unsigned class = PICK(CLASS_LID_ROUTED_SMP, CLASS_LID_ROUTED_SMP, CLASS_DIRECTED_SMP, CLASS_SA,
                          CLASS_PERFORMANCE, mad[1]);
    field_set(mad, SMP_BASE_VERSION, MAD_VERSION);
    field_set(mad, SMP_CLASS, class);
    field_set(mad, SMP_CLASS_VERSION, class == CLASS_SA ? SA_VERSION : MAD_VERSION);
    field_set(
        mad, SMP_METHOD,
        PICK(METHOD_GET, METHOD_SET, METHOD_SET, METHOD_GET_TABLE, METHOD_GET_RESPONSE, mad[3]));
    field_set(mad, SMP_RETURNING, PICK(0, 0, 0, 1));
    field_set(mad, SMP_HOP_POINTER, PICK(0, 0, mad[6]));
    field_set(mad, SMP_ATTRIBUTE,
              PICK(0x10 + random_below(random, 17), SA_PATH_RECORD, ATTRIBUTE_SL_TO_VL,
                   0x10 + random_below(random, 17)));
    field_set(mad, SMP_MODIFIER,
              PICK(mad[23], mad[22] << 8 | mad[23], mad[21] << 16 | mad[23],
                   field_get(mad, SMP_MODIFIER)));
    field_set(mad, SMP_DR_SLID, PICK(PERMISSIVE_LID, H1, mad[33]));
    field_set(mad, SMP_DR_DLID, PICK(PERMISSIVE_LID, mad[35]));
}

/* Random Sets soon ruin the routes, so each row starts afresh. The sanitizers see the rest. */
TEST_ROWS(random_mads_under_traffic_get_at_most_one_answer_and_leave_the_agents_working, 12)
{
    g_autoptr(Desk) desk = desk_new("traffic={pattern: all-to-all, duration: 1s, rate: 1Gb/s}");
    Random random = {_i};
    for (unsigned sent = 0; sent < 400; sent++) {
        unsigned before = desk->received;
        draw_mad(&random, desk->mad);
        exchange(desk, random_below(&random, SPINE + 2));
        ck_assert_uint_le(desk->received, before + 1);
    }
    ck_assert_uint_gt(desk->received, 20);
    smp_init(desk->mad, METHOD_GET, ATTRIBUTE_NODE_DESCRIPTION, 0);
    ck_assert(exchange(desk, PERMISSIVE_LID));
    ck_assert_str_eq((char *)desk->mad + SMP_DATA, "h1");
}
