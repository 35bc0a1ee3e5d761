/* All that can be refused is refused before
 * the simulation starts, and no output replaces an earlier one until it has ended. */
#include "tools/cmd_run.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "sim/error.h"
#include "tools/output/json.h"
#include "tools/output/junit.h"
#include "tools/report/recorder.h"
#include "tools/report/report.h"
#include "tools/results/results.h"
#include "tools/run/cluster.h"
#include "tools/run/progress_bar.h"
#include "tools/run/ranks_agree.h"
#include "tools/run/verdict.h"
#include "tools/run/workings.h"
#include "tools/summary/summary.h"

#define COMMAND "ibfab run"

typedef struct {
    const char *scenario_path;
    char *json_path, *junit_path, *pcap_path, *html_path, *trace_path;
    char *seed_text, *shards_text, *threads_text;
    GStrv assignments;
    gboolean explain, quiet, statistics;
    int64_t seed, shards, threads;
    /* NULL unless mpirun has started it. Its standard output is then a terminal, wherever that of
     * mpirun leads. */
    Ranks *ranks;
} Options;

static void clear_options(Options *options)
{
    g_free(options->json_path);
    g_free(options->junit_path);
    g_free(options->pcap_path);
    g_free(options->html_path);
    g_free(options->trace_path);
    g_free(options->seed_text);
    g_free(options->shards_text);
    g_free(options->threads_text);
    g_strfreev(options->assignments);
    cluster_leave(options->ranks);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, clear_options)

static bool speaks(const Options *options)
{
    return !options->ranks || options->ranks->own == 0;
}

static bool parse_number(const Param *param, const char *text, Options *options, GError **error)
{
    if (!text || param_set(param, options, text, error))
        return true;
    g_prefix_error(error, COMMAND ": %s: ", param->name);
    return false;
}

static bool parse_options(char ***argv, Options *options, GError **error)
{
    static const Param seed = {"--seed", PARAM_COUNT, offsetof(Options, seed), .min = "0"};
    static const Param shards = {"--shards", PARAM_COUNT, offsetof(Options, shards), .min = "1",
                                 .max = "256"};
    static const Param threads = {"--threads", PARAM_COUNT, offsetof(Options, threads), .min = "1",
                                  .max = "256"};
    G_STATIC_ASSERT(MAX_SHARDS == 256);
    const GOptionEntry entries[] = {
        {"json", 0, 0, G_OPTION_ARG_FILENAME, &options->json_path, "Write the results as JSON",
         "F"},
        {"junit", 0, 0, G_OPTION_ARG_FILENAME, &options->junit_path,
         "Write the checks as JUnit XML", "F"},
        {"pcap", 0, 0, G_OPTION_ARG_FILENAME, &options->pcap_path,
         "Write a capture that Wireshark reads", "F"},
        {"trace", 0, 0, G_OPTION_ARG_FILENAME, &options->trace_path,
         "Write a timeline that Perfetto opens", "F"},
        {"explain", 0, 0, G_OPTION_ARG_NONE, &options->explain,
         "Split each flow's latency into its parts", NULL},
        {"html", 0, 0, G_OPTION_ARG_FILENAME, &options->html_path,
         "Write a page that shows the run", "F"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->assignments,
         "Change a key, as in links.speed=HDR; may be repeated", "KEY=VALUE"},
        {"seed", 0, 0, G_OPTION_ARG_STRING, &options->seed_text, "Replace the scenario's seed",
         "N"},
        {"threads", 0, 0, G_OPTION_ARG_STRING, &options->threads_text,
         "Simulate on N threads; the results stay the same", "N"},
        {"shards", 0, 0, G_OPTION_ARG_STRING, &options->shards_text,
         "Test that they do, with N parts that cut the most cables", "N"},
        {"statistics", 0, 0, G_OPTION_ARG_NONE, &options->statistics,
         "Print how the work falls on the threads, to standard error", NULL},
        {"quiet", 'q', 0, G_OPTION_ARG_NONE, &options->quiet, "Print only warnings and failures",
         NULL},
        G_OPTION_ENTRY_NULL,
    };
    if (!command_parse(argv, "SCENARIO",
                       "Simulate a scenario and print a summary; 'ibfab keys' lists its keys.\n"
                       "F may be - for standard output, which then carries nothing else.",
                       entries, error))
        return false;
    options->scenario_path = (*argv)[1];
    return parse_number(&seed, options->seed_text, options, error) &&
           parse_number(&shards, options->shards_text, options, error) &&
           parse_number(&threads, options->threads_text, options, error) &&
           (options->threads == 1 || !options->shards_text || options->shards == options->threads ||
            fail(error, COMMAND ": each thread takes one shard, so --shards must equal --threads"));
}

static bool open_output(const Options *options, const Scenario *scenario, const char *path,
                        Output **output, GError **error)
{
    bool is_input = same_file(path, options->scenario_path);
    for (unsigned i = 0; i < scenario->input_paths->len; i++)
        is_input |= same_file(path, scenario->input_paths->pdata[i]);
    if (is_input)
        return fail(error, COMMAND ": '%s' is an input, and would be overwritten", path);
    return !path || (*output = output_open(path, error));
}

static bool check_outputs(const Options *options, GError **error)
{
    const char *const names[] = {"--json", "--junit", "--pcap", "--html", "--trace", NULL};
    const char *const paths[] = {options->json_path, options->junit_path, options->pcap_path,
                                 options->html_path, options->trace_path};
    if (is_standard_output(options->pcap_path) && isatty(STDOUT_FILENO) && !options->ranks)
        return fail(error, COMMAND ": a capture is not text; send it to a file or a pipe");
    return outputs_differ(names, paths, error) || locate_error(error, COMMAND, 0);
}

static json_t *judged_results(const Scenario *scenario, const Simulation *simulation,
                              bool with_ports, GError **error)
{
    with_ports |= scenario_expects(scenario, (const char *[]){"ports", NULL});
    json_auto_t *results = results_json(simulation, with_ports);
    return add_expectation_rows(scenario, results, error) ? json_incref(results) : NULL;
}

/* Results have their shape before the run, so a path that does not exist shows at once. */
static bool check_paths(const Scenario *scenario, const Simulation *simulation, GError **error)
{
    json_auto_t *shape = judged_results(scenario, simulation, false, error);
    return shape && check_deadlock_paths(scenario, shape, error);
}

/* The reader of the capture has gone, and nothing else was asked of the run. */
static void give_up(void *bar)
{
    progress_bar_erase(bar);
    exit(EXIT_HELD);
}

static bool only_captures(const Options *options, const Scenario *scenario)
{
    return is_standard_output(options->pcap_path) && !options->json_path && !options->junit_path &&
           !options->html_path && !options->trace_path && scenario->expectations->len == 0;
}

static bool simulate(const Options *options, Simulation *simulation, Output *pcap, Output *trace,
                     Recorder *recorder, GError **error)
{
    ProgressBar bar = {.started_us = g_get_monotonic_time()};
    Observers observers = {
        .pcap = pcap ? output_stream(pcap) : NULL,
        .splits_latency = recorder,
        .sampler = recorder ? recorder_sampler(recorder) : NULL,
        .trace = trace ? output_stream(trace) : NULL,
        .on_hang_up =
            only_captures(options, simulation->scenario) && !options->ranks ? give_up : NULL,
        .on_progress = !options->quiet && isatty(STDERR_FILENO) ? progress_bar_update : NULL,
        .context = &bar,
    };
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    if (pcap)
        signal(SIGPIPE, SIG_IGN);
    bool ran = simulation_run(simulation, &observers, warnings, error);
    progress_bar_erase(&bar);
    if (speaks(options))
        print_warnings(warnings);
    return ran;
}

static void print_speed(const Simulation *simulation, gint64 elapsed_us)
{
    uint64_t hops = simulation_progress(simulation).packet_hops;
    fprintf(stderr, "Took %.3f s for %" G_GUINT64_FORMAT " packet-hops: %.2f M packet-hops/s\n",
            (double)elapsed_us / G_USEC_PER_SEC, hops, (double)hops / (double)MAX(elapsed_us, 1));
}

static bool write_checks(const Options *options, const Scenario *scenario, json_t *results,
                         Output *junit, GError **error)
{
    json_auto_t *suites = json_pack("[{so so}]", "name", json_text(options->scenario_path),
                                    "checks", run_checks(scenario, results));
    return write_junit(suites, junit, error);
}

static ExitStatus report(const Options *options, const Scenario *scenario, json_t *results)
{
    if (!options->quiet && !is_standard_output(options->json_path) &&
        !is_standard_output(options->junit_path) && !is_standard_output(options->pcap_path) &&
        !is_standard_output(options->html_path) && !is_standard_output(options->trace_path)) {
        print_summary(options->ranks ? (Screen){stdout, false} : screen_of(stdout), results);
        fflush(stdout);
    }
    g_autoptr(GPtrArray) faults = run_faults(scenario, results);
    print_faults(screen_of(stderr), faults);
    return faults->len ? EXIT_CHECK_FAILED : EXIT_HELD;
}

/* `--shards` is for tests, so with it even the emptiest window goes to the threads. */
static Simulation *build_simulation(const Options *options, const Scenario *scenario)
{
    if (options->ranks)
        return simulation_new_ranked(scenario, options->ranks);
    if (options->threads > 1 && !options->shards_text)
        return simulation_new_threaded(scenario, options->threads);
    Simulation *simulation = simulation_new(scenario, options->shards);
    if (options->threads > 1)
        engine_use_threads(simulation->fabric->network->engine, 0);
    return simulation;
}

typedef struct {
    Output *json, *junit, *pcap, *html, *trace;
} Outputs;

static void clear_outputs(Outputs *outputs)
{
    output_free(outputs->json);
    output_free(outputs->junit);
    output_free(outputs->pcap);
    output_free(outputs->html);
    output_free(outputs->trace);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outputs, clear_outputs)

static bool open_outputs(const Options *options, const Scenario *scenario, Outputs *outputs,
                         GError **error)
{
    return open_output(options, scenario, options->json_path, &outputs->json, error) &&
           open_output(options, scenario, options->trace_path, &outputs->trace, error) &&
           open_output(options, scenario, options->junit_path, &outputs->junit, error) &&
           open_output(options, scenario, options->pcap_path, &outputs->pcap, error) &&
           open_output(options, scenario, options->html_path, &outputs->html, error);
}

static bool write_outputs(const Options *options, const Scenario *scenario, const Outputs *outputs,
                          Recorder *recorder, json_t *results, GError **error)
{
    return (!outputs->pcap || output_commit(outputs->pcap, error)) &&
           (!outputs->trace || output_commit(outputs->trace, error)) &&
           (!outputs->json || write_json(results, outputs->json, error)) &&
           (!outputs->junit || write_checks(options, scenario, results, outputs->junit, error)) &&
           (!outputs->html || write_run_report(options->scenario_path, recorder_finish(recorder),
                                               results, outputs->html, error));
}

static ExitStatus run_scenario(const Options *options, const Scenario *scenario,
                               const Outputs *outputs, GError **error)
{
    gint64 started_us = g_get_monotonic_time();
    g_autoptr(Simulation) simulation = build_simulation(options, scenario);
    g_autoptr(Recorder) recorder = outputs->html ? recorder_new(simulation) : NULL;
    Workings workings;
    if (options->statistics)
        workings_start(&workings, simulation);
    if (!check_paths(scenario, simulation, error) ||
        !simulate(options, simulation, outputs->pcap, outputs->trace, recorder, error))
        return EXIT_BAD_INPUT;
    gint64 elapsed_us = g_get_monotonic_time() - started_us;
    json_auto_t *results =
        judged_results(scenario, simulation, outputs->json || outputs->html, error);
    if (!speaks(options))
        return EXIT_HELD;
    if (!results || !write_outputs(options, scenario, outputs, recorder, results, error))
        return EXIT_BAD_INPUT;
    ExitStatus status = report(options, scenario, results);
    if (!options->quiet)
        print_speed(simulation, elapsed_us);
    if (options->statistics)
        workings_print(&workings, stderr);
    return status;
}

/* The first rank writes everything. The others still tap their ports for its capture. */
static bool suit_options_to_ranks(Options *options, GError **error)
{
    const char *refused = options->html_path     ? "--html"
                          : options->trace_path  ? "--trace"
                          : options->threads > 1 ? "--threads"
                          : options->shards_text ? "--shards"
                          : options->statistics  ? "--statistics"
                                                 : NULL;
    if (refused)
        return fail(error, COMMAND ": %s needs one process, and cannot run under mpirun", refused);
    if (options->ranks->count > MAX_SHARDS)
        return fail(error, COMMAND ": the limit is %d ranks", MAX_SHARDS);
    if (speaks(options))
        return true;
    options->quiet = true;
    g_clear_pointer(&options->json_path, g_free);
    g_clear_pointer(&options->junit_path, g_free);
    if (options->pcap_path) {
        g_free(options->pcap_path);
        options->pcap_path = g_strdup("/dev/null");
    }
    return true;
}

static Scenario *load(const Options *options, GError **error)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    Scenario *scenario = scenario_load(options->scenario_path,
                                       (const char *const *)options->assignments, warnings, error);
    if (!scenario)
        return NULL;
    if (speaks(options))
        print_warnings(warnings);
    if (options->seed_text)
        scenario->seed = options->seed;
    scenario->explain |= options->explain;
    return scenario;
}

static ExitStatus load_and_run(char ***argv, Options *options, GError **error)
{
    g_autofree char *arguments = g_strjoinv("\n", *argv);
    bool is_parsed = parse_options(argv, options, error); /* --help ends the program here */
    Ranks *ranks = options->ranks = cluster_join();
    g_autoptr(Scenario) scenario = NULL;
    g_auto(Outputs) outputs = {0};
    bool is_ready = is_parsed && check_outputs(options, error) &&
                    (!ranks || suit_options_to_ranks(options, error)) &&
                    (scenario = load(options, error)) &&
                    (!ranks || check_fit_for_ranks(scenario, error)) &&
                    open_outputs(options, scenario, &outputs, error);
    if (ranks)
        is_ready =
            ranks_agree(ranks, arguments, options->scenario_path, scenario, error) && is_ready;
    return is_ready ? run_scenario(options, scenario, &outputs, error) : EXIT_BAD_INPUT;
}

static void print_no_help(const char *text G_GNUC_UNUSED)
{
}

ExitStatus cmd_run(char ***argv, GError **error)
{
    g_auto(Options) options = {.shards = 1, .threads = 1};
    if (cluster_is_later_rank())
        g_set_print_handler(print_no_help);
    ExitStatus status = load_and_run(argv, &options, error);
    if (speaks(&options))
        return status;
    g_clear_error(error); /* the first rank has the same, and reports it */
    return EXIT_HELD;
}
