/* A send of 4,096 bytes takes 330.24 ns at EDR and 1031 ns at QDR; a cable of 2 m takes 18.8 ns
 * with its PHY, and a switch 100 ns. Between packets, upkeep adds 0.012% at EDR. */
#include <math.h>

#include "tests/fabric/outputs.h"
#include "tests/soak/draw/random_scenario.h"
#include "tests/support/run.h"

#define STAR "topology: star:hosts=3\n"
#define SEND "name: a, from: h0, to: h1, op: send"
#define ONE_PACKET "traffic: {" SEND ", size: 4096}"

static const struct {
    const char *scenario;
    double ns[PART_COUNT]; /* of flow a's slowest message */
    const char *port;
} cases[] = {
    {"topology: pair\n" ONE_PACKET, {0, 330.24, 18.8}, "null"},
    {STAR ONE_PACKET, {0, 330.24, 37.6, 100}, "null"},
    /* It cuts through to a slower link, and is stored for a faster one. */
    {STAR "overrides: {ports: 'h1:1', speed: QDR}\n" ONE_PACKET, {0, 1031, 37.6, 100}, "null"},
    {STAR "overrides: {ports: 'h0:1', speed: QDR}\n" ONE_PACKET, {0, 1361.24, 37.6, 100}, "null"},
    /* FEC at HDR gathers 640 bytes in 25.6 ns, and decodes for 50 ns. */
    {"topology: pair\nlinks: {speed: HDR}\n" ONE_PACKET, {0, 165.12, 18.8 + 75.6}, "null"},
    {STAR "traffic: {" SEND ", size: 12KiB}", {0, 3 * 330.24, 37.6, 100}, "null"},
    /* The second message queues behind the first. */
    {STAR "traffic: {" SEND ", size: 4096, count: 2}", {330.24, 330.24, 37.6, 100}, "null"},
    /* At this rate, packets leave 1 us apart. */
    {STAR "traffic: {" SEND ", size: 12KiB, rate: 32.768Gb/s}",
     {2 * (1000 - 330.24), 3 * 330.24, 37.6, 100},
     "null"},
    /* Another flow is 30 ns ahead: at the switch, and then at the host. */
    {STAR "traffic: [{from: h2, to: h1, op: send, size: 4096}, {" SEND
          ", size: 4096, start: 30ns}]",
     {0, 330.24, 37.6, 100, 300.24},
     "'sw0:2'"},
    {STAR "traffic: [{from: h0, to: h2, op: send, size: 4096}, {" SEND
          ", size: 4096, start: 30ns}]",
     {0, 330.24, 37.6, 100, 300.24},
     "'h0:1'"},
    /* The buffer holds one packet, so the second waits a round trip and a flow-control packet. */
    {"topology: pair\nlinks: {length: 1km, buffer: 5000}\ntraffic: {" SEND ", size: 8KiB}",
     {0, 2 * 330.24, 5010, 0, 0, 2 * 5010 + 0.64},
     "'h0:1'"},
};

TEST_ROWS(the_parts_are_those_worked_out_by_hand, G_N_ELEMENTS(cases))
{
    g_auto(Run) run = run_scenario("explain: true\n%s", cases[_i].scenario);
    for (LatencyPart part = 0; part < PART_COUNT; part++)
        assert_that(&run, "flows.a.latency_split.slowest.%s_ps ~= %f within 0.03%%",
                    latency_part_names[part], 1000 * cases[_i].ns[part]);
    assert_that(&run, "flows.a.latency_split.slowest.port == %s", cases[_i].port);
}

TEST(the_mean_is_over_all_messages)
{
    g_auto(Run) run =
        run_scenario("explain: true\n" STAR "traffic: {" SEND ", size: 4096, count: 5}");
    assert_that(&run, "flows.a.latency_split.mean.host_ps ~= 2 * 330240 within 0.03%%");
    assert_that(&run, "flows.a.latency_split.mean.switching_ps == 100000");
}

/* Flow a may send 15 packets in each round trip of 40.35 us. A flow to a near host, on another VL,
 * takes the rest of the link, so that the port never stands still. */
TEST(a_vl_waits_for_credits_while_another_sends)
{
    g_auto(Run) run =
        run_scenario("explain: true\n" STAR "overrides: {ports: 'h1:1', length: 4km}\n"
                     "traffic:\n- {" SEND ", size: 4MiB}\n"
                     "- {from: h0, to: h2, size: 40MiB, sl: 1}");
    assert_that(&run, "ports['h0:1'].counters.PortXmitWait == 0");
    assert_that(&run, "flows.a.latency_split.mean.total_ps ~= 1024 / 15 * 40351000 within 3%%");
    assert_that(
        &run, "flows.a.latency_split.mean.credits_ps > 0.7 * flows.a.latency_split.mean.total_ps");
    assert_that(&run, "flows.a.latency_split.mean.host_ps == 0");
}

/* Most tries are spoiled. Timeout 4 is 65.536 us. */
TEST(the_wait_for_a_retransmission_is_the_hosts)
{
    g_auto(Run) run =
        run_scenario("explain: true\n" STAR "links: {ber: 3e-5}\n"
                     "traffic: {" SEND ", size: 4096, depth: 1, count: 6, timeout: 4}");
    assert_that(&run, "flows.a.retransmits > 0");
    double timeouts = run_number(&run, "flows.a.latency_split.slowest.host_ps / 65536000");
    ck_assert(timeouts >= 1);
    ck_assert_double_eq_tol(timeouts, round(timeouts), 1e-4);
    assert_that(&run, "flows.a.latency_split.slowest.serialisation_ps ~= 330240 within 1");
    assert_that(&run,
                "flows.a.latency_split.slowest.port_wait_ps <= 640"); /* behind a link packet */
}

/* Its messages wait far longer than the observer remembers each packet. h0 has half of h1's link.
 */
TEST(a_long_wait_is_split_as_truly_as_a_short_one)
{
    g_auto(Run) run = run_scenario("explain: true\n" STAR "traffic:\n"
                                   "- {" SEND ", size: 16MiB, count: 5, depth: 2}\n"
                                   "- {from: h2, to: h1, size: 96MiB}");
    assert_that(&run, "flows.a.latency_split.slowest.credits_ps ~= 2 * 4096 * 330240 within 1%%");
    assert_that(&run, "flows.a.latency_split.slowest.host_ps ~= 4096 * 330240 within 1%%");
}

static void assert_adds_up(const Run *run, const char *flow, const char *which)
{
    double sum = 0;
    for (LatencyPart part = 0; part < PART_COUNT; part++) {
        double time = run_number(run, "flows.%s.latency_split.%s.%s_ps", flow, which,
                                 latency_part_names[part]);
        ck_assert(time >= 0);
        sum += time;
    }
    assert_that(run, "flows.%s.latency_split.%s.total_ps == %.0f", flow, which, sum);
}

/* A row's number is its seed. Every third run has bit errors. */
static char *explained_scenario(int seed)
{
    g_autoptr(GString) text = g_string_new("explain: true\n");
    g_autofree char *random = plain_random_scenario(seed);
    g_string_append(text, random);
    if (seed % 3 == 2)
        g_string_replace(text, "links: {", "links: {ber: 2e-6, ", 1);
    return g_strdup(text->str);
}

TEST_ROWS(the_parts_of_every_message_add_up_to_its_latency, 60)
{
    g_autofree char *text = explained_scenario(_i);
    g_auto(Run) run = run_prepare(text, 1 + _i % 4);
    run_to_end(&run, &(Observers){0});
    for (unsigned i = 0; i < run.scenario->traffic->len; i++) {
        const char *flow = g_array_index(run.scenario->traffic, Traffic, i).name;
        assert_that(&run, "flows.%s.latency_split.messages == flows.%s.messages", flow, flow);
        assert_that(&run, "flows.%s.latency_split.slowest.total_ps == %.0f", flow,
                    1000 * run_number(&run, "flows.%s.latency_ns.max", flow));
        assert_adds_up(&run, flow, "mean");
        assert_adds_up(&run, flow, "slowest");
    }
}

TEST_ROWS(shards_change_no_byte_of_it, 12)
{
    g_autofree char *text = explained_scenario(_i);
    assert_same_on_any_shards(text);
}

TEST_ROWS(explaining_changes_no_other_result, 12)
{
    g_autofree char *text = explained_scenario(_i);
    g_auto(Run) with = run_scenario("%s", text);
    g_auto(Run) without = run_scenario("#%s", text);
    const char *name;
    json_t *flow;
    json_object_foreach(json_object_get(with.results, "flows"), name, flow)
        ck_assert_int_eq(json_object_del(flow, "latency_split"), 0);
    ck_assert(json_equal(with.results, without.results));
}
