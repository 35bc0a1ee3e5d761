#include "tests/soak/splits.h"

#include "tests/support/thread_ranks.h"
#include "tools/results/results.h"
#include "tools/run/ranks_agree.h"

typedef struct {
    const char *name;
    unsigned shards;
    bool observed, threaded;
    size_t busy;
} Arrangement;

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

static Scenario *load(const char *path)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    Scenario *scenario = scenario_load(path, NULL, warnings, &error);
    g_assert_no_error(error);
    return scenario;
}

static char *results_of(Simulation *simulation, const Observers *observers)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    simulation_run(simulation, observers, warnings, &error);
    g_assert_no_error(error);
    json_auto_t *results = results_json(simulation, true);
    return json_dumps(results, JSON_COMPACT);
}

static void look_at_progress(void *context G_GNUC_UNUSED, const Simulation *simulation)
{
    double fraction = simulation_progress(simulation).fraction;
    g_assert(fraction >= 0 && fraction <= 1);
}

static Outputs outputs_of(const char *path, Arrangement split)
{
    Outputs outputs = {0};
    Observers all = {.pcap = open_memstream(&outputs.capture, &outputs.capture_size),
                     .trace = open_memstream(&outputs.trace, &outputs.trace_size),
                     .on_progress = look_at_progress};
    g_autoptr(Scenario) scenario = load(path);
    g_autoptr(Simulation) simulation = simulation_new(scenario, split.shards);
    if (split.threaded)
        engine_use_threads(simulation->fabric->network->engine, split.busy);
    outputs.results = results_of(simulation, split.observed ? &all : &(Observers){0});
    fclose(all.pcap);
    fclose(all.trace);
    return outputs;
}

static char *text_difference(const char *text, const char *expected, const char *way)
{
    size_t same = 0;
    while (text[same] && text[same] == expected[same])
        same++;
    if (text[same] == expected[same])
        return NULL;
    size_t from = same > 150 ? same - 150 : 0;
    return g_strdup_printf("on %s: '%.200s', not '%.200s'", way, text + from, expected + from);
}

static char *difference(const Outputs *outputs, const Outputs *expected, Arrangement split)
{
    char *found = text_difference(outputs->results, expected->results, split.name);
    if (found || !split.observed)
        return found;
    if (outputs->capture_size != expected->capture_size ||
        memcmp(outputs->capture, expected->capture, expected->capture_size) != 0)
        return g_strdup_printf("on %s, the capture differs", split.name);
    return outputs->trace ? text_difference(outputs->trace, expected->trace, split.name) : NULL;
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
    g_mutex_lock(&shared->loading);
    g_autoptr(Scenario) scenario = load(shared->path);
    g_autoptr(Simulation) simulation = simulation_new_ranked(scenario, ranks);
    g_mutex_unlock(&shared->loading);
    FILE *pcap = open_memstream(&outputs->capture, &outputs->capture_size);
    outputs->results = results_of(simulation, &(Observers){.pcap = pcap});
    fclose(pcap);
}

static char *difference_on_ranks(const char *path, const Outputs *expected)
{
    g_autoptr(Scenario) scenario = load(path);
    if (!check_fit_for_ranks(scenario, NULL))
        return NULL;
    RankedRun run = {.path = path};
    run_on_ranks(3, run_rank, &run);
    g_auto(Outputs) outputs = run.outputs;
    return difference(&outputs, expected, (Arrangement){.name = "3 ranks", .observed = true});
}

char *difference_on_shards(const char *path, unsigned shards, const json_t *expected)
{
    g_auto(Outputs) first = {.results = json_dumps(expected, JSON_COMPACT)};
    g_autofree char *name = g_strdup_printf("%u shards", shards);
    Arrangement split = {.name = name, .shards = shards};
    g_auto(Outputs) other = outputs_of(path, split);
    return difference(&other, &first, split);
}

char *difference_between_splits(const char *path, size_t busy)
{
    const Arrangement splits[] = {
        {"1 shard", 1, .observed = true},
        {"1 shard without observers", 1, .observed = false},
        {"7 shards without observers", 7, .observed = false},
        {"2 threads", 2, .observed = true, .threaded = true, .busy = busy},
        {"7 shards", 7, .observed = true}};
    g_auto(Outputs) first = outputs_of(path, splits[0]);
    for (size_t i = 1; i < G_N_ELEMENTS(splits); i++) {
        g_auto(Outputs) other = outputs_of(path, splits[i]);
        char *found = difference(&other, &first, splits[i]);
        if (found)
            return found;
    }
    return difference_on_ranks(path, &first);
}
