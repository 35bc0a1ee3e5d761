#include "tests/mgmt/testbed.h"

#include "models/topology/guids.h"
#include "models/topology/load.h"

static PortRef first_adapter_port(const Topology *topology)
{
    uint32_t node = 0;
    while (topology->nodes[node].kind != NODE_CA)
        node++;
    return (PortRef){node, node_first_cabled_port(&topology->nodes[node])};
}

Testbed *testbed_new(Topology *topology)
{
    topology_assign_guids(topology);
    Testbed *bed = g_new(Testbed, 1);
    *bed = (Testbed){
        .topology = topology,
        .ends = g_new(LinkConfig, 2 * topology->cable_count),
        .policy.vls = 4,
        .manager_port = first_adapter_port(topology),
        .shards = 1,
    };
    params_init(&link_params, &bed->ends[0]);
    for (uint32_t end = 1; end < 2 * topology->cable_count; end++)
        bed->ends[end] = bed->ends[0];
    params_init(&sm_params, &bed->policy.config);
    ck_assert(qos_tables_parse(&(QosConfig){0}, bed->policy.vls, &bed->policy.qos, NULL, NULL));
    return bed;
}

Testbed *testbed_load(const char *spec)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    Topology *topology = topology_load(spec, (TopologyOrigin){0}, warnings, &error);
    assert_no_error(error);
    return testbed_new(topology);
}

static PortRef parse_port(const char *text)
{
    char *colon;
    uint32_t node = strtoul(text, &colon, 10);
    return (PortRef){node, strtoul(colon + 1, NULL, 10)};
}

Testbed *testbed_wire(const char *kinds, const char *cables)
{
    Topology *topology = topology_new();
    for (unsigned i = 0; kinds[i]; i++) {
        g_autofree char *name = g_strdup_printf("%c%u", kinds[i], i);
        bool is_switch = kinds[i] == 'S';
        topology_add_node(topology, is_switch ? NODE_SWITCH : NODE_CA, is_switch ? 8 : 2, 0, name);
    }
    g_auto(GStrv) ends = g_strsplit_set(cables, " -", -1);
    for (char **end = ends; *end; end += 2)
        topology_connect(topology, parse_port(end[0]), parse_port(end[1]));
    return testbed_new(topology);
}

void testbed_free(Testbed *bed)
{
    params_clear(&sm_params, &bed->policy.config);
    management_free(bed->management);
    network_free(bed->network);
    topology_free(bed->topology);
    g_free(bed->ends);
    g_free(bed);
}

LinkConfig *testbed_end(const Testbed *bed, PortRef port)
{
    return &bed->ends[cable_end(bed->topology, port)];
}

void testbed_power_on(Testbed *bed)
{
    SwitchConfig switches = {0};
    params_init(&switch_params, &switches);
    bed->network = network_new(bed->topology, bed->ends, &switches, (Shards){bed->shards, NULL});
    engine_run(bed->network->engine, SIM_NEVER);
}

bool testbed_try(Testbed *bed, GError **error)
{
    if (!bed->network)
        testbed_power_on(bed);
    Engine *engine = bed->network->engine;
    bed->seat = (ManagerSeat){.port = bed->manager_port, .running = true};
    bed->policy.seats = &bed->seat;
    bed->policy.seat_count = 1;
    bed->management = management_new(bed->network, bed->topology, &bed->policy);
    bool served = management_power_on(bed->management, error);
    ck_assert_uint_eq(engine_records_in_use(engine, POOL_PACKETS), 0);
    bed->outcome = management_outcome(bed->management);
    return served && bed->outcome.is_up;
}

void testbed_bring_up(Testbed *bed)
{
    g_autoptr(GError) error = NULL;
    bool is_up = testbed_try(bed, &error);
    assert_no_error(error);
    ck_assert(is_up);
}

Port *testbed_port(const Testbed *bed, uint32_t node, uint8_t port)
{
    return network_port(bed->network, (PortRef){node, port});
}

bool testbed_reached(const Testbed *bed, uint32_t node, uint8_t port)
{
    return management_reached(bed->management, bed->topology->nodes[node].ports[port].guid);
}

unsigned testbed_path_mtu(const Testbed *bed, PortRef source, PortRef destination)
{
    Path path;
    if (!management_path(bed->management, topology_port(bed->topology, source)->guid,
                         topology_port(bed->topology, destination)->guid, 0, &path))
        return 0;
    ck_assert_uint_eq(path.slid, network_port(bed->network, source)->cold->lid);
    ck_assert_uint_eq(path.dlid, network_port(bed->network, destination)->cold->lid);
    return path.mtu;
}
