#include "tests/soak/draw/random_scenario.h"
#include "tests/support/run.h"
#include "tools/report/recorder.h"

static const char eventful[] = "topology: fat-tree:k=4\n"
                               "overrides: {ports: 'h5:1', ber: 1e-7}\n"
                               "events: [{at: 30us, unplug: 'leaf0:3'}]\n"
                               "traffic:\n"
                               "- {pattern: incast, to: h5, size: 200KiB, timeout: 5, grh: true}\n"
                               "- {pattern: uniform, size: 9000, count: 20, sl: 1, start: 50us}";

TEST_ROWS(the_page_changes_no_result_and_is_the_same_on_any_shards, 4)
{
    g_autofree char *text = _i ? plain_random_scenario(_i) : g_strdup(eventful);
    g_autofree char *scenario = scratch_file("scenario.yaml", text);
    g_autofree char *html = scratch_path("page.html");
    g_autofree char *pcap = scratch_path("capture.pcap");
    g_auto(Process) plain = IBFAB("run", scenario, "--json", "-");
    g_auto(Process) alone = IBFAB("run", scenario, "--html", "-");
    assert_contains(plain.out, "\"flows\"");
    ck_assert(g_str_has_prefix(alone.out, "<!doctype html>") &&
              g_str_has_suffix(alone.out, "</html>\n"));
    static const char *const shards[] = {"2", "7"};
    for (size_t i = 0; i < G_N_ELEMENTS(shards); i++) {
        g_auto(Process) watched = IBFAB("run", scenario, "--json", "-", "--html", html, "--pcap",
                                        pcap, "--shards", shards[i]);
        g_autofree char *page = file_text(html);
        ck_assert(g_str_equal(watched.out, plain.out));
        ck_assert(g_str_equal(page, alone.out));
    }
}

/* Both runs fill the film. */
TEST(a_page_does_not_grow_with_the_length_of_the_run)
{
    const char *scenario = "scenarios/examples/congestion-tree.yaml";
    g_auto(Process) brief = IBFAB("run", scenario, "--html", "-");
    g_auto(Process) lengthy = IBFAB("run", scenario, "--html", "-", "--set",
                                    "traffic.0.duration=32ms", "--set", "traffic.1.duration=32ms");
    ck_assert_uint_gt(strlen(brief.out), 0);
    ck_assert_uint_lt(strlen(lengthy.out), strlen(brief.out) * 105 / 100);
}

/* RC's timer runs the clock on for 67 ms after each of these. */
static const char *const spans[] = {
    "{from: h0, to: h1, size: 100KiB}",
    "{from: h0, to: h1, size: 10MiB}",
    "[{from: h0, to: h1, size: 100KiB}, {from: h0, to: h1, size: 1, start: 3s}]",
};

TEST_ROWS(bins_cover_the_run_and_not_the_timers_that_outlive_it, G_N_ELEMENTS(spans))
{
    g_autofree char *text = g_strconcat("topology: pair\ntraffic: ", spans[_i], NULL);
    g_auto(Run) run = run_prepare(text, 1);
    g_autoptr(Recorder) recorder = recorder_new(run.simulation);
    run_to_end(&run, &(Observers){.sampler = recorder_sampler(recorder)});
    const Recording *recording = recorder_finish(recorder);
    unsigned bins = recording_bins(recording);
    ck_assert_msg(bins >= 100 && bins <= 240, "%u bins", bins);
    ck_assert_double_eq_tol(sim_to_ns(recording_edge(recording, bins)),
                            run_number(&run, "end.at_ns"), 0.001);
    ck_assert_uint_eq(recording_frame(recording, bins)->job_bytes[0],
                      run_number(&run, "flows.flow0.bytes"));
}

/* At SDR a packet lasts 4.1 us, which is many bins. */
TEST(a_packet_is_spread_over_the_bins_that_it_lasts)
{
    g_auto(Run) run = run_prepare("topology: pair\nlinks: {speed: SDR}\n"
                                  "traffic: {from: h0, to: h1, size: 4096}",
                                  1);
    g_autoptr(Recorder) recorder = recorder_new(run.simulation);
    run_to_end(&run, &(Observers){.sampler = recorder_sampler(recorder)});
    const Recording *recording = recorder_finish(recorder);
    const Frame *halfway = recording_frame(recording, recording_bins(recording) / 2);
    ck_assert_double_eq_tol(frame_lane(halfway, 0, 0).busy, (double)halfway->time, 1);
}
