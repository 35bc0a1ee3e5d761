#include "models/link/guard.h"
#include "tests/support/run.h"

/* The hosts have the port GUIDs 0x101 to 0x501, and the manager runs on h0. */
static const char fabric[] =
    "Switch 5 \"sw\"\n[1] \"h0\"[1](101)\n[2] \"h1\"[1](201)\n[3] \"h2\"[1](301)\n"
    "[4] \"h3\"[1](401)\n[5] \"h4\"[1](501)\n\n"
    "Ca 1 \"h0\"\n[1](101) \"sw\"[1]\n\nCa 1 \"h1\"\n[1](201) \"sw\"[2]\n\n"
    "Ca 1 \"h2\"\n[1](301) \"sw\"[3]\n\nCa 1 \"h3\"\n[1](401) \"sw\"[4]\n\n"
    "Ca 1 \"h4\"\n[1](501) \"sw\"[5]\n";

static char *scenario_with(const char *file, const char *more)
{
    g_free(scratch_file("fabric.net", fabric));
    g_free(scratch_file("partitions.conf", file));
    return g_strconcat("topology: fabric.net\nsm: {partition_file: partitions.conf}\n", more, NULL);
}

static Run run_with(const char *file, const char *more)
{
    g_autofree char *text = scenario_with(file, more);
    return run_scenario("%s", text);
}

static int compare_keys(const void *a, const void *b)
{
    return *(const uint16_t *)a - *(const uint16_t *)b;
}

/* The first key, and then the others in rising order. */
static void assert_keys(const Run *run, const char *host, const char *expected)
{
    PortRef ref;
    ck_assert(names_find_host(run->scenario->names, host, &ref, NULL));
    uint16_t keys[PKEY_TABLE_SIZE];
    memcpy(keys, port_pkey_table(fabric_port(run->simulation->fabric, ref)), sizeof keys);
    qsort(keys + 1, PKEY_TABLE_SIZE - 1, sizeof *keys, compare_keys);
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < PKEY_TABLE_SIZE; i++)
        if (keys[i])
            g_string_append_printf(text, "%s%04x", i ? " " : "", keys[i]);
    ck_assert_str_eq(text->str, expected);
}

/* What `smpquery pkeys` showed after OpenSM 3.3.23 had read these rules, for which it made six
 * groups. */
TEST(ports_get_the_keys_that_opensm_gives_them)
{
    g_auto(Run) run = run_with("Default=0x7fff : 0x201=full ;\n"
                               "First , ipoib : 0x201=full, 0x301=limi, 0x401 ;\n"
                               "Other = 0x300 : SELF=full ;\n"
                               "Other = 0x8300 : ALL=limited ;\n"
                               "Share = 0x80 , defmember=full : 0x201, 0x301;\n"
                               "Share = 0x80 : 0x301, 0x401=both;\n"
                               "Front=0x5,indx0 : 0x501=full ;\n"
                               "Second : ALL_SWITCHES=full, 0x501 ;\n"
                               "Second : 0x401=full ;\n"
                               "Groups=0x9,ipoib,mtu=5,rate=7:\n"
                               "   mgid=ff12:401b::0707,sl=1 # for IPv4\n"
                               "   mgid=ff12::1,sl=1,Q_Key=0xDEADBEEF,rate=3,mtu=2\n"
                               "   mgid=ff12::2,scope=5,scope=8\n"
                               "   ALL_CAS=full;\n",
                               "");
    assert_keys(&run, "h0", "ffff 0300 8009");
    assert_keys(&run, "h1", "ffff 0300 8001 8009 8080");
    assert_keys(&run, "h2", "7fff 0001 0080 0300 8009");
    assert_keys(&run, "h3", "7fff 0001 0300 8002 8009 8080");
    assert_keys(&run, "h4", "8005 0002 0300 7fff 8009");
    ck_assert_uint_eq(run.scenario->sm.groups->len, 6);
    ck_assert_uint_eq(run.warnings->len, 0);
}

static const char *const spellings[] = {
    "a=0x10 : 0x201=full, 0x301 ;",
    "\xEF\xBB\xBF# ours\r\n\r\na=0x8010:\r\n\t0x201=FULL,\r\n\t769\r\n;\r\n",
    "a=16,defmember=full:0x201;a=16:0x301;",
    "0x10 : defmember=full : 0x201, 0x301=l ;",
    "a\xC2\xA0= 0x10 : NONE, 0x301=full, 0x301, 0x0000000000000201=f, ; empty=0x11 : ;",
};

TEST_ROWS(every_spelling_gives_the_same_keys, G_N_ELEMENTS(spellings))
{
    g_auto(Run) run = run_with(spellings[_i], "");
    assert_keys(&run, "h0", "ffff");
    assert_keys(&run, "h1", "7fff 8010");
    assert_keys(&run, "h2", "7fff 0010");
    ck_assert_uint_eq(run.warnings->len, 0);
}

TEST(a_scenario_adds_to_the_file_and_uses_its_groups)
{
    g_auto(Run) run =
        run_with("a=0x10,ipoib,mtu=3,sl=2 : 0x201=full, 0x301 ;",
                 "partitions: [{name: a, full: h2}, {name: default, full: h3}]\n"
                 "groups: {name: g, mgid: 'ff12:401b:8010::ffff:ffff', members: [h2, h3]}\n"
                 "traffic: {pattern: multicast, from: h1, group: g}");
    assert_keys(&run, "h2", "7fff 8010");
    assert_keys(&run, "h3", "ffff");
    assert_that(&run, "flows.flow0.members.h2.bytes == 1024");
    assert_that(&run, "groups.g.sl == 2");
    assert_that(&run, "groups.g.members.h3.status == 'refused'");
}

static const struct {
    const char *file, *message;
    int status;
} faults[] = {
    {"a=1 : 0x999 ;", "conf:1: the fabric has no port 0x0000000000000999", 0},
    {"a=1 : ALL=ful1 ;", "taken as limited; did you mean 'full'?", 0},
    {"a=1,ipoibb : ALL ;", "did you mean 'ipoib'?", 0},
    {"a=1 : ALL ;\nb=0x8001 : SELF ;", "conf:2: 'b' has the P_Key of 'a'", 0},
    {"Our partitions\na=1 : ALL ;", "conf:1: ignored a line", 0},
    {"# none yet\n", "conf:1: no partition is defined, so", 0},
    {"a=1 : ALL,\nSELF", "conf:2: the file ends before the ';'", 0},
    {"a=1 : ALL\nb=2 : ALL ;", "conf:2: the definition of 'a' needs a ';'", 2},
    {"a=1 : ALL_CA ;", "did you mean 'ALL_CAS'?", 2},
    {"a=1 : 0x201=full 0x301 ;", "a comma is missing", 2},
    {"a=0x8000 : ALL ;", "0x8000 is not a P_Key", 2},
    {"a=0x18001 : ALL ;", "0x18001 is not a P_Key", 2},
    {"a=1,mtu=2048 : ALL ;", "mtu takes a code from 1 to 5", 2},
    {"a=1 : mgid=fe80::1\n;", "not a multicast GID", 2},
    {"a=1 : mgid=ff12:401b:8002::1\n;", "holds the P_Key 0x8002", 2},
    {"a=1 : mgid=ff12:401b::1,mtu=5\n;", "must have the mtu and rate of its partition", 2},
    {"a=1 ALL ;", "conf:1: expected a definition", 2},
    {"qos TRUE", "no partition is defined here", 2},
};

TEST_ROWS(a_doubtful_line_draws_a_warning_and_a_bad_one_an_error, G_N_ELEMENTS(faults))
{
    g_autofree char *text = scenario_with(faults[_i].file, "");
    g_autofree char *path = scratch_file("scenario.yaml", text);
    g_auto(Process) process = IBFAB("run", path, "--quiet");
    assert_contains(process.err, faults[_i].message);
    ck_assert_int_eq(process.status, faults[_i].status);
}

#define REAL_FILE SHARED "fabrics/config/partitions.conf"

TEST_WITH(a_real_file_makes_every_port_a_full_member_of_five_partitions, REAL_FILE)
{
    g_autofree char *file = NULL;
    ck_assert(g_file_get_contents(REAL_FILE, &file, NULL, NULL));
    g_auto(Run) run = run_with(file, "traffic: {from: h1, to: h2, partition: ipoib}");
    assert_keys(&run, "h3", "ffff 8001 8002 8003 9000");
    ck_assert_uint_eq(run.simulation->workload->jobs->flows->connections->near.qp.pkey, 0x9000);
    assert_that(&run, "flows.flow0.bytes == 64KiB");
    ck_assert_uint_eq(run.warnings->len, 0);
}
