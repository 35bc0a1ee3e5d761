#include "tests/support/run.h"

/* Its flows, as "from>to" by host number. */
static char *pairs_of(int seed, int hosts, const char *keys)
{
    g_auto(Run) run = run_scenario("topology: star:hosts=%d\nseed: %d\n"
                                   "traffic: {name: a, size: 100, per_flow: true, %s}",
                                   hosts, seed, keys);
    const json_t *job = json_object_get(json_object_get(run.results, "flows"), "a");
    const json_t *flows = json_object_get(job, "per_flow");
    GString *pairs = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(flows); i++) {
        const char *from = json_string_value(json_object_get(json_array_get(flows, i), "from"));
        const char *to = json_string_value(json_object_get(json_array_get(flows, i), "to"));
        g_string_append_printf(pairs, "%s%s>%s", i ? " " : "", from + 1, to + 1);
        assert_that(&run, "flows.a.per_flow[%zu].bytes == 100", i);
    }
    return g_string_free(pairs, FALSE);
}

static const struct {
    const char *keys, *pairs;
} patterns[] = {
    {"pattern: shift", "0>1 1>2 2>3 3>0"},
    {"pattern: shift, by: -5", "0>3 1>0 2>1 3>2"},
    {"pattern: shift, hosts: [h3, h0, h2, h0]", "3>0 0>2 2>3"},
    {"pattern: incast, to: h2", "0>2 1>2 3>2"},
    {"pattern: incast, to: h2, from: 'h[1-3]'", "1>2 3>2"},
    {"pattern: all-to-all, hosts: 'h[1-3]'", "1>2 1>3 2>3 2>1 3>1 3>2"},
    {"pattern: permutation, hosts: [h1, h3]", "1>3 3>1"},
};

TEST_ROWS(a_pattern_joins_the_hosts_that_it_says, G_N_ELEMENTS(patterns))
{
    g_autofree char *pairs = pairs_of(1, 4, patterns[_i].keys);
    ck_assert_str_eq(pairs, patterns[_i].pairs);
}

TEST_ROWS(a_permutation_follows_the_seed_and_leaves_no_host_in_place, 5)
{
    g_autofree char *pairs = pairs_of(_i, 10, "pattern: permutation");
    g_autofree char *reseeded = pairs_of(_i + 100, 10, "pattern: permutation");
    ck_assert_str_ne(pairs, reseeded);
    for (int host = 0; host < 10; host++) {
        g_autofree char *as_receiver = g_strdup_printf(">%d", host);
        assert_contains(pairs, as_receiver);
        ck_assert_int_eq(pairs[4 * host], '0' + host);
        ck_assert_int_ne(pairs[4 * host + 2], '0' + host);
    }
}

/* Each host gets 2,000 on average, with a standard deviation of 39. */
TEST(uniform_traffic_spreads_its_messages_evenly)
{
    g_auto(Run) run = run_scenario("topology: star:hosts=5\n"
                                   "traffic: {pattern: uniform, transport: ud, count: 2000}");
    assert_that(&run, "totals.packets == 10000");
    assert_that(&run, "totals.dropped == 0");
    for (int host = 0; host < 5; host++)
        assert_that(&run, "ports['h%d:1'].counters.PortRcvPkts ~= 2000 within 160", host);
}

/* One way: 330.24 ns on the wire, two cables of 18.8 ns and a switch. */
TEST(a_ping_pong_takes_two_latencies_a_round)
{
    g_auto(Run) run = run_scenario("topology: star:hosts=2\n"
                                   "traffic: {name: a, pattern: ping-pong, from: h0, to: h1,"
                                   " op: send, size: 4096, count: 100}");
    assert_that(&run, "flows.a.messages == 200");
    assert_that(&run, "flows.a.latency_ns.min ~= 467.84 within 0.01");
    assert_that(&run, "flows.a.finish_ns ~= 200 * 467.84 within 1%%");
}

TEST(each_flow_of_a_pattern_has_its_own_figures)
{
    g_auto(Run) run =
        run_scenario("topology: star:hosts=4\n"
                     "overrides: {ports: 'h0:1', width: 1x}\n"
                     "traffic: {name: a, pattern: shift, size: 8MiB, per_flow: true}");
    static const double gbps[] = {99.22 / 4, 99.22, 99.22, 99.22 / 4};
    for (int i = 0; i < 4; i++) {
        assert_that(&run, "flows.a.per_flow[%d].gbps ~= %f within 0.5%%", i, gbps[i]);
        assert_that(&run, "flows.a.per_flow[%d].latency_ns.max ~= 8 * 8388608 / %f within 0.5%%", i,
                    gbps[i]);
    }
    assert_that(&run, "flows.a.flow_gbps.min ~= 99.22 / 4 within 0.5%%");
    assert_that(&run, "flows.a.flow_gbps.mean ~= 99.22 * 5 / 8 within 0.5%%");
    assert_that(&run, "flows.a.flow_gbps.max ~= 99.22 within 0.5%%");
}
