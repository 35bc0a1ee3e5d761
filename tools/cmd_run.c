/* All that can be refused is refused before the simulation starts, and no output replaces an
 * earlier one until it has ended. */
#include "tools/cmd_run.h"

#include <signal.h>
#include <unistd.h>

#include "sim/error.h"
#include "tools/interruption.h"
#include "tools/output/json.h"
#include "tools/output/junit.h"
#include "tools/report/recorder.h"
#include "tools/report/report.h"
#include "tools/run/cluster.h"
#include "tools/run/inputs.h"
#include "tools/run/options.h"
#include "tools/run/progress_bar.h"
#include "tools/run/ranks_agree.h"
#include "tools/run/verdict.h"
#include "tools/run/workings.h"
#include "tools/summary/summary.h"

#define STOPPING "\nStopping, to write partial results. Ctrl-C again gives them up.\n"

typedef struct {
    RunOptions options;
    /* NULL unless mpirun has started it. Its standard output is then a terminal, wherever that of
     * mpirun leads. */
    Ranks *ranks;
    Scenario *scenario;
    Outputs outputs;
    Simulation *simulation;
    Recorder *recorder; /* NULL without --html */
    StatusLine progress;
} Run;

static void run_clear(Run *run)
{
    recorder_free(run->recorder);
    simulation_free(run->simulation);
    outputs_clear(&run->outputs);
    scenario_free(run->scenario);
    cluster_leave(run->ranks);
}

static bool speaks(const Run *run)
{
    return !run->ranks || run->ranks->own == 0;
}

static FILE *stream_of(const Run *run, RunOutput output)
{
    return outputs_stream(&run->outputs, output);
}

static bool load(Run *run, GError **error)
{
    const RunOptions *options = &run->options;
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    run->scenario = scenario_load(options->scenario, (const char *const *)options->assignments,
                                  warnings, error);
    if (!run->scenario)
        return false;
    if (speaks(run))
        print_warnings(warnings);
    if (options->seed >= 0)
        run->scenario->seed = options->seed;
    run->scenario->explain |= options->explain;
    return !run->ranks || check_fit_for_ranks(run->scenario, error);
}

static bool open_outputs(Run *run, GError **error)
{
    char *const *paths = run->options.outputs;
    if (is_standard_output(paths[RUN_PCAP]) && isatty(STDOUT_FILENO) && !run->ranks)
        return fail(error, RUN_COMMAND ": a capture is not text; send it to a file or a pipe");
    for (int i = 0; i < RUN_OUTPUTS; i++)
        if (!check_is_no_input(run->scenario, paths[i], error))
            return locate_error(error, RUN_COMMAND, 0);
    return outputs_open(&run->outputs, paths, RUN_OUTPUTS, error);
}

static bool prepare(Run *run, char ***argv, GError **error)
{
    g_autofree char *arguments = g_strjoinv("\n", *argv);
    bool is_parsed = run_options_parse(argv, &run->options, error); /* --help exits here */
    Ranks *ranks = run->ranks = cluster_join();
    bool is_ready = is_parsed && (!ranks || run_options_suit_ranks(&run->options, ranks, error)) &&
                    load(run, error) && open_outputs(run, error);
    return (!ranks || ranks_agree(ranks, arguments, run->options.scenario, run->scenario, error)) &&
           is_ready;
}

/* `--shards` is for tests, so with it even the emptiest window goes to the threads. */
static Simulation *build_simulation(const Run *run)
{
    const RunOptions *options = &run->options;
    if (run->ranks)
        return simulation_new_ranked(run->scenario, run->ranks);
    if (options->threads > 1 && !options->shards)
        return simulation_new_threaded(run->scenario, options->threads);
    Simulation *simulation = simulation_new(run->scenario, MAX(options->shards, 1));
    if (options->threads > 1)
        engine_use_threads(simulation->fabric->network->engine, 0);
    return simulation;
}

static bool check_paths(const Run *run, GError **error)
{
    json_auto_t *shape = results_shape(run->simulation, false, error);
    return shape;
}

static void show_progress(void *run, const Simulation *simulation)
{
    progress_bar_update(&((Run *)run)->progress, simulation);
}

/* Routing cannot be interrupted, and until the subnet is up no result is worth waiting for. */
static bool must_stop(void *run, const Simulation *simulation)
{
    bool stops = interruption_signal() || outputs_have_failed(&((Run *)run)->outputs);
    if (stops || simulation->fabric->is_running)
        interruption_wait();
    return stops;
}

static bool simulate(Run *run, GError **error)
{
    Observers observers = {
        .pcap = stream_of(run, RUN_PCAP),
        .trace = stream_of(run, RUN_TRACE),
        .splits_latency = run->recorder,
        .sampler = run->recorder ? recorder_sampler(run->recorder) : NULL,
        .on_progress = !run->options.quiet && isatty(STDERR_FILENO) ? show_progress : NULL,
        .must_stop = must_stop,
        .context = run,
    };
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    run->progress = status_line_start();
    interruption_defer(speaks(run) ? STOPPING : "");
    bool ran = simulation_run(run->simulation, &observers, warnings, error);
    status_line_erase(&run->progress);
    if (speaks(run))
        print_warnings(warnings);
    return ran;
}

static void write_checks(const Run *run, json_t *results)
{
    json_auto_t *suites = json_pack("[{so so}]", "name", json_text(run->options.scenario), "checks",
                                    run_checks(run->scenario, results));
    junit_write(suites, stream_of(run, RUN_JUNIT));
}

/* Not of a run that a failed write has cut short. */
static bool prints_summary(const Run *run)
{
    return !run->options.quiet && !outputs_take_standard_output(&run->outputs) &&
           (interruption_signal() || !outputs_have_failed(&run->outputs));
}

static bool write_outputs(const Run *run, json_t *results, GError **error)
{
    if (stream_of(run, RUN_JSON))
        json_write(results, stream_of(run, RUN_JSON));
    if (stream_of(run, RUN_JUNIT))
        write_checks(run, results);
    if (stream_of(run, RUN_HTML))
        report_write_run(run->options.scenario, recorder_finish(run->recorder), results,
                         stream_of(run, RUN_HTML));
    if (prints_summary(run))
        print_summary(run->ranks ? (Screen){stdout, false} : screen_of(stdout), results);
    return outputs_commit(&run->outputs, error);
}

static ExitStatus judge(const Run *run, json_t *results)
{
    g_autoptr(GPtrArray) faults = run_faults(run->scenario, results);
    print_faults(screen_of(stderr), faults);
    if (run->simulation->reason == END_INTERRUPTED) /* perhaps by another rank's signal */
        return EXIT_SIGNALLED + (interruption_signal() ? interruption_signal() : SIGTERM);
    return faults->len ? EXIT_CHECK_FAILED : EXIT_HELD;
}

static void print_speed(const Simulation *simulation, gint64 elapsed_us)
{
    uint64_t hops = simulation_progress(simulation).packet_hops;
    fprintf(stderr, "Took %.3f s for %" G_GUINT64_FORMAT " packet-hops: %.2f M packet-hops/s\n",
            (double)elapsed_us / G_USEC_PER_SEC, hops, (double)hops / (double)MAX(elapsed_us, 1));
}

static ExitStatus run_scenario(Run *run, GError **error)
{
    gint64 started_us = g_get_monotonic_time();
    run->simulation = build_simulation(run);
    run->recorder = stream_of(run, RUN_HTML) ? recorder_new(run->simulation) : NULL;
    Workings workings;
    if (run->options.statistics)
        workings_start(&workings, run->simulation);
    if (!check_paths(run, error) || !simulate(run, error))
        return EXIT_BAD_INPUT;
    gint64 elapsed_us = g_get_monotonic_time() - started_us;
    bool with_ports = stream_of(run, RUN_JSON) || stream_of(run, RUN_HTML);
    json_auto_t *results = judged_results(run->simulation, with_ports, error);
    if (!speaks(run))
        return EXIT_HELD;
    if (!results || !write_outputs(run, results, error))
        return EXIT_BAD_INPUT;
    ExitStatus status = judge(run, results);
    if (!run->options.quiet)
        print_speed(run->simulation, elapsed_us);
    if (run->options.statistics)
        workings_print(&workings, stderr);
    return status;
}

static void print_no_help(const char *text G_GNUC_UNUSED)
{
}

ExitStatus cmd_run(char ***argv, GError **error)
{
    if (cluster_is_later_rank())
        g_set_print_handler(print_no_help);
    Run run = {0};
    ExitStatus status = prepare(&run, argv, error) ? run_scenario(&run, error) : EXIT_BAD_INPUT;
    if (!speaks(&run)) {
        g_clear_error(error); /* the first rank has the same, and reports it */
        status = EXIT_HELD;
    }
    run_clear(&run);
    if (!run.ranks && !*error) /* mpirun would take a rank that ends so for a crash */
        interruption_resume();
    return status;
}
