/* The program behind `make soak`. Given scenario files, it checks those in place of seeds. */
#include <stdlib.h>

#include "tests/soak/soak.h"

enum {
    EXIT_USAGE = 2,
    PATIENCE_MS = 60000,
    SEEDS_FOR_EVERY_SIGN = 10000, /* so many must exercise all that the tally lists */
};

static void print_at_once(const char *text)
{
    g_print("%s", text);
}

static int check_files(char **paths)
{
    for (; *paths; paths++) {
        trial_free(trial_run(*paths, true, NULL));
        g_print("%s: every invariant holds\n", *paths);
    }
    return EXIT_SUCCESS;
}

static int try_seeds(const SoakPlan *plan)
{
    g_print("Trying %lu seeds from %lu, on %u cores\n", plan->count, plan->first, plan->workers);
    g_autoptr(GTimer) timer = g_timer_new();
    SoakOutcome outcome = soak(plan);
    g_autoptr(GString) tally = g_string_new(NULL);
    exercise_print(&outcome.exercise, tally);
    g_print("%s\n%lu seeds passed in %.0f s, with %lu breaches\n", tally->str, outcome.passed,
            g_timer_elapsed(timer, NULL), outcome.breaches);
    const char *gap = exercise_gap(&outcome.exercise);
    bool is_empty = gap && outcome.passed >= SEEDS_FOR_EVERY_SIGN;
    if (is_empty)
        g_print("No seed exercised this: %s\n", gap);
    return outcome.breaches || is_empty ? EXIT_FAILURE : EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    gint64 seeds = 100000, first = 0;
    int cores = g_get_num_processors(), most_breaches = 5;
    const GOptionEntry options[] = {
        {"seeds", 0, 0, G_OPTION_ARG_INT64, &seeds, "How many to try", "N"},
        {"first", 0, 0, G_OPTION_ARG_INT64, &first, "The seed to start from", "N"},
        {"cores", 0, 0, G_OPTION_ARG_INT, &cores, "By default, all that it may use", "N"},
        {"breaches", 0, 0, G_OPTION_ARG_INT, &most_breaches, "Stop after so many", "N"},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new("[SCENARIO...]");
    g_option_context_add_main_entries(context, options, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &error) || seeds < 1 || first < 0 ||
        cores < 1 || most_breaches < 1) {
        g_printerr("soak: %s\n", error ? error->message : "a number is out of range");
        return EXIT_USAGE;
    }
    if (argc > 1)
        return check_files(argv + 1);
    g_autofree char *build = g_path_get_dirname(argv[0]);
    g_autofree char *folder = g_build_filename(build, "soaked", NULL);
    g_autofree char *ibfab = g_build_filename(build, "ibfab", NULL);
    return try_seeds(&(SoakPlan){first, seeds, cores, most_breaches, PATIENCE_MS, folder, ibfab,
                                 argv[0], random_scenario, .print = print_at_once});
}
