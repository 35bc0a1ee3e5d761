#include "tests/fabric/outputs.h"

#include "tests/support/run.h"
#include "tests/support/thread_ranks.h"
#include "tools/results/results.h"
#include "tools/run/ranks_agree.h"

typedef struct {
    char *results, *capture, *trace;
    size_t capture_size, trace_size;
} Outputs;

static void outputs_clear(Outputs *outputs)
{
    free(outputs->results);
    free(outputs->capture);
    free(outputs->trace);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outputs, outputs_clear)

static void look_at_progress(void *context G_GNUC_UNUSED, const Simulation *simulation)
{
    double fraction = simulation_progress(simulation).fraction;
    ck_assert(fraction >= 0 && fraction <= 1);
}

static Outputs outputs_of(const char *text, unsigned shards, bool observed, bool threaded)
{
    Outputs outputs = {0};
    FILE *pcap = open_memstream(&outputs.capture, &outputs.capture_size);
    FILE *trace = open_memstream(&outputs.trace, &outputs.trace_size);
    g_auto(Run) run = run_prepare(text, shards);
    if (threaded)
        engine_use_threads(run.simulation->fabric->network->engine, 0);
    run_to_end(
        &run, observed ? &(Observers){.pcap = pcap, .trace = trace, .on_progress = look_at_progress}
                       : &(Observers){0});
    fclose(pcap);
    fclose(trace);
    outputs.results = json_dumps(run.results, JSON_COMPACT);
    return outputs;
}

typedef struct {
    const char *path;
    GMutex loading; /* Graphviz and METIS have global state */
    Outputs outputs;
} RankedRun;

static void run_rank(Ranks *ranks, void *context)
{
    RankedRun *shared = context;
    g_auto(Outputs) own = {0};
    Outputs *outputs = ranks->own == 0 ? &shared->outputs : &own;
    g_auto(Run) run = {.warnings = g_ptr_array_new_with_free_func(g_free)};
    g_mutex_lock(&shared->loading);
    run.scenario = scenario_load(shared->path, NULL, run.warnings, NULL);
    run.simulation = simulation_new_ranked(run.scenario, ranks);
    g_mutex_unlock(&shared->loading);
    FILE *pcap = open_memstream(&outputs->capture, &outputs->capture_size);
    simulation_run(run.simulation, &(Observers){.pcap = pcap}, run.warnings, NULL);
    fclose(pcap);
    run.results = results_json(run.simulation, true);
    outputs->results = json_dumps(run.results, JSON_COMPACT);
}

static void assert_same_text(const char *text, const char *expected, const char *way)
{
    size_t same = 0;
    while (text[same] && text[same] == expected[same])
        same++;
    size_t from = same > 150 ? same - 150 : 0;
    ck_assert_msg(text[same] == expected[same], "on %s: '%.200s', not '%.200s'", way, text + from,
                  expected + from);
}

static void assert_same_capture(const Outputs *outputs, const Outputs *expected)
{
    ck_assert_uint_eq(outputs->capture_size, expected->capture_size);
    ck_assert(memcmp(outputs->capture, expected->capture, expected->capture_size) == 0);
}

static void assert_same_on_ranks(const char *text, const Outputs *expected)
{
    g_auto(Run) probe = run_prepare(text, 1);
    if (!check_fit_for_ranks(probe.scenario, NULL))
        return;
    g_autofree char *path = scratch_path("scenario.yaml");
    RankedRun run = {.path = path};
    run_on_ranks(3, run_rank, &run);
    g_auto(Outputs) outputs = run.outputs;
    assert_same_text(outputs.results, expected->results, "3 ranks");
    assert_same_capture(&outputs, expected);
}

void assert_same_on_any_shards(const char *text)
{
    static const struct {
        unsigned shards;
        bool observed, threaded;
    } ways[] = {{1, false, false}, {7, false, false}, {2, true, true}, {7, true, false}};
    g_auto(Outputs) first = outputs_of(text, 1, true, false);
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        g_auto(Outputs) other =
            outputs_of(text, ways[i].shards, ways[i].observed, ways[i].threaded);
        assert_same_text(other.results, first.results, "several shards");
        if (!ways[i].observed)
            continue;
        assert_same_capture(&other, &first);
        assert_same_text(other.trace, first.trace, "several shards");
    }
    assert_same_on_ranks(text, &first);
}
