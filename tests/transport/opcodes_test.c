/* Every opcode that a queue pair sends, as tshark reads it. */
#include "tests/support/tshark.h"

static char *capture_every_opcode(void)
{
    g_autoptr(GString) text = g_string_new("topology: star:hosts=2\ntraffic:\n");
    for (unsigned bits = 0; bits < 16; bits++)
        g_string_append_printf(
            text, "- {from: h0, to: h1, transport: %s, op: %s, size: %d, immediate: %s}\n",
            bits & 1 ? "uc" : "rc", bits & 2 ? "send" : "write", bits & 4 ? 10001 : 100,
            bits & 8 ? "true" : "false");
    g_string_append(text, "- {from: h0, to: h1, transport: ud, verify: true}\n"
                          "- {from: h0, to: h1, transport: ud, immediate: true}\n"
                          "- {from: h0, to: h1, op: read, size: 10001, verify: true, cm: true}\n"
                          "- {from: h0, to: h1, op: read, size: 100, grh: true}\n"
                          "- {from: h0, to: h1, op: fetch-add}\n"
                          "- {from: h0, to: h1, op: cmp-swap}\n");
    return capture(text->str);
}

TEST(tshark_decodes_every_opcode_that_is_sent)
{
    g_autofree char *path = capture_every_opcode();
    g_autofree char *faults = decode(path, FAULTY_PACKET, "frame.number _ws.col.Info");
    ck_assert_msg(!*faults, "%.1500s", faults);
    g_autofree char *seen = decode(path, "frame", "infiniband.bth.opcode _ws.col.Info");
    static const struct {
        unsigned first, last;
        const char *name;
    } ranges[] = {{0x00, 0x05, "RC Send"},          {0x06, 0x0B, "RC RDMA Write"},
                  {0x0C, 0x0C, "RC RDMA Read Req"}, {0x0D, 0x10, "RC RDMA Read Resp"},
                  {0x11, 0x11, "RC Acknowledge"},   {0x12, 0x12, "RC Atomic Ack"},
                  {0x13, 0x13, "RC Compare Swap"},  {0x14, 0x14, "RC Fetch Add"},
                  {0x20, 0x25, "UC Send"},          {0x26, 0x2B, "UC RDMA Write"},
                  {0x64, 0x65, "UD Send"}};
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++) {
        for (unsigned opcode = ranges[i].first; opcode <= ranges[i].last; opcode++) {
            g_autofree char *line = g_strdup_printf("\n%u %s", opcode, ranges[i].name);
            assert_contains(seen, line);
        }
    }
}

TEST_WITH(every_opcode_has_true_crcs, CHECK_PCAP)
{
    g_autofree char *path = capture_every_opcode();
    g_auto(Process) checker = RUN("python3", CHECK_PCAP, path);
    ck_assert_msg(checker.status == 0, "%.1500s%.500s", checker.out, checker.err);
}

static void assert_decodes(const char *keys, const char *filter, const char *fields,
                           const char *expected)
{
    g_autofree char *text =
        g_strdup_printf("topology: pair\ntraffic: {from: h0, to: h1, %s}", keys);
    g_autofree char *path = capture(text);
    g_autofree char *seen = decode(path, filter, fields);
    ck_assert_str_eq(seen, expected);
}

TEST(a_read_uses_a_psn_for_each_packet_of_its_answer_across_the_wrap)
{
    assert_decodes("op: read, size: 10000, count: 2, psn: 16777214", "infiniband.bth.destqp > 1",
                   "infiniband.bth.opcode infiniband.bth.psn",
                   "12 16777214\n12 1\n13 16777214\n14 16777215\n15 0\n13 1\n14 2\n15 3\n");
}

TEST(atomics_carry_their_operands_and_what_they_found)
{
    assert_decodes("op: cmp-swap, count: 2", "infiniband.bth.destqp > 1",
                   "infiniband.atomiceth.cmpdt infiniband.atomiceth.swapdt "
                   "infiniband.atomicacketh.origremdt",
                   "0 1 \n1 2 \n  0\n  1\n");
}

TEST(an_rnr_nak_carries_its_timer_code)
{
    assert_decodes("op: send, size: 64, receives_after: 1us, rnr_timer: 5", "infiniband.aeth",
                   "infiniband.aeth.syndrome.opcode infiniband.aeth.syndrome.timer", "1 5\n0 \n");
}

TEST(connection_management_names_the_queue_pairs_and_first_psns)
{
    assert_decodes("size: 64, cm: true, psn: 77", "infiniband.mad.mgmtclass == 7",
                   "infiniband.mad.attributeid infiniband.cm.req.localqpn "
                   "infiniband.cm.req.startpsn infiniband.cm.rep.localqpn",
                   "0x0010 0x000002 0x00004d \n0x0013   0x000002\n0x0014   \n");
}

TEST(migreq_is_clear_until_the_path_has_moved)
{
    g_autofree char *path =
        capture("topology: 'graph { node [type=hca]; a:1 -- b:1; a:2 -- b:2 }'\nmanagers: [{node: "
                "'a:1'}, {node: 'b:2'}]\n"
                "events: {at: 10us, unplug: 'a:1'}\n"
                "traffic: {from: a, to: b, size: 64, count: 2, rate: 10Mb/s, timeout: 4,"
                " retries: 0, migrate: true}");
    g_autofree char *seen =
        decode(path, "infiniband.bth.opcode == 10", "infiniband.bth.psn infiniband.bth.m");
    ck_assert_str_eq(seen, "0 0\n1 1\n");
}
