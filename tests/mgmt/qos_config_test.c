#include "models/mgmt/qos_config.h"
#include "tests/support/test.h"

#define LIST(...) ((char *[]){__VA_ARGS__, NULL})

TEST(by_default_sls_go_round_the_vls_which_weigh_the_same)
{
    QosTables tables;
    ck_assert(qos_tables_parse(&(QosConfig){0}, 3, &tables, NULL, NULL));
    ck_assert_mem_eq(tables.sl2vl, "\0\1\2\0\1\2\0\1\2\0\1\2\0\1\2\0", SL_COUNT);
    ck_assert_uint_eq(tables.high.count, 0);
    ck_assert_uint_eq(tables.low.count, 3);
    ck_assert_mem_eq(tables.low.entries, "\0\x40\1\x40\2\x40", 6);
}

TEST(a_short_map_leaves_the_other_sls_at_their_default)
{
    QosTables tables;
    ck_assert(qos_tables_parse(&(QosConfig){.sl2vl = LIST("1", "1, 15")}, 2, &tables, NULL, NULL));
    ck_assert_mem_eq(tables.sl2vl, "\1\1\x0f\1\0\1\0\1\0\1\0\1\0\1\0\1", SL_COUNT);
}

TEST(once_a_table_is_given_only_what_is_listed_is_served)
{
    QosTables tables;
    QosConfig config = {.vlarb_high = LIST(" 1 : 192, 0:0,14:0, 1:7,")};
    ck_assert(qos_tables_parse(&config, 4, &tables, NULL, NULL));
    ck_assert_uint_eq(tables.low.count, 0);
    ck_assert_uint_eq(tables.high.count, 2);
    ck_assert_mem_eq(tables.high.entries, "\1\xc0\1\7", 4);
    ck_assert(qos_serves_vl(&tables, 1));
    ck_assert(!qos_serves_vl(&tables, 0));
}

#define TIMES_8(text) text text text text text text text text

static const struct {
    const char *key, *text, *cause;
} faults[] = {
    {"sl2vl", "0,4", "there is no VL4 with vls: 4"},
    {"sl2vl", "16", "'16' is not a VL"},
    {"sl2vl", "0,,1", "'' is not a VL"},
    {"sl2vl", TIMES_8("0,0,") "0", "17 entries"},
    {"vlarb_low", "0:256", "'256' is not a weight"},
    {"vlarb_low", "0:-1", "'-1' is not a weight"},
    {"vlarb_low", "0:1 1:1", "is not VL:weight"},
    {"vlarb_low", TIMES_8(TIMES_8("0:1,")) "0:1", "65 entries"},
    {"vlarb_high", "3", "'3' is not VL:weight"},
    {"vlarb_high", "15:1", "'15' is not a data VL"},
    {"vlarb_high", "5:1", "there is no VL5"},
};

TEST_ROWS(a_bad_table_is_refused_with_its_key, G_N_ELEMENTS(faults))
{
    QosConfig config;
    params_init(&qos_params, &config);
    ck_assert(
        param_set(params_find(&qos_params, faults[_i].key, NULL), &config, faults[_i].text, NULL));
    g_autoptr(GError) error = NULL;
    const char *key;
    ck_assert(!qos_tables_parse(&config, 4, &(QosTables){0}, &key, &error));
    ck_assert_str_eq(key, faults[_i].key);
    assert_contains(error->message, faults[_i].cause);
    params_clear(&qos_params, &config);
}
