#include "tools/route/options.h"

#include "models/routing/routing.h"
#include "sim/error.h"
#include "sim/params.h"
#include "tools/command.h"
#include "tools/output/output.h"

enum { LMC, VLS, SEED, FAIL, SAMPLES, TOLERANCE, THREADS, NUMBER_COUNT };

static const Param numbers[NUMBER_COUNT] = {
    [LMC] = {"--lmc", PARAM_COUNT, offsetof(RouteOptions, lmc), .max = "7"},
    [VLS] = {"--vls", PARAM_COUNT, offsetof(RouteOptions, vls), .min = "1", .max = "15"},
    [SEED] = {"--seed", PARAM_COUNT, offsetof(RouteOptions, seed), .min = "0"},
    [FAIL] = {"--fail", PARAM_COUNT, offsetof(RouteOptions, fail), .min = "1", .max = "1000"},
    [SAMPLES] = {"--samples", PARAM_COUNT, offsetof(RouteOptions, samples), .min = "1",
                 .max = "200000"},
    [TOLERANCE] = {"--tolerance", PARAM_RATIO, offsetof(RouteOptions, tolerance), "1%",
                   .max = "1000%"},
    [THREADS] = {"--threads", PARAM_COUNT, offsetof(RouteOptions, threads), "1", .min = "1",
                 .max = "256"},
};

static const char *const output_options[OUT_COUNT + 1] = {"--json", "--junit", "--html",
                                                          "--dump-lfts", "--save-baseline"};

static bool parse_arguments(char ***argv, RouteOptions *options, char **texts, GError **error)
{
    g_autofree char *names = g_strjoinv(", ", (char **)routing_engine_names);
    g_autofree char *summary = g_strdup_printf(
        "Compute or load forwarding tables, and judge them. The engines are\n%s.\n"
        "Repeat --engine or --lfts to set several side by side.\n"
        "An output F may be - for standard output, which then carries nothing else.",
        names);
    const GOptionEntry entries[] = {
        {"engine", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->engines,
         "An engine (minhop), a list to fall back along, or exec:COMMAND", "NAME"},
        {"lfts", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->lfts,
         "Judge tables from ibroute, dump_fts or opensm-lfts.dump", "F"},
        {"subnet", 0, 0, G_OPTION_ARG_STRING, &options->subnet,
         "Judge only this subnet, or the one that holds this node", "NAME"},
        {"lmc", 0, 0, G_OPTION_ARG_STRING, &texts[LMC], "Give each adapter port 2^N LIDs", "N"},
        {"vls", 0, 0, G_OPTION_ARG_STRING, &texts[VLS], "Let an engine use N data VLs (8)", "N"},
        {"roots", 0, 0, G_OPTION_ARG_STRING, &options->roots,
         "The top switches, by name, glob or GUID", "LIST"},
        {"seed", 0, 0, G_OPTION_ARG_STRING, &texts[SEED], "Seed the random samples (1)", "N"},
        {"fail", 0, 0, G_OPTION_ARG_STRING, &texts[FAIL],
         "Remove N cables or switches at a time, and rank the damage", "N"},
        {"samples", 0, 0, G_OPTION_ARG_STRING, &texts[SAMPLES], "Try at most N such failures", "N"},
        {"threads", 0, 0, G_OPTION_ARG_STRING, &texts[THREADS],
         "Judge on N threads; the results stay the same", "N"},
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &options->baseline,
         "Fail on whatever is worse than in this baseline", "F"},
        {"tolerance", 0, 0, G_OPTION_ARG_STRING, &texts[TOLERANCE],
         "How much worse hops, load and bisection may be (1%)", "P%"},
        {"save-baseline", 0, 0, G_OPTION_ARG_FILENAME, &options->outputs[OUT_BASELINE],
         "Write the verdict and the tables as a baseline", "F"},
        {"dump-lfts", 0, 0, G_OPTION_ARG_FILENAME, &options->outputs[OUT_LFTS],
         "Write the tables as dump_fts does", "F"},
        {"json", 0, 0, G_OPTION_ARG_FILENAME, &options->outputs[OUT_JSON],
         "Write the results as JSON", "F"},
        {"junit", 0, 0, G_OPTION_ARG_FILENAME, &options->outputs[OUT_JUNIT],
         "Write the checks as JUnit XML", "F"},
        {"html", 0, 0, G_OPTION_ARG_FILENAME, &options->outputs[OUT_HTML],
         "Write a page that maps the load on each cable", "F"},
        {"quiet", 'q', 0, G_OPTION_ARG_NONE, &options->quiet, "Print only warnings and failures",
         NULL},
        G_OPTION_ENTRY_NULL,
    };
    return command_parse(argv, "TOPOLOGY", summary, entries, error);
}

static bool parse_numbers(RouteOptions *options, char *const *texts, GError **error)
{
    for (int i = 0; i < NUMBER_COUNT; i++) {
        const char *text = texts[i] ? texts[i] : numbers[i].fallback;
        if (!command_set_param(&numbers[i], options, text, error))
            return false;
    }
    /* 5 is more likely to mean 5% than 500%, and would let everything pass. */
    if (options->tolerance >= 1 && !strchr(texts[TOLERANCE], '%'))
        return fail(error, "--tolerance: write a percentage with its sign, as in %s%%",
                    texts[TOLERANCE]);
    if (texts[TOLERANCE] && !options->baseline)
        return fail(error, "--tolerance needs --baseline");
    return !options->samples || options->fail || fail(error, "--samples needs --fail");
}

static bool is_input(const RouteOptions *options, const char *path)
{
    for (char **tables = options->lfts; *tables; tables++)
        if (same_file(path, *tables))
            return true;
    return same_file(path, options->baseline) ||
           (g_file_test(options->topology, G_FILE_TEST_EXISTS) &&
            same_file(path, options->topology));
}

static bool check_outputs(const RouteOptions *options, GError **error)
{
    bool several = g_strv_length(options->engines) + g_strv_length(options->lfts) > 1;
    for (int i = 0; i < OUT_COUNT; i++) {
        const char *path = options->outputs[i];
        if (path && several && (i == OUT_LFTS || i == OUT_BASELINE))
            return fail(error, "%s takes one set of tables: give one --engine or --lfts",
                        output_options[i]);
        if (is_input(options, path))
            return fail(error, "'%s' is an input, and would be overwritten", path);
    }
    return outputs_differ(output_options, (const char *const *)options->outputs, error);
}

bool route_options_parse(char ***argv, RouteOptions *options, GError **error)
{
    char *texts[NUMBER_COUNT] = {NULL};
    *options = (RouteOptions){.lmc = NOT_GIVEN, .seed = NOT_GIVEN};
    if (!parse_arguments(argv, options, texts, error))
        return false;
    options->topology = (*argv)[1];
    static char *none[1], *first_engine[2];
    first_engine[0] = (char *)routing_engine_names[0];
    options->engine_is_default = !options->engines && !options->lfts;
    if (!options->engines)
        options->engines = options->lfts ? none : first_engine;
    if (!options->lfts)
        options->lfts = none;
    return (parse_numbers(options, texts, error) && check_outputs(options, error)) ||
           locate_error(error, ROUTE_COMMAND, 0);
}

const char *option_for_one_subnet(const RouteOptions *options)
{
    for (int i = OUT_HTML; i < OUT_COUNT; i++)
        if (options->outputs[i])
            return output_options[i];
    if (*options->lfts)
        return "--lfts";
    return options->baseline ? "--baseline" : options->roots ? "--roots" : NULL;
}
