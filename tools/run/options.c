#include "tools/run/options.h"

#include "sim/engine.h"
#include "sim/error.h"
#include "tools/command.h"
#include "tools/output/output.h"

/* The options that are parsed further. */
typedef struct {
    char *seed, *shards, *threads;
} Texts;

static bool parse_arguments(char ***argv, RunOptions *options, Texts *texts, GError **error)
{
    const GOptionEntry entries[] = {
        {"json", 0, 0, G_OPTION_ARG_FILENAME, &options->outputs[RUN_JSON],
         "Write the results as JSON", "F"},
        {"junit", 0, 0, G_OPTION_ARG_FILENAME, &options->outputs[RUN_JUNIT],
         "Write the checks as JUnit XML", "F"},
        {"pcap", 0, 0, G_OPTION_ARG_FILENAME, &options->outputs[RUN_PCAP],
         "Write a capture that Wireshark reads", "F"},
        {"trace", 0, 0, G_OPTION_ARG_FILENAME, &options->outputs[RUN_TRACE],
         "Write a timeline that Perfetto opens", "F"},
        {"explain", 0, 0, G_OPTION_ARG_NONE, &options->explain,
         "Split each flow's latency into its parts", NULL},
        {"html", 0, 0, G_OPTION_ARG_FILENAME, &options->outputs[RUN_HTML],
         "Write a page that shows the run", "F"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->assignments,
         "Change a key, as in links.speed=HDR; may be repeated", "KEY=VALUE"},
        {"seed", 0, 0, G_OPTION_ARG_STRING, &texts->seed, "Replace the scenario's seed", "N"},
        {"threads", 0, 0, G_OPTION_ARG_STRING, &texts->threads,
         "Simulate on N threads; the results stay the same", "N"},
        {"shards", 0, 0, G_OPTION_ARG_STRING, &texts->shards,
         "Test that they do, with N parts that cut the most cables", "N"},
        {"statistics", 0, 0, G_OPTION_ARG_NONE, &options->statistics,
         "Print how the work falls on the threads, to standard error", NULL},
        {"quiet", 'q', 0, G_OPTION_ARG_NONE, &options->quiet, "Print only warnings and failures",
         NULL},
        G_OPTION_ENTRY_NULL,
    };
    return command_parse(argv, "SCENARIO",
                         "Simulate a scenario and print a summary; 'ibfab keys' lists its keys.\n"
                         "F may be - for standard output, which then carries nothing else.",
                         entries, error);
}

static bool parse_texts(const Texts *texts, RunOptions *options, GError **error)
{
    static const Param seed = {"--seed", PARAM_COUNT, offsetof(RunOptions, seed), .min = "0"};
    static const Param shards = {"--shards", PARAM_COUNT, offsetof(RunOptions, shards), .min = "1",
                                 .max = "256"};
    static const Param threads = {"--threads", PARAM_COUNT, offsetof(RunOptions, threads),
                                  .min = "1", .max = "256"};
    G_STATIC_ASSERT(MAX_SHARDS == 256);
    return command_set_param(&seed, options, texts->seed, error) &&
           command_set_param(&shards, options, texts->shards, error) &&
           command_set_param(&threads, options, texts->threads, error) &&
           (options->threads == 1 || !options->shards || options->shards == options->threads ||
            fail(error, "each thread takes one shard, so --shards must equal --threads"));
}

bool run_options_parse(char ***argv, RunOptions *options, GError **error)
{
    static const char *const names[RUN_OUTPUTS + 1] = {"--json", "--junit", "--pcap", "--html",
                                                       "--trace"};
    Texts texts = {0};
    *options = (RunOptions){.seed = -1, .threads = 1};
    if (!parse_arguments(argv, options, &texts, error))
        return false;
    options->scenario = (*argv)[1];
    return (parse_texts(&texts, options, error) &&
            outputs_differ(names, (const char *const *)options->outputs, error)) ||
           locate_error(error, RUN_COMMAND, 0);
}

bool run_options_suit_ranks(RunOptions *options, const Ranks *ranks, GError **error)
{
    char **outputs = options->outputs;
    const char *refused = outputs[RUN_HTML]      ? "--html"
                          : outputs[RUN_TRACE]   ? "--trace"
                          : options->threads > 1 ? "--threads"
                          : options->shards      ? "--shards"
                          : options->statistics  ? "--statistics"
                                                 : NULL;
    if (refused)
        return fail(error, RUN_COMMAND ": %s needs one process, and cannot run under mpirun",
                    refused);
    if (ranks->count > MAX_SHARDS)
        return fail(error, RUN_COMMAND ": the limit is %d ranks", MAX_SHARDS);
    if (ranks->own == 0)
        return true;
    options->quiet = true;
    outputs[RUN_JSON] = outputs[RUN_JUNIT] = NULL;
    if (outputs[RUN_PCAP]) /* the others still tap their ports for its capture */
        outputs[RUN_PCAP] = "/dev/null";
    return true;
}
