#include "tests/support/json_path.h"
#include "tests/wire/real_capture.h"

static Process run_wire(const char *flags)
{
    g_autofree char *line = g_strdup_printf("'%s' wire %s", ibfab_path(), flags);
    g_auto(GStrv) argv = NULL;
    ck_assert(g_shell_parse_argv(line, NULL, &argv, NULL));
    return run_program((const char *const *)argv);
}

static json_t *wire_json(const char *flags)
{
    g_autofree char *with_json = g_strconcat(flags, " --json -", NULL);
    g_auto(Process) wire = run_wire(with_json);
    json_t *json = json_loads(wire.out, 0, NULL);
    ck_assert_msg(wire.status == 0 && json, "%s", wire.err);
    return json;
}

#define NUMBER(json, path) json_number_value(value_at(json, path))
#define TEXT(json, path) json_string_value(value_at(json, path))

static const struct {
    const char *flags, *shown[4];
} sights[] = {
    {"", {"RC_SEND_ONLY, 42 bytes", "SDP K27.7 -", "110110 1000", "ICRC good; accepted"}},
    {"--op ack --dlid 4 --psn 0x10", {"30 bytes", "DLID=4", "PSN=16", "Syndrome=0x1F"}},
    {"--op write --transport uc --grh --immediate 7 --sl 3",
     {"UC_WRITE_ONLY_IMMEDIATE, 102 bytes", "OpCode=0x2B", "ImmDt=7", "SL=3"}},
    {"--op fetch-add --immediate 5", {"54 bytes", "OpCode=0x14", "SwapDt=5"}},
    {"--op read --size 1KiB", {"42 bytes", "OpCode=0xC", "DMALen=1024"}},
    {"--op flow-control --width 12x", {"SLP K28.2", "PAD K23.7", "LPCRC good"}},
    {"--bad", {"EBP K30.7", "PortRcvRemotePhysicalErrors +1"}},
    {"--bad --speed edr", {"PortRcvRemotePhysicalErrors +1"}},
    {"--op TS2 --width 1X", {"COM K28.5", "D5.2"}},
    {"--op skip --skew 3,0,41,7", {"SKP K28.0", "3, 0, 41, 7 bits late"}},
    {"--speed fdr --width 2x --skew 100,0", {"100, 0 bits late", "accepted"}},
    {"--size 4096", {"1021 rows of payload"}},
    {"--size 4096 --flip 0:500:0", {"\n 500  A5", "lane 0, row 500: D5.5 arrives as D27.5"}},
    {"--flip 1:3:2", {"D0.0 arrives as no symbol", "SymbolErrorCounter +1", "PortRcvErrors +1"}},
    {"--op flow-control --speed edr --flip 20", {"LPCRC bad", "PortRcvErrors +1"}},
    {"--flip 2", {"start delimiter is lost"}},
    {"--speed edr --flip 0:0:14",
     {"1 bad bit into 3", "LRH.VL: 0 -> 1", "VCRC bad, ICRC bad", "PortRcvErrors +1"}},
    {"--speed edr --skew 0,0,0,0 --flip 1:20", {"SymbolErrorCounter +1", "accepted"}},
    {"--speed hdr --flip 0-149", {"corrects 150 of 150", "accepted", "no error counter"}},
    {"--speed hdr --flip 70-220", {"corrects 0 of 151", "dropped"}},
};

TEST_ROWS(the_text_shows_what_the_flags_ask_for, G_N_ELEMENTS(sights))
{
    g_auto(Process) wire = run_wire(sights[_i].flags);
    ck_assert_msg(wire.status == 0, "%s", wire.err);
    for (size_t i = 0; i < G_N_ELEMENTS(sights[_i].shown) && sights[_i].shown[i]; i++)
        assert_contains(wire.out, sights[_i].shown[i]);
    ck_assert_ptr_null(strchr(wire.out, '\033'));
}

/* A Middle packet of 4,122 bytes: 1,031 rows at 4x, or 516 blocks of 66 or 68 line bits. */
static const struct {
    const char *flags;
    double time_ns, payload_gbps, coding_bits, fec_bits;
} full_packets[] = {
    {"--speed qdr", 1031, 31.75, 4124 * 2, 0},
    {"--speed edr", 330.24, 99.22, 516 * 2, 0},
    {"--speed edr --fec rs", 330.24, 99.22, 516 / 4.0, 516 * 140 / 80.0},
    {"--speed ndr", 82.56, 396.90, 516 / 4.0, 516 * 300 / 80.0},
};

TEST_ROWS(the_overhead_of_a_full_packet_matches_arithmetic, G_N_ELEMENTS(full_packets))
{
    g_autofree char *flags = g_strconcat("--part middle ", full_packets[_i].flags, NULL);
    json_auto_t *json = wire_json(flags);
    ck_assert_double_eq_tol(NUMBER(json, "overhead.time_ns"), full_packets[_i].time_ns, 1e-9);
    ck_assert_double_eq_tol(NUMBER(json, "overhead.payload_gbps"), full_packets[_i].payload_gbps,
                            0.01);
    ck_assert_double_eq(NUMBER(json, "overhead.bits.payload"), 8 * 4096);
    ck_assert_double_eq(NUMBER(json, "overhead.bits.headers"), 8 * 20);
    ck_assert_double_eq(NUMBER(json, "overhead.bits.coding"), full_packets[_i].coding_bits);
    ck_assert_double_eq(NUMBER(json, "overhead.bits.fec"), full_packets[_i].fec_bits);
}

TEST(the_three_ways_to_name_a_bit_agree)
{
    json_auto_t *by_cell = wire_json("--flip 1:3:2");
    json_auto_t *by_lane = wire_json("--flip 1:32");
    json_auto_t *by_line = wire_json("--flip 132");
    ck_assert(json_equal(by_cell, by_lane) && json_equal(by_cell, by_line));
    ck_assert_str_eq(TEXT(by_cell, "lanes.1.3.bits"), "1001110100");
    ck_assert_str_eq(TEXT(by_cell, "lanes.1.3.received.bits"), "1011110100");
    ck_assert_double_eq(NUMBER(by_cell, "receiver.counters.PortRcvErrors"), 1);
}

/* The values are tshark's. */
TEST_WITH(a_real_packet_is_shown_with_its_fields_and_good_crcs, REAL_CAPTURE)
{
    json_auto_t *json = wire_json("--pcap " REAL_CAPTURE " --packet 1");
    ck_assert_double_eq(NUMBER(json, "packet.length"), 290);
    ck_assert_double_eq(NUMBER(json, "packet.parts.1.fields.PSN"), 489);
    ck_assert_str_eq(TEXT(json, "packet.parts.3.fields.TransactionID"), "0001509c000125c8");
    ck_assert(json_is_true(value_at(json, "receiver.packets.0.accepted")));
}

TEST(our_own_captures_give_data_and_link_packets)
{
    g_autofree char *scenario =
        scratch_file("run.yaml", "topology: pair\ntraffic: [{from: h0, to: h1}]\n"
                                 "capture: {ports: ['h0:1'], link_packets: true}\n");
    g_autofree char *capture = scratch_path("run.pcap");
    g_auto(Process) run = IBFAB("run", scenario, "--pcap", capture);
    ck_assert_msg(run.status == 0, "%s", run.err);
    bool seen[2] = {false, false};
    for (unsigned number = 1; !seen[0] || !seen[1]; number++) {
        g_autofree char *flags = g_strdup_printf("--pcap '%s' --packet %u", capture, number);
        json_auto_t *json = wire_json(flags);
        ck_assert(json_is_true(value_at(json, "receiver.packets.0.accepted")));
        seen[g_str_equal(TEXT(json, "receiver.packets.0.kind"), "link")] = true;
    }
}

/* A capture of one ACK, with one byte changed or its end cut off. */
static const struct {
    unsigned length, offset, byte;
    const char *message;
} bad_captures[] = {
    {0, 0, 0, "not a readable capture"},
    {24, 0, 0xD4, "no packet 1: the capture has 0"},
    {80, 0, 0xD4, "packet 1: truncated dump file"},
    {86, 20, 1, "the link type is Ethernet"},
    {86, 32, 10, "its ERF header is truncated"},
    {86, 32, 36, "holds 20 of its 30 bytes"},
    {86, 48, 2, "ERF type 2 is not InfiniBand"},
    {86, 48, 0x80 | 21, "holds 22 of its 30 bytes"},
    {86, 55, 28, "no InfiniBand packet has 28 bytes"},
};

TEST_ROWS(a_bad_capture_exits_2_with_the_cause, G_N_ELEMENTS(bad_captures))
{
    uint8_t file[86] = {0xD4,      0xC3,      0xB2,        0xA1,       2,
                        0,         4,         [17] = 0xFF, [20] = 197, [32] = 46,
                        [36] = 46, [48] = 21, [51] = 46,   [55] = 30};
    file[bad_captures[_i].offset] = bad_captures[_i].byte;
    g_autofree char *path = scratch_path("bad.pcap");
    ck_assert(g_file_set_contents(path, (char *)file, bad_captures[_i].length, NULL));
    g_auto(Process) wire = IBFAB("wire", "--pcap", path);
    ck_assert_int_eq(wire.status, 2);
    ck_assert(g_str_has_prefix(wire.err, path));
    assert_contains(wire.err, bad_captures[_i].message);
}

static const struct {
    const char *flags, *message;
} misuses[] = {
    {"--op wirte", "did you mean 'write'?"},
    {"--width 3x", "--width: unknown value '3x'"},
    {"--size 5000", "out of range: 0 to 4096"},
    {"--part first --size 100", "carries one MTU"},
    {"--op read --transport ud", "no UD_READ_REQUEST packet"},
    {"--op ack --size 8", "--size: does not go with --op ack"},
    {"--op flow-control --vl 15", "VL15 has no flow control"},
    {"--op ts1 --speed edr", "only under 8b/10b"},
    {"--speed hdr --fec off", "HDR cannot run with 'off'"},
    {"--packet 2", "needs --pcap"},
    {"--pcap x.pcap --psn 1", "does not go with --pcap"},
    {"--pcap missing.pcap", "missing.pcap: No such file"},
    {"--flip 480", "bit 480 is out of range: 0 to 479"},
    {"--flip 4:0", "lane 4 is out of range: 0 to 3"},
    {"--flip 0:0:10", "bit 10 is out of range: 0 to 9"},
    {"--flip 9-3", "runs backwards"},
    {"--flip 1:", "neither a bit"},
    {"--flip ''", "none of BIT"},
    {"--skew 1,2", "each of 4 lanes"},
    {"--json - --svg -", "only one of --json and --svg"},
    {"--json absent/a --svg absent/./a", "name the same file"},
    {"--pcap x.pcap --vcd ./x.pcap", "is an input"},
};

TEST_ROWS(a_bad_flag_exits_2_and_prints_no_result, G_N_ELEMENTS(misuses))
{
    g_auto(Process) wire = run_wire(misuses[_i].flags);
    ck_assert_int_eq(wire.status, 2);
    ck_assert_str_eq(wire.out, "");
    assert_contains(wire.err, misuses[_i].message);
}

TEST_ROWS(the_drawing_is_well_formed_and_tells_the_verdict, 2)
{
    g_auto(Process) wire = IBFAB("wire", "--speed", _i ? "EDR" : "SDR", "--size", "1024", "--flip",
                                 "1:1:5", "--svg", "-");
    g_autoptr(GMarkupParseContext) parser =
        g_markup_parse_context_new(&(GMarkupParser){0}, 0, NULL, NULL);
    ck_assert(g_markup_parse_context_parse(parser, wire.out, -1, NULL) &&
              g_markup_parse_context_end_parse(parser, NULL));
    assert_contains(wire.out, ">lane 3<");
    assert_contains(wire.out, ">PortRcvErrors +1<");
}

TEST(the_waveform_has_a_commas_bits_at_400_ps_each_after_the_lanes_delay)
{
    g_auto(Process) wire = run_wire("--op skip --speed sdr --width 1x --skew 2 --vcd -");
    assert_contains(wire.out, "$var wire 1 A lane0 $end");
    /* 001111 1010 */
    assert_contains(wire.out, "#800\n0A\n0B\n1C\nb10111100 D\n#1200\n#1600\n1A\n#2000\n#2400\n"
                              "#2800\n#3200\n#3600\n0A\n#4000\n1A\n#4400\n0A\n#4800\n");
}
