/* Traces are read back as JSON, and held to the rules of the Trace Event Format. */
#include <math.h>

#include "tests/soak/draw/random_scenario.h"
#include "tests/support/run.h"
#include "tools/output/json.h"

#define INCAST                                                                                     \
    "topology: star:hosts=3\ntraffic:\n"                                                           \
    "- {name: a, from: h0, to: h2, op: send, size: 128KiB, count: 2}\n"                            \
    "- {name: b, from: h1, to: h2, op: send, size: 256KiB}\n"

typedef struct {
    Run run;
    json_t *file, *events;
} Traced;

static void traced_clear(Traced *traced)
{
    run_clear(&traced->run);
    json_decref(traced->file);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Traced, traced_clear)

static Traced trace_of(const char *scenario)
{
    g_autofree char *path = scratch_path("trace.json");
    FILE *stream = fopen(path, "w");
    Traced traced = {.run = run_prepare(scenario, 1)};
    run_to_end(&traced.run, &(Observers){.trace = stream});
    ck_assert_int_eq(fclose(stream), 0);
    json_error_t error;
    traced.file = json_load_file(path, JSON_REJECT_DUPLICATES, &error);
    ck_assert_msg(traced.file, "line %d: %s", error.line, error.text);
    traced.events = json_object_get(traced.file, "traceEvents");
    return traced;
}

static bool has(const json_t *event, const char *key, const char *text)
{
    return !text || g_strcmp0(json_string_value(json_object_get(event, key)), text) == 0;
}

static int64_t ns_at(const json_t *event, const char *key)
{
    return llround(1000 * json_number_value(json_object_get(event, key)));
}

/* The events of one phase, with a name and in a group if those are not NULL. */
static json_t *find(const Traced *traced, const char *phase, const char *name, const char *group)
{
    json_t *found = json_array(), *event;
    json_int_t pid = 0;
    size_t i;
    json_array_foreach(traced->events, i, event)
    {
        if (has(event, "name", "process_name") &&
            has(json_object_get(event, "args"), "name", group))
            pid = count_at(event, "pid");
        if (has(event, "ph", phase) && has(event, "name", name) &&
            (!group || count_at(event, "pid") == pid))
            json_array_append(found, event);
    }
    return found;
}

static size_t count(const Traced *traced, const char *phase, const char *name, const char *group)
{
    json_auto_t *found = find(traced, phase, name, group);
    return json_array_size(found);
}

TEST(each_packet_is_a_slice_as_long_as_it_takes_on_the_wire)
{
    g_auto(Traced) traced = trace_of(INCAST);
    ck_assert_uint_eq(count(&traced, "X", "a", "h0"), 64);
    ck_assert_uint_eq(count(&traced, "X", "b", "sw0"), 64);
    ck_assert_uint_eq(count(&traced, "X", "b ACK", "h2"), 4);
    ck_assert_uint_eq(count(&traced, "X", "GetResp(NodeDescription)", "h2"), 1);
    ck_assert_uint_eq(count(&traced, "b", "bring-up", "Subnet"), 1);
    json_auto_t *packets = find(&traced, "X", "a", "h0");
    const json_t *first = json_array_get(packets, 0);
    ck_assert_int_eq(ns_at(first, "ts"), llround(run_number(&traced.run, "time_zero_ns")));
    ck_assert_double_eq_tol(ns_at(first, "dur"), 330.24, 1);
}

TEST(the_waits_of_a_port_add_up_to_its_counter)
{
    g_auto(Traced) traced = trace_of(INCAST);
    json_auto_t *waits = find(&traced, "X", "no credits", "h1");
    int64_t sum = 0;
    for (size_t i = 0; i < json_array_size(waits); i++)
        sum += ns_at(json_array_get(waits, i), "dur");
    ck_assert_int_gt(sum, 10000);
    assert_that(&traced.run, "4 * ports['h1:1'].counters.PortXmitWait ~= %d within 0.2%%",
                (int)sum);
}

/* The SMP of the first light sweep leaves h0 while that stands still for the slow cable's sake. */
TEST(a_mad_that_ends_a_wait_has_not_lacked_credits)
{
    g_auto(Traced) traced = trace_of("topology: star:hosts=2\noverrides: {ports: h1, speed: SDR}\n"
                                     "sm: {sweep_interval: 1ms}\ncapture: {start: 0}\n"
                                     "traffic: {from: h0, to: h1, duration: 1100us}");
    json_auto_t *mads = find(&traced, "X", "Get(SwitchInfo)", "h0");
    json_auto_t *waits = find(&traced, "X", "no credits", "h0");
    json_auto_t *data_vl = json_pack("{s[i]}", "vls", 0);
    bool one_ends_with_the_mad = false;
    for (size_t i = 0; i < json_array_size(waits); i++) {
        const json_t *wait = json_array_get(waits, i);
        ck_assert(json_equal(json_object_get(wait, "args"), data_vl));
        one_ends_with_the_mad |=
            ns_at(wait, "ts") + ns_at(wait, "dur") == ns_at(json_array_get(mads, 0), "ts");
    }
    ck_assert(one_ends_with_the_mad);
}

/* The buffer has 1,024 blocks, and holds 15 packets of 65. */
TEST(credits_drain_and_come_back)
{
    g_auto(Traced) traced = trace_of(INCAST);
    json_auto_t *steps = find(&traced, "C", "port 1 VL0", "h1");
    json_int_t least = INT_MAX, last = 0;
    for (size_t i = 0; i < json_array_size(steps); i++) {
        last = count_at(json_object_get(json_array_get(steps, i), "args"), "credits");
        least = MIN(least, last);
    }
    ck_assert_int_eq(least, 1024 - 15 * 65);
    ck_assert_int_eq(last, 1024);
}

TEST(a_message_lasts_from_posting_to_delivery)
{
    g_auto(Traced) traced = trace_of(INCAST);
    ck_assert_uint_eq(count(&traced, "b", "a", "Messages"), 2);
    json_auto_t *begins = find(&traced, "b", "b", "Messages");
    json_auto_t *ends = find(&traced, "e", "b", "Messages");
    int length = ns_at(json_array_get(ends, 0), "ts") - ns_at(json_array_get(begins, 0), "ts");
    assert_that(&traced.run, "flows.b.latency_ns.max ~= %d within 1", length);
}

TEST(an_event_and_the_sweep_that_answers_it_show)
{
    g_auto(Traced) traced = trace_of(INCAST "events: {at: 1ms, unplug: 'h1:1'}\nuntil: 100ms");
    ck_assert_uint_eq(count(&traced, "i", "unplug h1:1", "Subnet"), 1);
    ck_assert_uint_eq(count(&traced, "b", "sweep", "Subnet"), 1);
}

TEST(a_deadlock_shows_as_waits_that_never_end)
{
    g_auto(Traced) traced = trace_of("topology: ring:switches=5\n"
                                     "traffic: {pattern: shift, by: 2, size: 1MiB}");
    json_auto_t *waits = find(&traced, "X", "no credits", "sw3");
    const json_t *last = json_array_get(waits, json_array_size(waits) - 1);
    assert_that(&traced.run, "time_zero_ns + end.at_ns < %" G_GINT64_FORMAT,
                ns_at(last, "ts") + ns_at(last, "dur"));
}

TEST(a_trace_obeys_the_keys_of_capture)
{
    g_auto(Traced) of_flow = trace_of(INCAST "capture: {flows: b, ports: 'h2:1'}");
    ck_assert_uint_eq(count(&of_flow, "X", NULL, NULL), 64 + 4);
    ck_assert_uint_eq(count(&of_flow, "b", NULL, "Messages"), 1);
    /* Packets 4 to 6 of each host begin in the window. */
    g_auto(Traced) of_time = trace_of(INCAST "capture: {start: 1us, duration: 1us}");
    ck_assert_uint_eq(count(&of_time, "X", NULL, "h0"), 3);
    ck_assert_uint_eq(count(&of_time, "b", NULL, NULL), 0);
    g_auto(Traced) of_vl = trace_of(INCAST "capture: {vls: 15}");
    ck_assert_uint_eq(count(&of_vl, "X", "a", NULL) + count(&of_vl, "C", NULL, NULL), 0);
    ck_assert_uint_eq(count(&of_vl, "X", "GetResp(NodeDescription)", "h2"), 1);
}

TEST(a_trace_stops_at_its_limit_with_a_warning)
{
    g_auto(Traced) traced = trace_of(INCAST "capture: {start: 0, trace_events: 20}");
    ck_assert_uint_eq(count(&traced, "X", NULL, NULL) + count(&traced, "C", NULL, NULL), 20);
    ck_assert_uint_eq(traced.run.warnings->len, 1);
    assert_contains((char *)traced.run.warnings->pdata[0], "the trace stops at ");
}

TEST(names_stay_text)
{
    g_auto(Traced) traced = trace_of(
        "topology: |\n  graph { \"</b>\\\"&\" [type=hca]; b [type=hca]; \"</b>\\\"&\" -- b }\n"
        "traffic: {name: '%s\"\\', pattern: shift, size: 1}");
    ck_assert_uint_eq(count(&traced, "X", "%s\"\\", "</b>\"&"), 1);
}

/* A row's number is its seed. */
TEST_ROWS(slices_on_a_track_never_overlap_and_every_span_ends, 12)
{
    g_autofree char *scenario = plain_random_scenario(_i);
    g_auto(Traced) traced = trace_of(scenario);
    json_auto_t *slices = find(&traced, "X", NULL, NULL);
    g_autoptr(GHashTable) ends = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < json_array_size(slices); i++) {
        const json_t *slice = json_array_get(slices, i);
        void *track = GSIZE_TO_POINTER(count_at(slice, "tid"));
        if (ns_at(slice, "ts") < (int64_t)GPOINTER_TO_SIZE(g_hash_table_lookup(ends, track)))
            ck_abort_msg("slice %zu begins before the last has ended", i);
        g_hash_table_insert(ends, track,
                            GSIZE_TO_POINTER(ns_at(slice, "ts") + ns_at(slice, "dur")));
    }
    ck_assert_uint_eq(count(&traced, "b", NULL, NULL), count(&traced, "e", NULL, NULL));
}

/* Each packet crosses the sender's cable and those of two members. */
TEST(two_multicasts_from_one_host_to_one_group_keep_their_own_names)
{
    g_auto(Traced) traced =
        trace_of("topology: star:hosts=3\ngroups: {name: g, members: [h1, h2]}\ntraffic:\n"
                 "- {name: a, pattern: multicast, from: h0, group: g, size: 64, count: 3}\n"
                 "- {name: b, pattern: multicast, from: h0, group: g, size: 64, count: 5}\n");
    ck_assert_uint_eq(count(&traced, "X", "a", NULL), 3 * 3);
    ck_assert_uint_eq(count(&traced, "X", "b", NULL), 5 * 3);
}
