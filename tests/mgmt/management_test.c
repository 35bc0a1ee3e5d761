#include "tests/mgmt/testbed.h"

static EngineList engine_named(const char *name)
{
    EngineList engines;
    ck_assert(engine_list_parse(name, &engines, NULL));
    return engines;
}

static bool node_is_up(const Testbed *bed, uint32_t index, const Routes *routes)
{
    const TopoNode *expected = &bed->topology->nodes[index];
    const Node *node = &bed->network->nodes[index];
    for (unsigned number = 0; number <= node->port_count; number++) {
        const Port *port = node_port(node, number);
        if (port->cold->lid != expected->ports[number].lid || port->cold->errors[VL15_DROPPED] ||
            (port_is_cabled(&expected->ports[number]) && port->state != PORT_ACTIVE))
            return false;
    }
    return node->kind != NODE_SWITCH ||
           (node->lft_size > routes->top_lid &&
            memcmp(node->lft, routes->tables[index], routes->top_lid + 1) == 0);
}

/* Every link is Active, no SMP was lost, and the LIDs and tables are those of the source graph. */
static void assert_up_as_routed_offline(const Testbed *bed)
{
    g_autoptr(Routes) routes = routes_serve(&bed->policy.routing, bed->topology, NULL);
    for (uint32_t node = 0; node < bed->topology->node_count; node++)
        ck_assert_msg(node_is_up(bed, node, routes), "%s", bed->topology->nodes[node].description);
}

static void assert_both_transports_bring_up(const char *spec, const char *routing)
{
    g_autoptr(Testbed) in_band = testbed_load(spec);
    g_autoptr(Testbed) instant = testbed_load(spec);
    in_band->policy.routing.engines = instant->policy.routing.engines = engine_named(routing);
    instant->policy.config.transport = SM_INSTANT;
    testbed_bring_up(in_band);
    testbed_bring_up(instant);
    assert_up_as_routed_offline(in_band);
    assert_up_as_routed_offline(instant);
    ck_assert_int_eq(instant->outcome.up_after, 0);
    ck_assert_int_gt(in_band->outcome.up_after, 0);
    ck_assert_uint_eq(in_band->outcome.counts.sweeps, 1);
}

static const struct {
    const char *spec, *routing;
} generated[] = {
    {"pair", "minhop"},
    {"star:hosts=254", "minhop"},
    {"ring:switches=5", "minhop"},
    {"leaf-spine:leaves=4,spines=2,hosts=3", "ftree"},
    {"fat-tree:k=8", "ftree"},
};

TEST_ROWS(a_generated_fabric_gets_the_tables_of_its_graph, G_N_ELEMENTS(generated))
{
    assert_both_transports_bring_up(generated[_i].spec, generated[_i].routing);
}

static const char *const real_fabrics[] = {
    SHARED "fabrics/ibm-sdr.topo",
    SHARED "fabrics/stage-qdr-fdr10.topo",
    SHARED "fabrics/ufm-lab-mixed.topo",
};

TEST_ROWS_WITH(a_real_fabric_gets_the_tables_of_its_graph, G_N_ELEMENTS(real_fabrics),
               SHARED "fabrics")
{
    assert_both_transports_bring_up(real_fabrics[_i], "minhop");
}

TEST_ROWS(no_window_overflows_vl15_even_on_a_slow_link, VL15_BUFFER_PACKETS)
{
    g_autoptr(Testbed) bed = testbed_wire("HSSH", "0:1-1:1 1:2-2:1 2:2-3:1");
    testbed_end(bed, (PortRef){1, 2})->speed = SPEED_SDR;
    testbed_end(bed, (PortRef){1, 2})->width = WIDTH_1X;
    bed->policy.config.outstanding = _i + 1;
    testbed_bring_up(bed);
    assert_up_as_routed_offline(bed);
}

TEST(bring_up_is_the_same_on_any_number_of_shards)
{
    g_autoptr(Testbed) one = testbed_load("fat-tree:k=4");
    g_autoptr(Testbed) seven = testbed_load("fat-tree:k=4");
    seven->shards = 7;
    testbed_bring_up(one);
    testbed_bring_up(seven);
    ck_assert_int_eq(one->outcome.up_after, seven->outcome.up_after);
    ck_assert_uint_eq(one->outcome.counts.mads, seven->outcome.counts.mads);
}

TEST_ROWS(bring_up_sends_no_mad_that_it_can_spare, 2)
{
    g_autoptr(Testbed) bed = testbed_load("fat-tree:k=4");
    bool one_vl = _i;
    bed->policy.vls = one_vl ? 1 : 4;
    bed->policy.config.outstanding = 1;
    testbed_bring_up(bed);
    unsigned switches = 20, hosts = 16, cables = 48, ports = 2 * cables;
    unsigned gets = (1 + cables) + (switches + hosts) + switches + (switches + ports);
    unsigned sets = 2 * switches + (switches + ports) + ports;
    unsigned vl_tables = one_vl ? 0 : (switches + hosts) + ports;
    ck_assert_uint_eq(bed->outcome.counts.mads, gets + sets + vl_tables);
}

TEST(ports_keep_the_lids_that_they_boot_with)
{
    g_autoptr(Testbed) bed = testbed_wire("HSH", "0:1-1:1 1:2-2:1");
    bed->topology->nodes[1].ports[0].lid = 77;
    bed->topology->nodes[2].ports[1].lid = MAX_UNICAST_LID;
    testbed_bring_up(bed);
    ck_assert_uint_eq(testbed_port(bed, 1, 0)->cold->lid, 77);
    ck_assert_uint_eq(testbed_port(bed, 2, 1)->cold->lid, MAX_UNICAST_LID);
    ck_assert_uint_eq(testbed_port(bed, 2, 1)->cold->sm_lid, testbed_port(bed, 0, 1)->cold->lid);
    assert_up_as_routed_offline(bed);
    ck_assert_uint_lt(bed->outcome.counts.mads, 50); /* of 768 blocks, 765 are empty */
}

TEST_ROWS(each_port_of_a_dual_port_host_has_its_own_lid_and_routes, 3)
{
    g_autoptr(Testbed) bed = testbed_wire("HHSS", "0:1-2:1 0:2-3:1 1:1-3:2 1:2-3:3 2:8-3:8");
    bed->manager_port = (PortRef[]){{0, 1}, {0, 2}, {3, 0}}[_i];
    testbed_bring_up(bed);
    assert_up_as_routed_offline(bed);
    const PortRef ports[] = {{0, 1}, {0, 2}, {1, 1}, {1, 2}, {2, 0}};
    for (size_t from = 0; from < G_N_ELEMENTS(ports); from++)
        for (size_t to = 0; to < G_N_ELEMENTS(ports); to++)
            ck_assert_uint_eq(testbed_path_mtu(bed, ports[from], ports[to]), 4096);
}

TEST(cables_may_loop_back_or_run_in_parallel)
{
    g_autoptr(Testbed) looped = testbed_wire("HSS", "0:1-1:1 1:2-1:3 1:4-2:1 1:5-2:2 2:7-2:8");
    testbed_bring_up(looped);
    assert_up_as_routed_offline(looped);

    g_autoptr(Testbed) alone = testbed_wire("H", "0:1-0:2");
    testbed_bring_up(alone);
    assert_up_as_routed_offline(alone);
    ck_assert_uint_eq(testbed_path_mtu(alone, (PortRef){0, 1}, (PortRef){0, 2}), 4096);
}

TEST(hosts_do_not_forward)
{
    g_autoptr(Testbed) bed = testbed_wire("HHSS", "0:1-2:1 0:2-3:1 1:1-2:2 1:2-3:2");
    testbed_bring_up(bed);
    ck_assert(testbed_reached(bed, 1, 1) && testbed_reached(bed, 2, 0));
    ck_assert(!testbed_reached(bed, 0, 2) && !testbed_reached(bed, 1, 2));
    ck_assert(!testbed_reached(bed, 3, 0));
    ck_assert_int_eq(testbed_port(bed, 1, 2)->state, PORT_INIT);
    ck_assert_uint_eq(testbed_path_mtu(bed, (PortRef){0, 1}, (PortRef){1, 1}), 4096);
    ck_assert_uint_eq(testbed_path_mtu(bed, (PortRef){0, 1}, (PortRef){1, 2}), 0);
}

TEST(nothing_past_63_hops_is_reached)
{
    g_autofree char *kinds = g_strnfill(66, 'S');
    kinds[0] = 'H';
    g_autoptr(GString) cables = g_string_new("0:1-1:1");
    for (unsigned node = 1; node < 65; node++)
        g_string_append_printf(cables, " %u:2-%u:1", node, node + 1);
    g_autoptr(Testbed) bed = testbed_wire(kinds, cables->str);
    testbed_bring_up(bed);
    ck_assert(testbed_reached(bed, 63, 0));
    ck_assert_int_eq(testbed_port(bed, 63, 1)->state, PORT_ACTIVE);
    ck_assert(!testbed_reached(bed, 64, 0));
}

TEST(a_path_has_the_least_mtu_on_its_way)
{
    g_autoptr(Testbed) bed = testbed_wire("HHHHSS", "0:1-4:1 1:1-4:2 2:1-4:3 3:1-5:1 4:8-5:8");
    testbed_end(bed, (PortRef){4, 3})->mtu = 2048;
    testbed_end(bed, (PortRef){5, 8})->mtu = 256;
    testbed_bring_up(bed);
    ck_assert_uint_eq(testbed_port(bed, 2, 1)->mtu, 2048);
    ck_assert_uint_eq(testbed_port(bed, 4, 3)->mtu, 2048);
    const unsigned mtus[] = {4096, 4096, 2048, 256};
    for (uint32_t host = 0; host < G_N_ELEMENTS(mtus); host++) {
        ck_assert_uint_eq(testbed_path_mtu(bed, (PortRef){0, 1}, (PortRef){host, 1}), mtus[host]);
        ck_assert_uint_eq(testbed_path_mtu(bed, (PortRef){host, 1}, (PortRef){0, 1}), mtus[host]);
    }
}

TEST(a_routing_error_ends_bring_up)
{
    g_autoptr(Testbed) bed = testbed_load("ring:switches=5");
    bed->policy.routing.engines = engine_named("ftree");
    g_autoptr(GError) error = NULL;
    ck_assert(!testbed_try(bed, &error));
    assert_contains(error->message, "ftree");
    ck_assert_int_eq(network_port(bed->network, bed->manager_port)->state, PORT_INIT);
}

TEST(two_nodes_with_one_guid_are_reported)
{
    g_autoptr(Testbed) bed = testbed_wire("HSHH", "0:1-1:1 1:2-2:1 1:3-3:1");
    bed->topology->nodes[2].guid = bed->topology->nodes[3].guid = 0xABC;
    g_autoptr(GError) error = NULL;
    ck_assert(!testbed_try(bed, &error));
    assert_contains(error->message, "two nodes answer with the GUID 0x0000000000000abc");
}
