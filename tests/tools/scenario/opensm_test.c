#include "tests/support/run.h"

static Run run_with(const char *file, const char *sm_keys, const char *more)
{
    g_free(scratch_file("opensm.conf", file));
    return run_scenario("topology: leaf-spine:leaves=2,spines=1,hosts=2\n"
                        "sm: {config: opensm.conf, %s}\n%s",
                        sm_keys, more);
}

static const Port *port_called(const Run *run, const char *name)
{
    g_autoptr(GArray) ports = g_array_new(FALSE, FALSE, sizeof(PortRef));
    ck_assert(names_match_ports(run->scenario->names, name, ports, NULL));
    return fabric_port(run->simulation->fabric, g_array_index(ports, PortRef, 0));
}

static const char tuned[] = "routing_engine ftree,no_fallback\r\n"
                            "LMC\t1\r\n"
                            "max_op_vls 2 # two VLs\r\n"
                            "sm_priority 3\r\n"
                            "sm_priority=0xd\r\n"
                            "sweep_interval 0\r\n"
                            "sminfo_polling_timeout 500\r\n"
                            "polling_retry_number 2\r\n"
                            "max_wire_smps 8\r\n"
                            "transaction_timeout 50\r\n"
                            "transaction_retries 1\r\n"
                            "head_of_queue_lifetime 0x14\r\n"
                            "leaf_head_of_queue_lifetime 5\r\n"
                            "leaf_vl_stall_count 2\r\n"
                            "partition_config_file \"tenants.conf\"\r\n"
                            "part_enforce in\r\n";

TEST(the_keys_of_the_file_reach_the_manager_and_the_ports)
{
    g_free(scratch_file("tenants.conf", "a=1 : ALL ;"));
    g_auto(Run) run = run_with(tuned, "", "");
    const SmConfig *config = &run.scenario->sm.config;
    ck_assert_uint_eq(run.warnings->len, 0);
    assert_that(&run, "sm.routing == 'ftree'");
    assert_that(&run, "sm.managers.h0.priority == 13");
    ck_assert(config->sweep_interval == 3600000 * SIM_SECOND && config->timeout == 50 * SIM_MS);
    ck_assert(config->poll_interval == 500 * SIM_MS && config->poll_retries == 2);
    ck_assert(config->outstanding == 8 && config->retries == 1);
    const PortCold *host = port_called(&run, "h1:1")->cold;
    ck_assert(host->lmc == 1 && host->operational_vls == 2);
    PortGuards down = port_called(&run, "leaf0:1")->cold->guards;
    PortGuards up = port_called(&run, "leaf0:3")->cold->guards;
    ck_assert(down.hoq_life == 5 && down.vl_stall_count == 2);
    ck_assert(up.hoq_life == 20 && up.vl_stall_count == 7);
    ck_assert(down.enforce_inbound && !down.enforce_outbound && !up.enforce_inbound);
}

TEST(scenario_keys_win_over_the_file)
{
    g_auto(Run) run = run_with("routing_engine lash\nlmc 2\nqos TRUE\nqos_ca_high_limit 9\n"
                               "qos_sl2vl 3,3\n",
                               "routing: updn, lmc: 0",
                               "qos: {sl2vl: [1]}\n"
                               "overrides: {ports: 'h2:1', vlarb_low: '1:8'}");
    assert_that(&run, "sm.routing == 'updn'");
    const Port *port = port_called(&run, "h2:1");
    ck_assert(port->cold->lmc == 0 && port_vl_for(port, 0, 0) == 1);
    ck_assert_uint_eq(port->cold->arbitration.high_limit, 9);
}

/* With 8 VLs, `smpquery sl2vl` shows the same after OpenSM. */
TEST(qos_has_opensms_defaults_and_keys_for_each_kind_of_port)
{
    g_auto(Run) run = run_with("qos TRUE\nqos_high_limit 4\nqos_swe_high_limit 0\n"
                               "qos_swe_sl2vl=2,15,\n",
                               "", "links: {vls: 8}");
    const Port *host = port_called(&run, "h1:1"), *leaf = port_called(&run, "leaf0:1");
    ck_assert_uint_eq(host->sl2vl, UINT64_C(0x7654321076543210));
    ck_assert_uint_eq(leaf->sl2vl & 0xFF, 0xF2);
    ck_assert(host->cold->arbitration.high_limit == 4 && leaf->cold->arbitration.high_limit == 0);
    ck_assert_uint_eq(run.warnings->len, 0);
}

#define OPENSM "/usr/sbin/opensm"

TEST_WITH(opensms_own_default_file_loads_quietly, OPENSM)
{
    g_autofree char *path = scratch_path("default.conf"), *file = NULL;
    g_auto(Process) process = RUN(OPENSM, "-F", "/dev/null", "-c", path);
    ck_assert_int_eq(process.status, 0);
    ck_assert(g_file_get_contents(path, &file, NULL, NULL));
    g_auto(Run) run = run_with(file, "", "traffic: {from: h0, to: h3}");
    ck_assert_msg(run.warnings->len == 0, "%s", (char *)run.warnings->pdata[0]);
    assert_that(&run, "flows.flow0.bytes == 64KiB");
    ck_assert_uint_eq(port_called(&run, "leaf0:1")->cold->guards.hoq_life, 16);
    ck_assert_uint_eq(port_called(&run, "leaf0:3")->cold->guards.hoq_life, 18);
}

#define REAL_FILE SHARED "fabrics/config/qos-opensm.conf"

/* The low table gives VL1 6 x 128 blocks and VL2 2 x 64. At 65 blocks a packet, that is 12 packets
 * and 2. */
TEST_WITH(a_real_fragment_sets_priority_and_shares_and_starves_vl3, REAL_FILE)
{
    g_autofree char *file = NULL;
    ck_assert(g_file_get_contents(REAL_FILE, &file, NULL, NULL));
    g_auto(Run) run = run_with(file, "",
                               "until: 2ms\ntraffic:\n"
                               "- {name: one, from: h0, to: h1, sl: 1, duration: 1s}\n"
                               "- {name: two, from: h0, to: h1, sl: 2, duration: 1s}\n"
                               "- {name: three, from: h0, to: h1, sl: 3}\n"
                               "- {name: high, from: h2, to: h3, sl: 0, duration: 1s}\n"
                               "- {name: low, from: h2, to: h3, sl: 1, start: 1us}");
    assert_that(&run, "flows.one.bytes / flows.two.bytes ~= 6 within 1%%");
    assert_that(&run, "flows.three.bytes + flows.low.bytes == 0");
    assert_contains((char *)run.warnings->pdata[0], "opensm.conf:2: the QoS keys are applied, but");
}

static const struct {
    const char *file, *message;
    int status;
} faults[] = {
    {"lmc 0\nreassign_lids TRUE", "conf:2: ibfab does not model 'reassign_lids'", 0},
    {"routing_engin ftree",
     "conf:1: ignored the unknown key 'routing_engin'; did you mean 'routing_engine'?", 0},
    {"lmc 0\nar_sl_mask 1\nshield_mode 2",
     "conf:2: ignored the unknown key 'ar_sl_mask', and 1 more", 0},
    {"qos_max_vls 2", "'max_op_vls' limits the VLs", 0},
    {"max_wire_smps 32", "taken as 8", 0},
    {"", "conf:1: the file sets no key", 0},
    {"\nlmc eight", "conf:2: lmc takes a number from 0 to 7", 2},
    {"\nqos maybe", "conf:2: qos: 'maybe' is neither true nor false", 2},
    {"\nqos_ca_vlarb_low 0:256", "conf:2: vlarb_low: '256' is not a weight", 2},
    {"\nrouting_engine ftre", "did you mean 'ftree'?", 2},
    {"\nrouting_engine file", "conf:2: the engine 'file' needs 'lfts_file'", 2},
    {"\nrouting_engine FILE", "conf:2: the engine 'file' needs 'lfts_file'", 2},
    {"\npart_enforce always", "conf:2: enforcement: unknown value 'always'", 2},
    {"\npartition_config_file gone.conf", "gone.conf: cannot read", 2},
    {"\nlmc", "conf:2: 'lmc' has no value", 2},
    {"Default=0x7fff : ALL=full ;", "conf:1: no key of OpenSM's here", 2},
};

TEST_ROWS(each_fault_is_told_once_with_its_line, G_N_ELEMENTS(faults))
{
    g_free(scratch_file("opensm.conf", faults[_i].file));
    g_autofree char *path = scratch_file("a.yaml", "topology: pair\nsm: {config: opensm.conf}");
    g_auto(Process) process = IBFAB("run", path, "--quiet");
    assert_contains(process.err, faults[_i].message);
    ck_assert_str_eq(strchr(process.err, '\n'), "\n");
    ck_assert_int_eq(process.status, faults[_i].status);
}
