/* Captures are judged by what tshark reads in them. */
#include "tests/support/run.h"

#define CHECK_PCAP SHARED "tools/check_pcap.py"
#define NOT_A_MAD "infiniband.lrh.vl != 15"

/* Returns the file's path. */
static char *capture(const char *scenario)
{
    char *path = scratch_path("capture.pcap");
    FILE *stream = fopen(path, "wb");
    g_auto(Run) run = run_prepare(scenario, 1);
    run_to_end(&run, &(Observers){.pcap = stream});
    ck_assert_int_eq(fclose(stream), 0);
    return path;
}

/* A line for each packet that matches. The two dissectors left out misjudge tiny sends. */
static char *decode(const char *path, const char *filter, const char *fields)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "tshark", "-n", "-r", path, "-Y", filter, "-Tfields",
                            "-Eseparator=/s", "--disable-protocol", "rpcordma",
                            "--disable-protocol", "infiniband.eoib", NULL);
    g_auto(GStrv) names = g_strsplit(fields, " ", -1);
    for (char **name = names; *name; name++)
        g_strv_builder_add_many(builder, "-e", *name, NULL);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_auto(Process) tshark = run_program((const char *const *)argv);
    ck_assert_msg(tshark.status == 0, "%s", tshark.err);
    return g_steal_pointer(&tshark.out);
}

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
