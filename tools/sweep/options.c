#include "tools/sweep/options.h"

#include <stdlib.h>
#include <string.h>

#include "sim/error.h"
#include "sim/units.h"
#include "tools/command.h"
#include "tools/output/output.h"
#include "tools/sweep/plot.h"

#define JOURNAL_SUFFIX ".journal"
#define MOST_JOBS 512

/* The options that are parsed further. */
typedef struct {
    GStrv varied;
    char *seeds, *jobs, *shard, *timeout, *journal;
} Texts;

static bool parse_arguments(char ***argv, SweepOptions *options, Texts *texts, GError **error)
{
    const GOptionEntry entries[] = {
        {"vary", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &texts->varied,
         "Try each value of a key; may be repeated", "KEY=A,B,C"},
        {"seeds", 0, 0, G_OPTION_ARG_FILENAME, &texts->seeds,
         "Run each point with seeds 1 to N, or a list such as 5..9", "N"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->assignments,
         "Change a key at every point; may be repeated", "KEY=VALUE"},
        {"result", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->results,
         "Record this, as in flows.a.gbps; may be repeated", "PATH"},
        {"csv", 0, 0, G_OPTION_ARG_FILENAME, &options->outputs[SWEEP_CSV],
         "Write a row for each run", "F"},
        {"means", 0, 0, G_OPTION_ARG_FILENAME, &options->outputs[SWEEP_MEANS],
         "Write a row of CSV for each point, with 95% intervals", "F"},
        {"json", 0, 0, G_OPTION_ARG_FILENAME, &options->outputs[SWEEP_JSON],
         "Write the runs and the means as JSON", "F"},
        {"svg", 0, 0, G_OPTION_ARG_FILENAME, &options->outputs[SWEEP_SVG],
         "Plot each result against the first --vary", "F"},
        {"jobs", 'j', 0, G_OPTION_ARG_STRING, &texts->jobs,
         "Do N runs at a time (one for each processor)", "N"},
        {"timeout", 0, 0, G_OPTION_ARG_STRING, &texts->timeout,
         "End a run that takes longer on the wall clock, as in 600s", "TIME"},
        {"journal", 0, 0, G_OPTION_ARG_FILENAME, &texts->journal,
         "Keep finished runs in this folder, and reuse them", "DIR"},
        {"shard", 0, 0, G_OPTION_ARG_STRING, &texts->shard, "Do only part I of N", "I/N"},
        {"merge", 0, 0, G_OPTION_ARG_NONE, &options->merge,
         "Run nothing, and report what the shards have done", NULL},
        {"quiet", 'q', 0, G_OPTION_ARG_NONE, &options->quiet, "Print only warnings and failures",
         NULL},
        G_OPTION_ENTRY_NULL,
    };
    return command_parse(
        argv, "SCENARIO",
        "Run a scenario over a grid of settings and seeds. A value may be a range (1..8,\n"
        "0us..100us:25us, 1KiB..1MiB:x2); commas inside quotes or brackets stay.\n"
        "After an interruption, the same command resumes.\n"
        "F may be - for standard output, which then carries nothing else.",
        entries, error);
}

/* Shard 0 is shard N, so that a job array may count from 0 or from 1. */
static bool parse_shard(const char *text, SweepOptions *options, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, "/", -1);
    if (g_strv_length(parts) != 2 || !parse_count(parts[0], &options->shard, NULL) ||
        !parse_count(parts[1], &options->shards, NULL) || options->shards < 1 ||
        options->shard < 0 || options->shard > options->shards)
        return fail(error, "--shard: '%s' is not I/N with I from 0 to N, such as 3/8", text);
    if (options->shard == 0)
        options->shard = options->shards;
    return !options->merge || fail(error, "--merge takes all shards; leave out --shard");
}

static char *journal_of_scenario(const char *scenario)
{
    g_autofree char *name = g_path_get_basename(scenario);
    char *dot = strrchr(name, '.');
    if (dot)
        *dot = '\0';
    return g_strconcat(name, JOURNAL_SUFFIX, NULL);
}

static char *journal_beside_outputs(char *const *outputs)
{
    for (int i = 0; i < SWEEP_OUTPUTS; i++) {
        if (!outputs[i] || is_standard_output(outputs[i]))
            continue;
        if (!g_file_test(outputs[i], G_FILE_TEST_EXISTS))
            return g_strconcat(outputs[i], JOURNAL_SUFFIX, NULL);
        g_autofree char *target = realpath(outputs[i], NULL);
        if (target && g_file_test(target, G_FILE_TEST_IS_REGULAR))
            return g_strconcat(target, JOURNAL_SUFFIX, NULL);
    }
    return NULL;
}

static bool check_plot(const Grid *grid, GError **error)
{
    unsigned lines =
        grid->axes->len ? grid->points / ((Axis *)grid->axes->pdata[0])->values->len : 1;
    return lines <= MOST_LINES ||
           fail(error,
                "--svg would draw %u lines, and the limit is %d; the first --vary runs along the "
                "x axis, and the others make the lines",
                lines, MOST_LINES);
}

static bool parse_texts(const Texts *texts, SweepOptions *options, GError **error)
{
    static const char *const names[] = {"--csv", "--means", "--json", "--svg", NULL};
    static const Param jobs = {"--jobs", PARAM_COUNT, offsetof(SweepOptions, jobs), .min = "1",
                               .max = G_STRINGIFY(MOST_JOBS)};
    static const Param timeout = {"--timeout", PARAM_TIME, offsetof(SweepOptions, timeout),
                                  .min = "1ms"};
    if (!texts->varied && !texts->seeds)
        return fail(error, "nothing to sweep; give --vary KEY=A,B,C or --seeds N");
    options->grid = grid_parse((const char *const *)texts->varied, texts->seeds, error);
    return options->grid && command_set_param(&jobs, options, texts->jobs, error) &&
           command_set_param(&timeout, options, texts->timeout, error) &&
           (!texts->shard || parse_shard(texts->shard, options, error)) &&
           (!options->outputs[SWEEP_SVG] || check_plot(options->grid, error)) &&
           outputs_differ(names, (const char *const *)options->outputs, error);
}

bool sweep_options_parse(char ***argv, SweepOptions *options, GError **error)
{
    Texts texts = {0};
    *options = (SweepOptions){.shard = 1, .shards = 1};
    options->jobs = MIN(g_get_num_processors(), MOST_JOBS);
    if (!parse_arguments(argv, options, &texts, error))
        return false;
    if (!parse_texts(&texts, options, error))
        return locate_error(error, SWEEP_COMMAND, 0);
    options->scenario = (*argv)[1];
    options->keeps_journal = texts.journal || texts.shard || options->merge;
    options->journal = texts.journal            ? g_strdup(texts.journal)
                       : options->keeps_journal ? journal_of_scenario(options->scenario)
                                                : journal_beside_outputs(options->outputs);
    return true;
}

void sweep_options_clear(SweepOptions *options)
{
    g_clear_pointer(&options->grid, grid_free);
    g_free(options->journal);
}
