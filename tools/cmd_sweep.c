/* All that can be refused is refused before the first run, and no output replaces an earlier one
 * until the last has ended. */
#include "tools/cmd_sweep.h"

#include "tools/output/json.h"
#include "tools/summary/parts.h"
#include "tools/sweep/outcome.h"
#include "tools/sweep/plot.h"
#include "tools/sweep/sheets.h"
#include "tools/sweep/table.h"

/* Outputs do not stay open meanwhile: a sweep that is killed would leave their drafts behind. A
 * pipe is not tried, since its reader would take that for the end. */
static bool try_outputs(const SweepOptions *options, GError **error)
{
    for (int i = 0; i < SWEEP_OUTPUTS; i++) {
        const char *path = options->outputs[i];
        if (!path || is_pipe_or_device(path))
            continue;
        g_autoptr(Output) output = output_open(path, error);
        if (!output)
            return false;
    }
    return true;
}

static bool write_outputs(const SweepOptions *options, json_t *outcome, GError **error)
{
    static void (*const writers[SWEEP_OUTPUTS])(json_t *, FILE *) = {
        [SWEEP_CSV] = sheet_write_runs,
        [SWEEP_MEANS] = sheet_write_means,
        [SWEEP_JSON] = json_write,
        [SWEEP_SVG] = plot_write,
    };
    g_auto(Outputs) outputs = {0};
    if (!outputs_open(&outputs, options->outputs, SWEEP_OUTPUTS, error))
        return false;
    for (int i = 0; i < SWEEP_OUTPUTS; i++)
        if (options->outputs[i])
            writers[i](outcome, outputs_stream(&outputs, i));
    if (!options->quiet && !outputs_take_standard_output(&outputs))
        print_sweep_tables(screen_of(stdout), outcome);
    return outputs_commit(&outputs, error);
}

/* Prints those from `shown` on, up to a few, and returns how many there are by now. */
static unsigned print_new_warnings(const Sweep *sweep, unsigned shown)
{
    g_autoptr(GPtrArray) warnings = sweep_warnings(sweep);
    unsigned count = warnings->len;
    g_ptr_array_remove_range(warnings, 0, shown);
    g_ptr_array_set_size(warnings, (int)MIN(warnings->len, MOST_LISTED));
    print_warnings(warnings);
    if (count - shown > MOST_LISTED)
        fprintf(stderr, "warning: ... and %u more\n", count - shown - MOST_LISTED);
    return count;
}

static ExitStatus report(const Sweep *sweep, json_t *outcome)
{
    const SweepOptions *options = sweep->plan.options;
    StatusCounts counts = print_sweep_faults(screen_of(stderr), outcome);
    if (sweep->journal && !options->keeps_journal && !counts.of[RUN_CRASHED])
        journal_remove(sweep->journal);
    if (counts.of[RUN_INVALID])
        return EXIT_BAD_INPUT;
    return counts.of[RUN_FAILED] || counts.of[RUN_CRASHED] ? EXIT_CHECK_FAILED : EXIT_HELD;
}

ExitStatus cmd_sweep(char ***argv, GError **error)
{
    gint64 started_us = g_get_monotonic_time();
    g_auto(SweepOptions) options = {0};
    if (!sweep_options_parse(argv, &options, error) || !try_outputs(&options, error))
        return EXIT_BAD_INPUT;
    g_autoptr(Sweep) sweep = sweep_new(&options, error);
    if (!sweep)
        return EXIT_BAD_INPUT;
    unsigned warnings = print_new_warnings(sweep, 0);
    if (!sweep_run(sweep, error))
        return EXIT_BAD_INPUT;
    print_new_warnings(sweep, warnings);
    json_auto_t *outcome = sweep_outcome(sweep);
    if (!write_outputs(&options, outcome, error))
        return EXIT_BAD_INPUT;
    ExitStatus status = report(sweep, outcome);
    if (!options.quiet)
        fprintf(stderr, "Took %.3f s: %u run here, %u from the journal\n",
                (double)(g_get_monotonic_time() - started_us) / G_USEC_PER_SEC, sweep->done,
                sweep->reused);
    return status;
}
