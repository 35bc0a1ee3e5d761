#include "tests/support/tshark.h"

#define PAIR "topology: star:hosts=2\nlinks: {speed: EDR}\n"
#define CAPTURED "topology: star:hosts=3\ncapture: {ports: 'h0:1'}\n"
#define FREE_HOST "packet_cost: 0ns, wakeup: 0ns, copy_rate: 100000Gb/s"

TEST(tshark_decodes_arp_on_the_broadcast_group_and_then_icmp)
{
    g_autofree char *path = capture_sound_ip(
        CAPTURED "traffic:\n"
                 "- {ipoib: ping, from: h0, to: h1, count: 2}\n"
                 "- {ipoib: ping, from: h0, to: h2, count: 1, size: 5001, start: 1ms}\n"
                 "- {ipoib: ping, mode: connected, from: h2, to: h0, count: 1, "
                 "size: 3000, start: 2ms}\n");
    g_autofree char *arp =
        decode_ip(path, "arp.src.proto_ipv4 == 10.0.0.2 || arp.dst.proto_ipv4 == 10.0.0.2",
                  "arp.opcode arp.hw.type arp.hw.size arp.dst.proto_ipv4 "
                  "infiniband.deth.q_key infiniband.grh.dgid");
    ck_assert_str_eq(arp, "1 32 20 10.0.0.2 0x0000000000000b1b ff12:401b:ffff::ffff:ffff\n"
                          "2 32 20 10.0.0.1 0x0000000000000b1b \n");
    g_autofree char *icmp = decode_ip(path, "icmp.checksum.status == 1",
                                      "infiniband.bth.opcode ip.dst icmp.type icmp.seq data.len");
    ck_assert_str_eq(icmp, "100 10.0.0.2 8 1 56\n100 10.0.0.1 0 1 56\n"
                           "100 10.0.0.2 8 2 56\n100 10.0.0.1 0 2 56\n"
                           "100 10.0.0.3 8 1 5001\n100 10.0.0.1 0 1 5001\n"
                           "4 10.0.0.1 8 1 3000\n4 10.0.0.3 0 1 3000\n");
}

TEST(tshark_follows_a_stream_from_syn_to_fin)
{
    g_autofree char *path =
        capture_sound_ip(CAPTURED "traffic: [{ipoib: stream, from: h0, to: h1, size: 5001}]\n");
    g_autofree char *sent = decode_ip(path, "tcp.dstport == 5201 && tcp.checksum.status == 1",
                                      "tcp.flags tcp.seq tcp.len tcp.window_size");
    ck_assert_str_eq(sent, "0x0002 0 0 65535\n0x0010 1 0 1048576\n0x0010 1 2004 1048576\n"
                           "0x0010 2005 2004 1048576\n0x0018 4009 993 1048576\n"
                           "0x0011 5002 0 1048576\n0x0010 5003 0 1048576\n");
}

/* A packet of 122 bytes takes 16 blocks, or 10.24 ns. Each end wakes once and handles two. */
TEST(a_ping_takes_the_wire_twice_and_each_hosts_costs)
{
    g_auto(Run) run = run_scenario(PAIR "traffic: [{name: a, ipoib: ping, from: h0, to: h1, "
                                        "packet_cost: 1us, wakeup: 3us, copy_rate: 8Gb/s}]\n");
    assert_that(&run, "flows.a.rtt_ns.max ~= 2 * (10.24 + 2 * 18.8 + 100) + 4 * 1064 + 2 * 3000 "
                      "within 0.1");
    assert_that(&run, "flows.a.sent == 10");
    assert_that(&run, "flows.a.lost == 0");
}

TEST(pings_are_lost_while_a_cable_is_out)
{
    g_auto(Run) run =
        run_scenario(PAIR "traffic: [{name: a, ipoib: ping, from: h0, to: h1, duration: 1ms}]\n"
                          "events: [{at: 650us, unplug: 'h1:1'}]\n");
    assert_that(&run, "flows.a.sent == 10");
    assert_that(&run, "flows.a.loss == 0.3");
    assert_that(&run, "flows.a.status == \"done\"");
}

TEST_ROWS(the_mtu_follows_the_mode_and_the_group, 5)
{
    static const struct {
        const char *scenario, *keys;
        int mtu;
    } rows[] = {
        {"", "", 2044},
        {"", ", mtu: 1500", 1500},
        {"", ", mode: connected", 65520},
        {"groups: [{name: big, mgid: 'ff12:401b:ffff::ffff:ffff', mtu: 4096}]\n", "", 4092},
        {"groups: [{name: small, mgid: 'ff12:401b:ffff::ffff:ffff', mtu: 256}]\n", "", 252},
    };
    g_auto(Run) run =
        run_scenario(PAIR "%straffic: [{name: a, ipoib: stream, from: h0, to: h1, size: 200000%s}]",
                     rows[_i].scenario, rows[_i].keys);
    int mss = rows[_i].mtu - 40;
    assert_that(&run, "flows.a.mtu == %d", rows[_i].mtu);
    assert_that(&run, "flows.a.sent == %d", (200000 + mss - 1) / mss + 2);
    assert_that(&run, "flows.a.data_bytes == 200000");
}

TEST(entries_share_one_broadcast_group_in_each_partition)
{
    g_auto(Run) run = run_scenario(
        "topology: star:hosts=4\n"
        "partitions: [{name: Default, full: '*'}, {name: blue, pkey: 0x12, full: 'h[2-3]'}]\n"
        "traffic:\n"
        "- {name: a, ipoib: ping, from: h0, to: h1}\n"
        "- {name: b, nfs: read, proto: tcp, from: h1, to: h2, size: 1}\n"
        "- {name: c, ipoib: ping, from: h2, to: h3, partition: blue}\n");
    ck_assert_uint_eq(json_object_size(json_object_get(run.results, "groups")), 2);
    assert_that(&run, "groups.ipoib.gbps == 10");
    assert_that(&run, "groups[\"ipoib-8012\"].mgid == \"ff12:401b:8012::ffff:ffff\"");
    assert_that(&run, "flows.a.rtt_ns.min > 0");
    assert_that(&run, "flows.b.ops == 1");
    assert_that(&run, "flows.c.rtt_ns.min > 0");
}

/* The group asks for 10 Gb/s. */
TEST(a_port_too_slow_for_the_group_has_no_ip)
{
    g_auto(Run) run = run_scenario("topology: star:hosts=2\n"
                                   "overrides: [{ports: 'h1:1', speed: SDR, width: 1x}]\n"
                                   "traffic:\n"
                                   "- {name: to, ipoib: ping, from: h0, to: h1}\n"
                                   "- {name: from, ipoib: ping, from: h1, to: h0}\n");
    assert_that(&run, "flows.to.status == \"unfinished\"");
    assert_that(&run, "flows.to.packets == 3");
    g_autofree char *results = json_dumps(run.results, 0);
    assert_contains(results, "could not join the group 'ipoib'");
}

TEST(the_processor_bounds_a_stream)
{
    g_auto(Run) run = run_scenario(PAIR "traffic: [{name: a, ipoib: stream, from: h0, to: h1, "
                                        "duration: 10ms, packet_cost: 2us, copy_rate: 16Gb/s}]\n");
    /* Two segments and their ACK, in bits and nanoseconds. */
    assert_that(&run, "flows.a.goodput_gbps ~= 2 * 2004 * 8 / (3 * 2000 + (2 * 2024 + 20) / 2) "
                      "within 1%%");
}

/* 2,004 bytes of data travel in 2,082, which take 261 blocks of 8. */
TEST(the_link_bounds_a_stream_between_free_hosts)
{
    g_auto(Run) run = run_scenario(
        PAIR "traffic: [{name: a, ipoib: stream, from: h0, to: h1, size: 8MiB, " FREE_HOST "}]\n");
    assert_that(&run, "flows.a.goodput_gbps ~= 100 * 2004 / 2088 within 1%%");
}

/* The round trip is 20 km of fibre, or 100,000 ns. */
TEST(the_window_bounds_a_stream_over_distance)
{
    g_auto(Run) run = run_scenario("topology: star:hosts=2\n"
                                   "links: {speed: EDR, length: 5km, cable: lr}\n"
                                   "traffic: [{name: a, ipoib: stream, from: h0, to: h1, "
                                   "window: 20040, duration: 20ms, " FREE_HOST "}]\n");
    assert_that(&run, "flows.a.goodput_gbps ~= 20040 * 8 / 100000 within 3%%");
}

/* From rare errors, which fast retransmission mends, to so many that timeouts must. */
TEST_ROWS(a_stream_delivers_every_byte_once_despite_loss, 12)
{
    static const char *const rates[] = {"2e-7", "2e-6", "1e-5"};
    g_auto(Run) run = run_scenario(
        "seed: %d\n" PAIR "events: [{at: 0s, change: 'h0:1', ber: %s}]\n"
        "traffic: [{name: a, ipoib: stream, streams: 2, from: h0, to: h1, size: 2000001, "
        "min_rto: 200us}]\n",
        _i, rates[_i % 3]);
    assert_that(&run, "flows.a.status == \"done\"");
    assert_that(&run, "flows.a.data_bytes == 2 * 2000001");
    assert_that(&run, "flows.a.sent - flows.a.lost == 2 * (999 + 2)");
    assert_that(&run, "flows.a.lost > 0");
    assert_that(&run, _i % 3 == 2 ? "flows.a.timeouts > 0" : "flows.a.timeouts < flows.a.lost / 2");
}

TEST(a_stream_gives_up_on_a_dead_path)
{
    g_auto(Run) run =
        run_scenario(PAIR "traffic: [{name: a, ipoib: stream, from: h0, to: h1, min_rto: 1ms}]\n"
                          "events: [{at: 100us, unplug: 'h1:1'}]\n");
    assert_that(&run, "flows.a.status == \"unfinished\"");
    assert_that(&run, "flows.a.lost == 8");
    g_autofree char *results = json_dumps(run.results, 0);
    assert_contains(results, "sent 9 times in vain");
}

TEST_ROWS(a_mistaken_entry_is_refused_with_its_cause, 14)
{
    static const char *const rows[][2] = {
        {"ipoib: ping, from: h0", "needs 'to'"},
        {"ipoib: ping, from: h0, to: h0", "no client but itself"},
        {"ipoib: ping, from: h0, hosts: h0, to: h1", "not in both"},
        {"ipoib: ping, to: h1, size: 65508", "at most 65507 bytes"},
        {"ipoib: ping, to: h1, duration: 1000s", "10000000 pings"},
        {"ipoib: ping, to: h1, streams: 2", "a ping has no use for 'streams'"},
        {"ipoib: stream, to: h1, count: 2", "a stream has no use for 'count'"},
        {"ipoib: stream, to: h1, size: 1, duration: 1s", "'size' or 'duration'"},
        {"ipoib: stream, to: h1, mtu: 9000", "needs 'mode: connected'"},
        {"ipoib: stream, to: h1, retries: 1", "datagram mode has no use for 'retries'"},
        {"nfs: read, to: h1, mode: connected", "without 'proto: tcp'"},
        {"nfs: read, to: h1, count: 5", "'count' is for 'nfs: read-files'"},
        {"nfs: read, to: h1, size: 0", "at least one byte"},
        {"nfs: write, to: h1, depth: 65", "at most 64 calls"},
    };
    g_autofree char *text = g_strdup_printf(PAIR "traffic: [{%s}]\n", rows[_i][0]);
    g_autofree char *path = scratch_file("bad.yaml", text);
    g_auto(Process) run = IBFAB("run", path);
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, "bad.yaml:3: ");
    assert_contains(run.err, rows[_i][1]);
}
