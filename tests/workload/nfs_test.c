#include "tests/support/tshark.h"

#define STAR "topology: star:hosts=5\nlinks: {speed: EDR}\n"

static const char *const transports[] = {"rdma", "tcp", "tcp, mode: connected"};

static char *capture_of_every_call(const char *transport)
{
    g_autofree char *scenario = g_strdup_printf(
        STAR "capture: {ports: 'h0:1'}\n"
             "traffic:\n"
             "- {nfs: read, from: h0, to: h1, size: 19KiB, block: 10KiB, proto: %s}\n"
             "- {nfs: write, from: h0, to: h1, size: 19KiB, block: 10KiB, start: 1ms, proto: %s}\n"
             "- {nfs: write-files, from: h0, to: h1, size: 101, count: 1, start: 2ms, proto: %s}\n"
             "- {nfs: read-files, from: h0, to: h1, size: 5001, count: 1, start: 3ms, proto: %s}\n",
        transport, transport, transport, transport);
    return capture_sound_ip(scenario);
}

/* tshark does not join the packets of a long datagram in connected mode, so that has a low MTU. */
TEST_ROWS(tshark_decodes_each_call_and_its_reply, 3)
{
    g_autofree char *transport = g_strconcat(transports[_i], _i == 2 ? ", mtu: 4092" : "", NULL);
    g_autofree char *path = capture_of_every_call(transport);
    static const char *const filters[] = {"nfs && rpc.msgtyp == 0",
                                          "nfs.status == 0 && rpc.repframe"};
    for (size_t i = 0; i < G_N_ELEMENTS(filters); i++) {
        g_autofree char *seen = decode_ip(path, filters[i], "nfs.procedure_v3 nfs.count3");
        ck_assert_str_eq(seen, "6 10240\n6 9216\n7 10240\n7 9216\n8 \n7 101\n3 \n6 5001\n");
    }
}

/* Opcode 6 begins an RDMA write, and 12 is a read request. The 101 bytes go inline. */
TEST(the_server_moves_just_the_chunks_that_the_calls_name)
{
    g_autofree char *path = capture_of_every_call("rdma");
    g_autofree char *named = decode_ip(path, "infiniband.lrh.slid == 1 && rpcordma.rdma_handle",
                                       "rpcordma.rdma_handle rpcordma.rdma_offset "
                                       "rpcordma.rdma_length");
    g_autofree char *moved =
        decode_ip(path, "infiniband.lrh.dlid == 1 && infiniband.reth",
                  "infiniband.reth.r_key infiniband.reth.va infiniband.reth.dmalen");
    ck_assert_str_eq(named, moved);
    g_autofree char *kinds = decode_ip(path, "infiniband.reth", "infiniband.bth.opcode");
    ck_assert_str_eq(kinds, "6\n6\n12\n12\n6\n");
}

TEST_ROWS(a_large_transfer_over_rdma_runs_at_the_slower_of_link_and_medium, 4)
{
    g_auto(Run) run =
        run_scenario(STAR "storage: [{hosts: h0, service_time: 1us, bandwidth: %s}]\n"
                          "traffic: [{name: a, nfs: %s, to: h0, size: 8MiB, block: 128KiB}]\n",
                     _i / 2 ? "1000Gb/s" : "10Gb/s", _i % 2 ? "write" : "read");
    assert_that(&run, "flows.a.data_bytes == 4 * 8MiB");
    assert_that(&run, "flows.a.ops == 4 * 64");
    assert_that(&run, "flows.a.goodput_gbps ~= %s within 2%%", _i / 2 ? "99.2" : "10");
}

/* Four channels of 100 us serve 40,000 calls a second, and 64 calls are always waiting. */
TEST_ROWS(the_storages_channels_bound_a_storm_on_any_transport, 3)
{
    g_auto(Run) run =
        run_scenario(STAR "storage: [{hosts: h0, service_time: 100us, channels: 4}]\n"
                          "traffic: [{name: a, nfs: read-files, to: h0, count: 160, proto: %s}]\n",
                     transports[_i]);
    assert_that(&run, "flows.a.files == 640");
    assert_that(&run, "flows.a.ops_per_s ~= 40000 within 1%%");
    assert_that(&run, "flows.a.files_per_s ~= 20000 within 1%%");
    assert_that(&run, "flows.a.op_latency_ns.p50 ~= 64 * 25us within 1%%");
}

TEST(the_servers_threads_bound_a_storm_from_memory)
{
    g_auto(Run) run =
        run_scenario(STAR "traffic: [{name: a, nfs: write-files, to: h0, size: 0, duration: 20ms, "
                          "threads: 2, call_cost: 50us, packet_cost: 0ns, wakeup: 0ns}]\n");
    assert_that(&run, "flows.a.ops_per_s ~= 2 * 20000 within 1%%");
    assert_that(&run, "flows.a.ops == flows.a.files");
}

TEST_ROWS(every_call_is_answered_once_despite_loss, 12)
{
    static const char *const jobs[] = {"read, size: 1000003", "write, size: 1000003",
                                       "read-files, size: 20001, count: 50",
                                       "write-files, size: 20001, count: 50"};
    static const char *const patience[] = {"timeout: 5", "min_rto: 200us", "timeout: 5"};
    g_auto(Run) run = run_scenario(
        STAR "events: [{at: 0s, change: 'h0:1', ber: 1e-6}]\n"
             "traffic: [{name: a, nfs: %s, block: 16KiB, hosts: 'h[1-2]', to: h0, proto: %s, %s}]",
        jobs[_i % 4], transports[_i / 4], patience[_i / 4]);
    assert_that(&run, "flows.a.status == \"done\"");
    assert_that(&run, "flows.a.data_bytes == 2 * %s", _i % 4 < 2 ? "1000003" : "50 * 20001");
    assert_that(&run, "flows.a.ops == 2 * %s", _i % 4 < 2 ? "62" : "50 * 3");
    assert_that(&run, "flows.a.%s > 0", _i / 4 == 1 ? "segments_resent" : "retransmits");
}

TEST(shards_do_not_change_the_results)
{
    static const char scenario[] =
        "topology: leaf-spine:leaves=3,spines=2,hosts=2\n"
        "storage: [{hosts: h0}]\n"
        "events: [{at: 0s, change: 'h0:1', ber: 3e-7}]\n"
        "traffic:\n"
        "- {nfs: write-files, to: h0, count: 20, timeout: 6}\n"
        "- {nfs: read, proto: tcp, to: h0, size: 300KiB, block: 32KiB, min_rto: 1ms}\n"
        "- {ipoib: stream, mode: connected, streams: 2, to: h5, size: 200KiB, timeout: 6}\n"
        "- {ipoib: ping, to: h3, size: 5000}\n";
    g_auto(Run) one = run_prepare(scenario, 1), three = run_prepare(scenario, 3);
    run_to_end(&one, &(Observers){0});
    run_to_end(&three, &(Observers){0});
    assert_that(&one, "flows.flow1.data_bytes == 5 * 300KiB");
    ck_assert(json_equal(one.results, three.results));
}

/* A file is no message, so 2 GiB is not its limit. 32 bits of this size would be 4 KiB. */
TEST_ROWS(a_file_or_a_stream_may_pass_four_gibibytes, 2)
{
    g_auto(Run) run = run_scenario("topology: pair\nuntil: 500us\n"
                                   "traffic: {name: a, %s, to: h1, size: 4194308KiB}",
                                   _i ? "nfs: read" : "ipoib: stream");
    assert_that(&run, "flows.a.status == \"unfinished\"");
    assert_that(&run, "flows.a.data_bytes > 512KiB");
}
