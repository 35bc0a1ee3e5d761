#include "tests/mgmt/testbed.h"

#define LIST(...) ((char *[]){__VA_ARGS__, NULL})

enum { SWITCH = 3 };

/* Host n is on port n + 1 of the switch. */
static Testbed *three_hosts(void)
{
    return testbed_wire("HHHS", "0:1-3:1 1:1-3:2 2:1-3:3");
}

static QosTables tables(unsigned vls, QosConfig config)
{
    QosTables parsed;
    ck_assert(qos_tables_parse(&config, vls, &parsed, NULL, NULL));
    return parsed;
}

/* `vls` has a hex digit for each SL. */
static void assert_map(const Port *port, unsigned input, const char *vls)
{
    char map[SL_COUNT + 1] = "";
    for (unsigned sl = 0; sl < SL_COUNT; sl++)
        map[sl] = "0123456789abcdef"[port_vl_for(port, input, sl)];
    ck_assert_str_eq(map, vls);
}

TEST_ROWS(maps_fold_onto_the_vls_that_a_link_agrees_on, 2)
{
    g_autoptr(Testbed) bed = three_hosts();
    unsigned lone = _i, wide = !_i; /* the switch's first port has one VL, or all */
    testbed_end(bed, (PortRef){lone, 1})->vls = 1;
    testbed_end(bed, (PortRef){SWITCH, 3})->vls = 2;
    bed->policy.vls = 3;
    bed->policy.qos = tables(3, (QosConfig){.sl2vl = LIST("2,1,0,15")});
    testbed_bring_up(bed);
    const struct {
        unsigned host, operational_vls, served;
        const char *map;
    } links[] = {
        {lone, 1, 0x1, "000f000000000000"},
        {wide, 4, 0x7, "210f120120120120"},
        {2, 2, 0x3, "010f100100100100"},
    };
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(links); i++) {
        unsigned host = links[i / 2].host;
        const Port *port = i % 2 ? testbed_port(bed, host, 1) : testbed_port(bed, SWITCH, host + 1);
        ck_assert_uint_eq(port->cold->operational_vls, links[i / 2].operational_vls);
        ck_assert_uint_eq(arbiter_served(&port->arbiter), links[i / 2].served);
        assert_map(port, 0, links[i / 2].map);
    }
}

TEST(both_arbitration_tables_arrive_whole)
{
    g_autoptr(Testbed) bed = three_hosts();
    QosTables *qos = &bed->policy.qos;
    qos->high_limit = 9;
    qos->low.count = 33;
    qos->high.count = 64;
    for (unsigned i = 0; i < QOS_MAX_WEIGHTS; i++) {
        qos->low.entries[i].vl = qos->high.entries[i].vl = i % 4;
        qos->low.entries[i].weight = 1 + i;
        qos->high.entries[i].weight = 255 - i;
    }
    testbed_bring_up(bed);
    const ArbitrationTables *set = &testbed_port(bed, SWITCH, 2)->cold->arbitration;
    ck_assert_uint_eq(set->high_limit, 9);
    ck_assert_uint_eq(set->lengths[TABLE_LOW], 33);
    ck_assert_mem_eq(set->entries[TABLE_LOW], qos->low.entries, 33 * 2);
    ck_assert_mem_eq(set->entries[TABLE_HIGH], qos->high.entries, 64 * 2);
}

TEST(a_high_table_alone_clears_the_low_table_of_power_on)
{
    g_autoptr(Testbed) bed = three_hosts();
    bed->policy.qos = tables(4, (QosConfig){.vlarb_high = LIST("2:10")});
    testbed_bring_up(bed);
    ck_assert_uint_eq(arbiter_served(&testbed_port(bed, 1, 1)->arbiter), 1 << 2);
}

TEST(an_override_changes_only_its_ports_and_the_later_one_wins)
{
    g_autoptr(Testbed) bed = three_hosts();
    uint64_t guid = bed->topology->nodes[SWITCH].guid;
    QosTables ones = tables(4, (QosConfig){LIST("1,1,1,1"), .vlarb_low = LIST("1:5")});
    QosTables twos = tables(4, (QosConfig){.sl2vl = LIST("2,2,2,2")});
    const QosOverride overrides[] = {
        {guid, 1, .has_input_port = true, .input_port = 2, .sets_sl2vl = true, .tables = twos},
        {guid, 1, .sets_sl2vl = true, .sets_arbitration = true, .tables = ones},
        {guid, 1, .has_input_port = true, .input_port = 3, .sets_sl2vl = true, .tables = twos},
        {bed->topology->nodes[2].guid, 1, .sets_sl2vl = true, .tables = ones},
        {0xBAD, 1, .sets_sl2vl = true, .tables = twos},
    };
    bed->policy.overrides = overrides;
    bed->policy.override_count = G_N_ELEMENTS(overrides);
    testbed_bring_up(bed);
    assert_map(testbed_port(bed, SWITCH, 1), 2, "1111012301230123");
    assert_map(testbed_port(bed, SWITCH, 1), 3, "2222012301230123");
    assert_map(testbed_port(bed, SWITCH, 2), 3, "0123012301230123");
    assert_map(testbed_port(bed, 2, 1), 0, "1111012301230123");
    assert_map(testbed_port(bed, 1, 1), 0, "0123012301230123");
    ck_assert_uint_eq(arbiter_served(&testbed_port(bed, SWITCH, 1)->arbiter), 1 << 1);
    ck_assert_uint_eq(arbiter_served(&testbed_port(bed, 2, 1)->arbiter), 0xF);
}
