/* Threads and ranks. A row's number is its seed; FAULT_SCALE=N runs N times as many. Real processes
 * are left to scripts/check-parallel. */
#include "tests/fabric/outputs.h"
#include "tests/support/draw.h"
#include "tests/support/run.h"
#include "tests/support/thread_ranks.h"
#include "tools/run/reflection.h"

static const char *const workloads[] = {
    "collective: allreduce, hosts: 'h[2-9]', size: [1KiB, 64KiB], count: 2",
    "collective: all-to-all, hosts: 'h[3-12]', size: 40KiB",
    "collective: allreduce, algorithm: sharp, size: 64KiB",
    "ipoib: ping, hosts: 'h[2-5]', to: h13, interval: 10us",
    "ipoib: stream, hosts: 'h[2-5]', to: h13, size: 64KiB, min_rto: 100us",
    "nfs: read-files, hosts: 'h[2-5]', to: h13, count: 8",
    "nfs: write, proto: tcp, hosts: 'h[2-5]', to: h13, size: 64KiB, min_rto: 100us",
    "replay: trace.csv, per_row: true",
};

static void put_events(GString *text, Random *random)
{
    g_string_append(text, "events:\n");
    for (unsigned left = random_below(random, 7); left > 0; left--) {
        g_string_append_printf(text, "- {at: %u", random_below(random, 200));
        put_one_of(text, random, "", "00ns|00ns|us|0us");
        put_one_of(text, random, ", ",
                   "unplug: 'leaf0:3'|plug: 'leaf0:3'|unplug: 'leaf6:*'|plug: 'leaf6:*'|"
                   "power_off: spine0|power_on: spine0|power_off: h13|power_on: h13|"
                   "power_off: h0|stop_sm: h0|disable: 'spine1:2'|enable: 'spine1:2'|"
                   "change: 'leaf1:*', ber: 1e-5|change: 'leaf1:4', width: 1x|"
                   "join: 'h[10-12]', group: g|leave: h7, group: g");
        g_string_append(text, "}\n");
    }
}

/* One workload among other traffic, on a fabric with any mix of features and faults. */
static char *mixed_scenario(int seed)
{
    Random random = random_stream(seed, 0);
    g_free(scratch_file("trace.csv", "id,src,dst,size,after\na,h2,h13,100000,\nb,h13,h5,9000,a\n"
                                     "c,h9,h2,100000,b\nd,h5,h9,0,a\n"));
    GString *text = g_string_new(
        "topology: fat-tree:k=4\naggregation: streaming\ngroups: {name: g, members: 'h[5-9]'}\n"
        "managers: [{node: h0, priority: 9}, {node: h15}]\n");
    put_one_of(text, &random, "sm: {transport: ", "in-band|instant");
    put_one_of(text, &random, "}\n",
               "|adaptive_routing: {mode: packet}|adaptive_routing: {mode: flowlet, repair: true}|"
               "adaptive_routing: {mode: static, repair: true}");
    put_one_of(text, &random, "\n", "|congestion_control: {threshold: 15}");
    put_one_of(text, &random, "\noverrides: [{ports: 'leaf6:*', ber: ", "0|1e-7|1e-5");
    put_one_of(text, &random, "}]\nuntil: ", "30us|3ms|3ms|70s");
    g_string_append_printf(text, "\ntraffic:\n- {%s}\n", workloads[seed % G_N_ELEMENTS(workloads)]);
    put_one_of(text, &random, "- {pattern: incast, to: h4, size: 32KiB, count: 2, timeout: 6, ",
               "op: write|op: read|cm: true|per_flow: true");
    put_one_of(text, &random,
               "}\n- {pattern: multicast, from: h1, group: g, count: 5, start: ", "0s|100us|2ms");
    put_one_of(text, &random, "}\n- {pattern: shift, by: 5, size: 9000, start: ", "20us|2ms|60s");
    g_string_append(text, "}\n");
    put_events(text, &random);
    return g_string_free(text, FALSE);
}

TEST_ROWS(every_workload_gives_the_same_bytes_on_threads_and_ranks,
          fault_seeds(G_N_ELEMENTS(workloads)))
{
    g_autofree char *text = mixed_scenario(_i);
    assert_same_on_any_shards(text);
}

TEST(atomics_leave_the_same_word_on_threads_and_ranks)
{
    assert_same_on_any_shards("topology: leaf-spine:leaves=3,spines=1,hosts=1\ntraffic:\n"
                              "- {pattern: incast, to: h2, op: fetch-add, count: 9}\n"
                              "- {pattern: incast, to: h1, op: cmp-swap, count: 9}");
}

/* Whichever way the fabric is cut, one of the two lies on another rank than the first. */
TEST(a_slow_host_is_a_root_of_congestion_on_threads_and_ranks)
{
    assert_same_on_any_shards("topology: leaf-spine:leaves=2,spines=1,hosts=2\n"
                              "host_overrides: {hosts: [h1, h3], bus: 20Gb/s}\ntraffic:\n"
                              "- {from: h0, to: h1, count: 20}\n- {from: h2, to: h3, count: 20}");
}

TEST_ROWS(a_coupling_link_gives_the_same_bytes_on_threads_and_ranks, 2)
{
    g_autofree char *text = g_strdup_printf(
        "topology: pair\ntraffic: [{coupling: mixed, from: h%d, to: h%d, count: 40, "
        "arrivals: 2000000, when_busy: reject, timing: 5us}]\n",
        _i, !_i);
    assert_same_on_any_shards(text);
}

static bool looks_like_an_address(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word >> 40 > 0 && word >> 48 == 0;
}

/* Ranks that are threads would get away with one. Two like runs differ only in their addresses. */
TEST_ROWS(no_address_is_mirrored, G_N_ELEMENTS(workloads))
{
    g_autofree char *text = mixed_scenario(_i);
    g_auto(Run) first = run_scenario("%s", text);
    g_auto(Run) second = run_scenario("%s", text);
    Mailbox a = reflection_bytes(reflect_end, first.simulation, 0);
    Mailbox b = reflection_bytes(reflect_end, second.simulation, 0);
    ck_assert(a.used > 0 && a.used == b.used);
    for (size_t at = 0; at + sizeof(void *) <= a.used; at++)
        if (looks_like_an_address(a.bytes + at) && memcmp(a.bytes + at, b.bytes + at, 6) != 0)
            ck_abort_msg("an address near byte %zu of %zu", at, a.used);
    g_free(a.bytes);
    g_free(b.bytes);
}

typedef struct {
    const Scenario *scenario;
    GMutex building; /* METIS has global state */
    size_t own_packets, other_packets, other_chunks;
} Holdings;

static void count_holdings(Ranks *ranks, void *context)
{
    Holdings *holdings = context;
    g_mutex_lock(&holdings->building);
    g_autoptr(Simulation) simulation = simulation_new_ranked(holdings->scenario, ranks);
    g_mutex_unlock(&holdings->building);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    simulation_run(simulation, &(Observers){0}, warnings, NULL);
    if (ranks->own > 0)
        return;
    const Engine *engine = simulation->fabric->network->engine;
    holdings->own_packets = engine_shard(engine, 0)->pools[POOL_PACKETS].in_use;
    holdings->other_packets = engine_shard(engine, 1)->pools[POOL_PACKETS].in_use;
    holdings->other_chunks = engine_shard(engine, 1)->queue.chunks.in_use;
}

/* The incast fills the buffers of both halves. A queue pair's first packet is made in a control
 * step, and so on every rank. */
TEST(a_rank_holds_no_event_of_another_and_at_most_one_packet_for_each_flow)
{
    g_auto(Run) run = run_prepare("topology: fat-tree:k=4\nlinks: {mtu: 256}\nuntil: 20us\n"
                                  "traffic: [{pattern: incast, to: h0, size: 1MiB}]\n",
                                  1);
    Holdings holdings = {.scenario = run.scenario};
    run_on_ranks(2, count_holdings, &holdings);
    ck_assert_uint_gt(holdings.own_packets, 500);
    ck_assert_uint_le(holdings.other_packets, 8);
    ck_assert_uint_eq(holdings.other_chunks, 0);
}

static const char *const refusals[][3] = {
    {"--threads=0", "--quiet", "--threads"},
    {"--threads=257", "--quiet", "256"},
    {"--threads=2", "--shards=3", "--shards must equal --threads"},
};

TEST_ROWS(a_wrong_number_of_threads_is_refused, G_N_ELEMENTS(refusals))
{
    g_auto(Process) run =
        IBFAB("run", "scenarios/examples/first-run.yaml", refusals[_i][0], refusals[_i][1]);
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, refusals[_i][2]);
}

static double figure(const Process *run, const char *title)
{
    assert_contains(run->err, title);
    return g_ascii_strtod(strstr(run->err, title) + strlen(title), NULL);
}

TEST(statistics_count_the_same_events_on_any_threads_and_change_no_result)
{
    g_autofree char *path =
        scratch_file("pair.yaml", "topology: pair\ntraffic: [{from: h0, to: h1}]\n");
    g_auto(Process) plain = IBFAB("run", path, "--json=-");
    g_auto(Process) one = IBFAB("run", path, "--json=-", "--statistics");
    g_auto(Process) two = IBFAB("run", path, "--json=-", "--statistics", "--threads=2");
    ck_assert(g_str_equal(two.out, plain.out));
    ck_assert(figure(&one, "Cables cut") == 0 && figure(&two, "Cables cut") == 1);
    ck_assert(figure(&one, "the cut, %") == 0 && figure(&two, "the cut, %") > 0);
    ck_assert(figure(&one, "Events per window") > 0);
    ck_assert(figure(&one, "Events per window") == figure(&one, "fullest part"));
    ck_assert(figure(&one, "Events per window") == figure(&two, "Events per window"));
}
