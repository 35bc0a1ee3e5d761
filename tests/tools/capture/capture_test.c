/* Captures are judged by what tshark reads in them. */
#include <pcap.h>

#include "tests/support/tshark.h"

#define NOT_A_MAD "infiniband.lrh.vl != 15"

static const char everything[] =
    "topology: leaf-spine:leaves=2,spines=2,hosts=2\n"
    "qos: {vlarb_high: '3:16', vlarb_low: '0:64,1:64,2:64'}\n"
    "capture: {ports: ['h0:1', 'leaf1:*'], link_packets: true}\n"
    "traffic:\n"
    "- {from: h0, to: h3, size: 10001}\n"
    "- {from: h0, to: h3, size: 10002, immediate: true, grh: true, sl: 1}\n"
    "- {from: h0, to: h3, size: 100}\n"
    "- {from: h0, to: h3, size: 0, immediate: true}\n"
    "- {from: h2, to: h0, op: send, size: 10003, sl: 2}\n"
    "- {from: h2, to: h0, op: send, size: 5000, immediate: true}\n"
    "- {from: h2, to: h0, op: send, size: 0}\n"
    "- {from: h2, to: h0, op: send, size: 64, immediate: true, grh: true}\n"
    "- {from: h3, to: h1, transport: ud, size: 0}\n"
    "- {from: h3, to: h1, transport: ud, immediate: true, grh: true, sl: 3}\n";

TEST(tshark_decodes_bring_up_and_every_kind_of_packet)
{
    g_autofree char *path = capture(everything);
    g_autofree char *faults =
        decode(path, "_ws.malformed || _ws.expert.severity >= warning || frame.time_delta < 0",
               "frame.number _ws.col.Info");
    ck_assert_msg(!*faults, "%.1500s", faults);

    g_autofree char *first = decode(path, "frame.number == 1", "_ws.col.Info");
    assert_contains(first, "Flow Control Init");

    g_autofree char *kinds =
        decode(path, "frame", "erf.types.type infiniband.bth.opcode infiniband.mad.attributeid");
    for (unsigned opcode = 0; opcode <= 0x0B; opcode++) {
        g_autofree char *line = g_strdup_printf("\n21 %u \n", opcode);
        assert_contains(kinds, line);
    }
    static const char *const others[] = {
        "21 17 \n",      "21 100 \n",     "21 101 \n",     "25  \n",
        "21 100 0x0010", "21 100 0x0011", "21 100 0x0012", "21 100 0x0015",
        "21 100 0x0017", "21 100 0x0018", "21 100 0x0019",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        assert_contains(kinds, others[i]);
}

TEST_WITH(an_outside_checker_accepts_every_crc, CHECK_PCAP)
{
    g_autofree char *path = capture(everything);
    g_auto(Process) checker = RUN("python3", CHECK_PCAP, path);
    ck_assert_msg(checker.status == 0, "%.1500s", checker.out);
    assert_contains(checker.out, " packets, 0 bad");
}

TEST(a_write_is_first_middles_and_last_with_one_reth_and_a_pad)
{
    g_autofree char *path = capture("topology: star:hosts=2\n"
                                    "traffic:\n"
                                    "- {from: h0, to: h1, size: 65536}\n"
                                    "- {from: h0, to: h1, size: 65537, start: 1ms}");
    g_autofree char *packets = decode(path, NOT_A_MAD " && infiniband.bth.opcode != 17",
                                      "infiniband.bth.psn infiniband.bth.opcode "
                                      "infiniband.bth.padcnt infiniband.lrh.pktlen "
                                      "infiniband.reth.dmalen");
    g_autoptr(GString) expected = g_string_new(NULL);
    for (int extra = 0; extra < 2; extra++) {
        g_string_append_printf(expected, "0 6 0 1034 %d\n", 65536 + extra);
        for (int psn = 1; psn < 15 + extra; psn++)
            g_string_append_printf(expected, "%d 7 0 1030 \n", psn);
        g_string_append(expected, extra ? "16 8 3 7 \n" : "15 8 0 1030 \n");
    }
    ck_assert_str_eq(packets, expected->str);
}

/* The generator numbers port GUIDs from 0x100001, in steps of two. At QDR a packet of 256 bytes
 * with a GRH takes 81 ns, and its ACK leaves when it has crossed 18.8 ns of cable. */
TEST(a_tapped_port_shows_both_directions_with_their_addresses_and_times)
{
    g_autofree char *path =
        capture("topology: pair\nlinks: {speed: QDR}\ncapture: {ports: 'h1:1'}\n"
                "traffic: {from: h0, to: h1, op: send, size: 256, grh: true, sl: 6}");
    g_autofree char *packets =
        decode(path, NOT_A_MAD,
               "erf.flags.cap infiniband.lrh.sl infiniband.lrh.vl infiniband.grh.sgid "
               "infiniband.grh.dgid infiniband.bth.a frame.time_delta_displayed");
    static const char expected[] = "0 6 0x02 fe80::10:1 fe80::10:3 1 0.000000000\n"
                                   "1 6 0x02 fe80::10:3 fe80::10:1 0 0.00000010";
    ck_assert_msg(g_str_has_prefix(packets, expected), "%s", packets);
}

#define EXAMPLE "scenarios/examples/capture.yaml"

/* One run of tshark counts them all, in a table whose last row holds frames and bytes for each. */
TEST(each_documented_filter_matches_as_many_packets_as_it_says)
{
    g_autofree char *path = scratch_path("example.pcap");
    g_auto(Process) run = IBFAB("run", EXAMPLE, "--pcap", path);
    ck_assert_int_eq(run.status, 0);
    g_autofree char *page = NULL;
    ck_assert(g_file_get_contents("docs/wireshark.md", &page, NULL, NULL));
    g_auto(GStrv) rows =
        g_regex_split_simple("^\\| `([^`]+)` \\|[^|]+\\| (\\d+) \\|$", page, G_REGEX_MULTILINE, 0);
    unsigned count = g_strv_length(rows) / 3;
    ck_assert_uint_ge(count, 15);
    g_autoptr(GString) request = g_string_new("io,stat,0");
    for (unsigned i = 0; i < count; i++)
        g_string_append_printf(request, ",%s", rows[3 * i + 1]);
    g_auto(Process) tshark = RUN("tshark", "-nqr", path, "-z", request->str);
    ck_assert_msg(tshark.status == 0, "%s", tshark.err);
    g_auto(GStrv) cells = g_strsplit(strstr(tshark.out, "<>"), "|", -1);
    for (unsigned i = 0; i < count; i++)
        ck_assert_msg(g_str_equal(g_strstrip(cells[2 * i + 1]), rows[3 * i + 2]), "%s matches %s",
                      rows[3 * i + 1], cells[2 * i + 1]);
}

/* Flow a is 32 packets, 330.28 ns apart, and 2 ACKs; b is 5 datagrams. Each crosses two cables. */
static const struct {
    const char *keys;
    unsigned packets;
} choices[] = {
    {"management: false", 32 + 2 + 5},
    {"start: 0", 32 + 2 + 5},
    {"vls: 1", 5},
    {"vls: [0, 1], ports: 'sw0:*'", 2 * (32 + 2 + 5)},
    {"flows: a", 32 + 2},
    {"flows: [b], ports: 'h2:1'", 5},
    {"flows: a, vls: 1", 0},
    {"start: 1us, duration: 1us", 3},
    {"duration: 1us, management: false", 4},
    {"start: 15us, vls: 1, link_packets: true", 5 + 2 * 5},
};

static char *capture_with(const char *keys)
{
    g_autofree char *scenario = g_strdup_printf(
        "topology: star:hosts=3\ncapture: {%s}\ntraffic:\n"
        "- {name: a, from: h0, to: h2, size: 64KiB, count: 2}\n"
        "- {name: b, from: h1, to: h2, transport: ud, count: 5, sl: 1, start: 20us}",
        keys);
    return capture(scenario);
}

TEST_ROWS(the_keys_choose_what_is_recorded, G_N_ELEMENTS(choices))
{
    g_autofree char *path = capture_with(choices[_i].keys);
    char problem[PCAP_ERRBUF_SIZE];
    pcap_t *file = pcap_open_offline(path, problem);
    ck_assert_msg(file, "%s", problem);
    unsigned packets = 0;
    for (struct pcap_pkthdr header; pcap_next(file, &header);)
        packets++;
    pcap_close(file);
    ck_assert_uint_eq(packets, choices[_i].packets);
}

/* The first packet of a write has 4,138 bytes, and an ACK 30. */
TEST(a_snapped_packet_keeps_its_headers_and_its_length)
{
    g_autofree char *path = capture_with("flows: a, snap_length: 36");
    g_autofree char *packets =
        decode(path, "infiniband.bth.opcode == 6 or infiniband.bth.opcode == 17",
               "frame.len frame.cap_len infiniband.reth.dmalen");
    ck_assert_str_eq(packets, "4138 36 65536\n4138 36 65536\n30 30 \n30 30 \n");
}

static const char *const faults[][2] = {
    {"capture.vls=[0,16]", "'16' is no VL"},
    {"capture.vls=0,1", "as in [0, 15]"},
    {"capture.vls=[]", "the list is empty"},
    {"capture.flows=wirte", "named 'wirte'; did you mean 'write'?"},
    {"capture.snap_length=4", "snap_length"},
    {"capture.duration=0", "duration"},
};

TEST_ROWS(a_choice_that_makes_no_sense_is_refused, G_N_ELEMENTS(faults))
{
    g_auto(Process) run = IBFAB("run", EXAMPLE, "--set", faults[_i][0]);
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, faults[_i][1]);
}

#define NOISY_STREAM                                                                               \
    "topology: pair\nlinks: {ber: 1e-6}\ntraffic: {from: h0, to: h1, transport: ud, count: 300}\n"

TEST_WITH(only_a_capture_at_a_noisy_port_holds_bad_crcs, CHECK_PCAP)
{
    g_auto(Run) run = run_scenario(NOISY_STREAM);
    assert_that(&run, "totals.dropped > 0");
    g_autofree char *tapped = capture(NOISY_STREAM "capture: {ports: h1}");
    g_auto(Process) at_port = RUN("python3", CHECK_PCAP, tapped);
    g_autofree char *bad =
        g_strdup_printf(" packets, %d bad", (int)run_number(&run, "totals.dropped"));
    assert_contains(at_port.out, bad);
    g_autofree char *as_sent = capture(NOISY_STREAM);
    g_auto(Process) at_source = RUN("python3", CHECK_PCAP, as_sent);
    assert_contains(at_source.out, " packets, 0 bad");
}

/* The cable is noisy only while PSN 1 leaves, from 333 to 663 ns. The NAK for it is back at 1,035
 * ns, when PSN 3 has begun. */
TEST(a_gap_draws_one_nak_and_the_sender_goes_back)
{
    g_autofree char *path = capture("topology: pair\ntraffic: {from: h0, to: h1, size: 20KiB}\n"
                                    "events: [{at: 300ns, change: h0, ber: 2e-4},"
                                    " {at: 340ns, change: h0, ber: 0}]");
    g_autofree char *packets =
        decode(path, NOT_A_MAD, "infiniband.bth.psn infiniband.aeth.syndrome");
    ck_assert_str_eq(packets, "0 \n1 \n2 \n3 \n1 96\n1 \n2 \n3 \n4 \n4 31\n");
}

/* Timeout 10 is 4.194304 ms. */
TEST(each_retry_follows_a_timeout)
{
    g_autofree char *path =
        capture("topology: star:hosts=2\nevents: {at: 0, unplug: h1}\n"
                "traffic: {from: h0, to: h1, size: 8, timeout: 10, retries: 2}");
    g_autofree char *packets =
        decode(path, NOT_A_MAD, "infiniband.bth.psn frame.time_delta_displayed");
    ck_assert(g_regex_match_simple("^0 0\\.0+\n(0 0\\.00419430[345]\n){2}$", packets, 0, 0));
}

/* In a PathRecord, QDR 4x is rate 7, and MTU 2048 code 4. */
TEST(tshark_decodes_traps_sm_info_and_path_records)
{
    g_autofree char *path = capture("topology: star:hosts=4\n"
                                    "managers: [{node: h0, priority: 5}, {node: h1}]\n"
                                    "overrides: {ports: h2, speed: QDR, mtu: 2048}\n"
                                    "traffic: {from: h1, to: h2, ask_sa: true}\n"
                                    "events: {at: 1ms, unplug: h3}");
    g_autofree char *malformed = decode(path, "_ws.malformed", "frame.number");
    ck_assert_str_eq(malformed, "");
    g_autofree char *traps = decode(path, "infiniband.mad.mgmtclass == 1",
                                    "infiniband.mad.method infiniband.lrh.vl "
                                    "infiniband.notice.trapnumberdeviceid");
    ck_assert_str_eq(traps, "0x05 0x0f 0x0080\n0x07 0x0f 0x0080\n");
    g_autofree char *managers =
        decode(path, "infiniband.mad.method == 0x81 && infiniband.sminfo.guid",
               "infiniband.sminfo.priority infiniband.sminfo.smstate");
    assert_contains(managers, "0x00 0x02\n");
    assert_contains(managers, "0x05 0x01\n");
    g_autofree char *paths = decode(path, "infiniband.mad.mgmtclass == 3",
                                    "infiniband.mad.method infiniband.lrh.vl infiniband.bth.destqp "
                                    "infiniband.pathrecord.mtu infiniband.pathrecord.rate");
    ck_assert_str_eq(paths, "0x01 0x00 0x000001 0x00 0x00\n0x81 0x00 0x000001 0x04 0x07\n");
}
