#include "sim/random.h"
#include "tests/fabric/outputs.h"
#include "tests/support/run.h"

/* A tap on every port. It counts copies by itself, and fails if a node is sent one twice. */
typedef struct {
    Tap tap;
    GHashTable *seen;
    unsigned *copies; /* by node */
} Census;

static void see_packet(Tap *tap, const Shard *shard G_GNUC_UNUSED, const Port *port,
                       SimTime time G_GNUC_UNUSED, const Packet *packet)
{
    Census *census = (Census *)tap;
    if (packet->dest_qp != MULTICAST_QP)
        return;
    if (!g_hash_table_add(census->seen,
                          g_strdup_printf("%u %u %u %u", port->peer_node, packet->slid,
                                          packet->deth.source_qp, packet->psn)))
        ck_abort_msg("node %u is sent PSN %u twice", port->peer_node, packet->psn);
    census->copies[port->peer_node]++;
}

static void census_clear(Census *census)
{
    g_hash_table_unref(census->seen);
    g_free(census->copies);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Census, census_clear)

static Run run_counted(const char *text, Census *census)
{
    Run run = run_prepare(text, 1);
    const Topology *topology = run.scenario->topology;
    *census = (Census){{.packet = see_packet},
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       g_new0(unsigned, topology->node_count)};
    for (uint32_t end = 0; end < 2 * topology->cable_count; end++)
        port_add_tap(fabric_port(run.simulation->fabric, topology->cables[end / 2].ends[end % 2]),
                     &census->tap);
    run_to_end(&run, &(Observers){0});
    return run;
}

static unsigned copies_for(const Run *run, const Census *census, unsigned host)
{
    g_autofree char *name = g_strdup_printf("h%u", host);
    uint32_t node;
    ck_assert(names_find_node(run->scenario->names, name, &node, NULL));
    return census->copies[node];
}

static void assert_settled(const Run *run)
{
    const Fabric *fabric = run->simulation->fabric;
    for (unsigned pool = 0; pool < SHARD_POOLS; pool++)
        ck_assert_uint_eq(engine_records_in_use(fabric->network->engine, pool), 0);
    for (uint32_t end = 0; end < 2 * fabric->topology->cable_count; end++) {
        const Port *port = fabric_port(fabric, fabric->topology->cables[end / 2].ends[end % 2]);
        for (unsigned vl = 0; port->state == PORT_ACTIVE && vl < 4; vl++) {
            const Credits *far = &network_peer(fabric->network, port)->lanes[vl].credits;
            if (far->free_blocks != far->capacity ||
                credits_available(&port->lanes[vl].credits) != far->capacity)
                ck_abort_msg("VL%u of cable %u lacks credits", vl, end / 2);
        }
    }
}

enum { HOSTS = 16, COUNT = 60, SEEDS = 36 };

typedef struct {
    char *text;
    unsigned members; /* a mask of hosts */
    bool is_lossy;
} Trial;

/* h0 and h15 send to one group, while an incast and slow cables hold up some of its branches. */
static Trial random_trial(unsigned seed)
{
    static const char *const fabrics[] = {"fat-tree:k=4", "leaf-spine:leaves=4,spines=6,hosts=4",
                                          "star:hosts=16"};
    static const char *const switches[] = {"inputs: voq", "inputs: fifo", "service: round-robin"};
    static const char *const speeds[] = {"SDR", "QDR", "FDR", "NDR"};
    Random random = random_stream(seed, 0);
    Trial trial = {.members = (unsigned)random_below(&random, 1 << HOSTS) | 1 << 5,
                   .is_lossy = seed % 4 == 3};
    GString *text = g_string_new(NULL);
    g_string_printf(
        text,
        "topology: %s\nseed: %u\nswitches: {%s}\nlinks: {buffer: 9KiB, ber: %s}\noverrides:\n",
        fabrics[seed % 3], seed, switches[seed / 3 % 3], trial.is_lossy ? "2e-6" : "0");
    for (int i = 0; i < 4; i++)
        g_string_append_printf(text, "- {ports: h%u, speed: %s}\n",
                               (unsigned)random_below(&random, HOSTS), speeds[i]);
    g_string_append(text, "groups: {name: g, mtu: 4096, members: [");
    for (unsigned host = 0; host < HOSTS; host++)
        if (trial.members >> host & 1)
            g_string_append_printf(text, "h%u, ", host);
    g_string_append_printf(
        text,
        "]}\ntraffic:\n"
        "- {name: a, pattern: multicast, from: h0, group: g, count: %d}\n"
        "- {name: b, pattern: multicast, from: h15, group: g, count: %d, size: 300}\n"
        "- {pattern: incast, to: h5, transport: ud, count: 8}\n",
        COUNT, COUNT);
    trial.text = g_string_free(text, FALSE);
    return trial;
}

TEST_ROWS(members_get_one_copy_and_every_credit_comes_back, SEEDS)
{
    Trial trial = random_trial(_i);
    g_autofree char *text = trial.text;
    g_auto(Census) census;
    g_auto(Run) run = run_counted(text, &census);
    assert_that(&run, "end.reason == 'done'");
    assert_that(&run, "totals.dropped %s 0", trial.is_lossy ? ">" : "==");
    assert_settled(&run);
    for (unsigned host = 1; host < HOSTS - 1; host++) {
        unsigned copies = copies_for(&run, &census, host);
        if (!(trial.members >> host & 1)) {
            ck_assert_uint_eq(copies, 0);
            continue;
        }
        ck_assert(trial.is_lossy ? copies > COUNT : copies == 2 * COUNT);
        assert_that(&run, "flows.a.members.h%u.messages + flows.b.members.h%u.messages %s %u", host,
                    host, trial.is_lossy ? "<=" : "==", copies);
        assert_that(&run, "flows.b.members.h%u.bytes == 300 * flows.b.members.h%u.messages", host,
                    host);
    }
}

TEST_ROWS(shards_change_no_byte, 8)
{
    g_autofree char *trial = random_trial(_i).text;
    g_autofree char *text =
        g_strconcat(trial,
                    "events:\n- {at: 5us, leave: h5, join: 'h[6-9]', group: g}\n"
                    "- {at: 20us, unplug: h7}\n- {at: 30us, plug: h7}\n",
                    _i % 2 ? "sm: {transport: instant}\n" : "", NULL);
    assert_same_on_any_shards(text);
}

/* 12,500 messages of 1,000 bytes at 10 Gb/s take 10 ms, so 1,250 go each millisecond. */
static const char feed[] = "topology: leaf-spine:leaves=3,spines=2,hosts=2\n"
                           "groups: {name: g, members: [h1, h2, h3]}\n"
                           "traffic: {name: a, pattern: multicast, from: h0, group: g, size: 1000,"
                           " rate: 10Gb/s, count: 12500}\n";

TEST(a_join_or_a_leave_moves_the_tree_and_disturbs_no_other_member)
{
    g_autofree char *text = g_strconcat(feed,
                                        "events:\n- {at: 2ms, leave: h2, group: g}\n"
                                        "- {at: 6ms, join: h5, group: g}",
                                        NULL);
    g_auto(Census) census;
    g_auto(Run) run = run_counted(text, &census);
    assert_that(&run, "flows.a.members.h3.messages == 12500");
    assert_that(&run, "flows.a.members.h2.messages ~= 2500 within 2");
    assert_that(&run, "flows.a.members.h5.messages ~= 5000 within 10");
    ck_assert_uint_lt(copies_for(&run, &census, 2), 2510);
    assert_that(&run, "groups.g.members.h2.status == 'left'");
    assert_that(&run, "totals.dropped == 0");
}

TEST(a_tree_is_rebuilt_round_whichever_spine_fails)
{
    double lost = 0;
    for (int spine = 0; spine < 2; spine++) {
        g_autofree char *text =
            g_strdup_printf("%sevents: {at: 5ms, power_off: spine%d}", feed, spine);
        g_auto(Census) census;
        g_auto(Run) run = run_counted(text, &census);
        assert_that(&run, "flows.a.members.h1.messages == 12500");
        assert_that(&run, "flows.a.members.h3.messages ~= 12500 within 100");
        lost += 12500 - run_number(&run, "flows.a.members.h3.messages");
        assert_settled(&run);
    }
    ck_assert(lost > 0);
}

static const char *const upsets[] = {
    "events: [{at: 1ms, power_off: leaf1}, {at: 2ms, power_on: leaf1}, {at: 1.5ms, leave: h2, "
    "group: g}]",
    "sm: {node: none}\nevents: [{at: 1ms, leave: h2, group: g}, {at: 3s, start_sm: spine0}]",
    "managers: [{node: h0, priority: 1}, {node: h5}]\nsm: {poll_interval: 1ms}\n"
    "events: [{at: 0s, stop_sm: h0}, {at: 1us, leave: h2, group: g}]",
    "events: [{at: 0s, stop_sm: h0}, {at: 1us, leave: h2, group: g}, {at: 1s, start_sm: h0}]",
};

TEST_ROWS(members_register_again_with_whoever_is_master, G_N_ELEMENTS(upsets))
{
    g_autofree char *text = g_strconcat(
        "topology: leaf-spine:leaves=3,spines=2,hosts=2\n"
        "groups: {name: g, members: [h2, h3, h5]}\n"
        "traffic: {name: a, pattern: multicast, from: h1, group: g, count: 9, start: 3s}\n",
        upsets[_i], NULL);
    g_auto(Census) census;
    g_auto(Run) run = run_counted(text, &census);
    assert_that(&run, "flows.a.members.h3.messages + flows.a.members.h5.messages == 18");
    ck_assert_uint_eq(copies_for(&run, &census, 2), 0);
}

TEST(groups_past_the_first_block_and_ports_past_the_first_mask_are_served)
{
    g_autoptr(GString) text = g_string_new("topology: star:hosts=40\ntraffic:\n");
    for (int i = 0; i < 39; i++)
        g_string_append_printf(text, "- {pattern: multicast, from: h39, hosts: h%d}\n", i);
    g_auto(Run) run = run_scenario("%s", text->str);
    assert_that(&run, "flows.flow38.members.h38.bytes == 4096");
    assert_that(&run, "totals.bytes == 39 * 4096");
    assert_that(&run, "totals.packet_hops == 39 * 2");
}

TEST(a_sender_that_is_refused_fails_with_the_cause)
{
    g_auto(Run) run = run_scenario("topology: star:hosts=3\n"
                                   "overrides: {ports: h1, width: 1x}\n"
                                   "groups: {name: g, members: h2, rate: 100Gb/s}\n"
                                   "traffic: {pattern: multicast, from: h1, group: g}");
    assert_that(&run,
                "flows.flow0.error == \"h1:1 could not join the group 'g': its rate of 25 Gb/s "
                "is below the group's 100 Gb/s\"");
}

TEST(limited_members_hear_only_full_ones)
{
    g_auto(Run) run =
        run_scenario("topology: star:hosts=4\n"
                     "partitions: {name: p, full: h1, limited: [h2, h3]}\n"
                     "traffic: {pattern: multicast, from: h2, partition: p, count: 5}");
    assert_that(&run, "flows.flow0.members.h1.messages == 5");
    assert_that(&run, "ports['h3:1'].counters.PkeyViolations == 5");
    assert_that(&run, "groups.flow0.members.h0.status == 'refused'");
}

/* Each tree leaves out one cable of the ring, but together they close it. */
TEST_ROWS(a_deadlock_of_copies_is_named_and_lifetimes_break_it, 2)
{
    g_autoptr(GString) text = g_string_new("topology: ring:switches=5\ntraffic:\n");
    for (int i = 0; i < 15; i++)
        g_string_append_printf(text, "- {pattern: multicast, from: h%d, count: 100}\n", i % 5);
    g_auto(Run) run = run_scenario("%ssm: {hoq_lifetime: %s}", text->str, _i ? "50us" : "0");
    if (_i == 0) {
        assert_that(&run, "deadlock.cycle.length == 5");
        return;
    }
    assert_that(&run, "end.reason == 'done'");
    assert_that(&run, "totals.dropped > 0");
    assert_settled(&run);
}

#define TSHARK "/usr/bin/tshark"

TEST_WITH(wireshark_reads_joins_leaves_and_the_groups_packets, TSHARK)
{
    g_autofree char *scenario = scratch_file(
        "a.yaml",
        "topology: star:hosts=3\n"
        "groups: {name: g, mgid: 'ff12:abcd::7', members: h2, mtu: 1024, rate: 40Gb/s, sl: 2}\n"
        "traffic: {pattern: multicast, from: h0, group: g}\n"
        "events: {at: 1ms, leave: h2, group: g}");
    g_autofree char *capture = scratch_path("a.pcap");
    g_auto(Process) ibfab = IBFAB("run", scenario, "--pcap", capture);
    ck_assert_int_eq(ibfab.status, 0);
    g_auto(Process) fields =
        RUN(TSHARK, "-r", capture, "-Y",
            "infiniband.mad.mgmtclass == 3 || infiniband.grh || _ws.malformed", "-T", "fields",
            "-E", "separator=,", "-e", "infiniband.mad.method", "-e",
            "infiniband.mcmemberrecord.mgid", "-e", "infiniband.mcmemberrecord.mlid", "-e",
            "infiniband.mcmemberrecord.mtu", "-e", "infiniband.mcmemberrecord.rate", "-e",
            "infiniband.mcmemberrecord.sl", "-e", "infiniband.mcmemberrecord.joinstate", "-e",
            "infiniband.grh.dgid", "-e", "infiniband.bth.destqp");
    ck_assert_str_eq(fields.out, "0x02,ff12:abcd::7,0x0000,0x00,0x00,0x00,0x01,,0x000001\n"
                                 "0x81,ff12:abcd::7,0xc000,0x03,0x07,0x02,0x01,,0x000001\n"
                                 ",,,,,,,ff12:abcd::7,0xffffff\n"
                                 "0x15,ff12:abcd::7,0x0000,0x00,0x00,0x00,0x01,,0x000001\n"
                                 "0x95,ff12:abcd::7,0xc000,0x03,0x07,0x02,0x01,,0x000001\n");
}

static const struct {
    const char *text, *message;
} slips[] = {
    {"traffic: {pattern: multicast, from: h0, hosts: h0}", "no host but the sender ever joins"},
    {"traffic: {pattern: multicast, from: h0, transport: rc}", "only UD can multicast"},
    {"groups: {name: news}\ntraffic: {pattern: multicast, from: h0, group: new}",
     ":3: 'groups' has no 'new'; did you mean 'news'?"},
    {"groups: {name: g, members: h1}\ntraffic: {pattern: multicast, from: h0, group: g, size: "
     "4096}",
     "pass the group's MTU of 2048"},
    {"groups: {name: g, rate: 32Gb/s}", "the next below is 30Gb/s"},
    {"groups: {name: g, partition: 5}", "no partition has the name or P_Key '5'"},
    {"groups: [{name: a, mgid: 'ff12::5'}, {name: b, mgid: 'ff12::5'}]",
     "'a' has that MGID already"},
    {"events: {at: 1us, join: h1}", "'join' needs a 'group'"},
    {"partitions: [{name: a, pkey: 1}, {name: b, pkey: 0x8001}]",
     "'a' has the P_Key 0x0001 already"},
    {"partitions: partitions.conf", "a file goes in 'sm: {partition_file: FILE}'"},
};

TEST_ROWS(a_slip_in_the_scenario_is_named, G_N_ELEMENTS(slips))
{
    g_autofree char *text = g_strconcat("topology: star:hosts=3\n", slips[_i].text, NULL);
    g_autofree char *path = scratch_file("a.yaml", text);
    g_auto(Process) process = IBFAB("run", path);
    assert_contains(process.err, slips[_i].message);
    ck_assert_int_eq(process.status, 2);
}
