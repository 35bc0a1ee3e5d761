#include "tools/sweep/point.h"

#include <string.h>

#include "sim/error.h"
#include "tools/output/json.h"
#include "tools/run/inputs.h"
#include "tools/run/verdict.h"
#include "tools/sweep/figures.h"

static const char *const run_status_names[] = {"ok", "failed", "invalid", "crashed", "missing"};

static GStrv all_assignments(const SweepOptions *options, unsigned point)
{
    g_auto(GStrv) varied = grid_assignments(options->grid, point);
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    if (options->assignments)
        g_strv_builder_addv(all, (const char **)options->assignments);
    g_strv_builder_addv(all, (const char **)varied);
    return g_strv_builder_end(all);
}

/* The loader takes every assignment for a --set. */
static json_t *reworded(const SweepOptions *options, unsigned point, const char *message)
{
    g_auto(GStrv) varied = grid_assignments(options->grid, point);
    for (char **assignment = varied; *assignment; assignment++) {
        g_autofree char *place = g_strconcat("--set ", *assignment, ":", NULL);
        if (!g_str_has_prefix(message, place))
            continue;
        g_autofree char *text = g_strconcat("--vary", message + strlen("--set"), NULL);
        return json_text(text);
    }
    return json_text(message);
}

static json_t *messages_json(const SweepOptions *options, unsigned point, const GPtrArray *messages)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < messages->len; i++)
        json_array_append_new(list, reworded(options, point, messages->pdata[i]));
    return list;
}

/* Each part has its length in front, so that no two lists of parts read the same. */
static void digest_part(GChecksum *sum, const char *bytes, size_t length)
{
    g_checksum_update(sum, (const guchar *)&length, sizeof length);
    g_checksum_update(sum, (const guchar *)bytes, (gssize)length);
}

bool check_rereadable(const char *path, GError **error)
{
    return !is_pipe_or_device(path) ||
           fail_at(error, path, 0, "a sweep reads this for each run, so it must be a plain file");
}

bool is_pipe_or_device(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS) &&
           !g_file_test(path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR);
}

/* A name that is no file is a generator or a built-in, which the program's checksum covers. */
static bool digest_file(GChecksum *sum, const char *path, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return check_rereadable(path, error);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    if (file)
        digest_part(sum, g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
    return file;
}

static char *digest_of(const SweepPlan *plan, unsigned point, const Scenario *scenario,
                       GError **error)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_auto(GStrv) assignments = all_assignments(plan->options, point);
    digest_part(sum, (const char *)&plan->program, sizeof plan->program);
    for (char **assignment = assignments; *assignment; assignment++)
        digest_part(sum, *assignment, strlen(*assignment));
    for (char **result = plan->options->results; result && *result; result++)
        digest_part(sum, *result, strlen(*result));
    bool read = digest_file(sum, plan->options->scenario, error);
    for (unsigned i = 0; read && i < scenario->input_paths->len; i++)
        read = digest_file(sum, scenario->input_paths->pdata[i], error);
    return read ? g_strdup(g_checksum_get_string(sum)) : NULL;
}

static Scenario *load(const SweepOptions *options, unsigned point, GPtrArray *warnings,
                      GError **error)
{
    g_auto(GStrv) assignments = all_assignments(options, point);
    return scenario_load(options->scenario, (const char *const *)assignments, warnings, error);
}

static bool check_outputs(const SweepOptions *options, const Scenario *scenario, GError **error)
{
    for (int i = 0; i < SWEEP_OUTPUTS; i++)
        if (!check_is_no_input(scenario, options->outputs[i], error))
            return locate_error(error, SWEEP_COMMAND, 0);
    return true;
}

static bool check_paths(const SweepPlan *plan, const Scenario *scenario, GError **error)
{
    g_autoptr(Simulation) simulation = simulation_new(scenario, 1);
    json_auto_t *shape = results_shape(simulation, figures_read_ports(plan->figures), error);
    json_auto_t *values = shape ? figures_evaluate(plan->figures, shape, error) : NULL;
    return values;
}

json_t *point_check(const SweepPlan *plan, unsigned point)
{
    const SweepOptions *options = plan->options;
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Scenario) scenario = load(options, point, warnings, &error);
    g_autofree char *digest = scenario ? digest_of(plan, point, scenario, &error) : NULL;
    if (!digest || !check_outputs(options, scenario, &error) ||
        !check_paths(plan, scenario, &error))
        return json_pack("{so}", "error", reworded(options, point, error->message));
    return json_pack("{ss sI so}", "digest", digest, "seed", (json_int_t)scenario->seed, "warnings",
                     messages_json(options, point, warnings));
}

static json_t *simulate(const SweepPlan *plan, unsigned point, const Scenario *scenario,
                        GError **error)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Simulation) simulation = simulation_new(scenario, 1);
    if (!simulation_run(simulation, &(Observers){0}, warnings, error))
        return NULL;
    json_auto_t *results = judged_results(simulation, figures_read_ports(plan->figures), error);
    json_t *values = results ? figures_evaluate(plan->figures, results, error) : NULL;
    if (!values)
        return NULL;
    g_autoptr(GPtrArray) faults = run_faults(scenario, results);
    return json_pack("{ss so so so}", "status", run_status_names[faults->len ? RUN_FAILED : RUN_OK],
                     "faults", messages_json(plan->options, point, faults), "values", values,
                     "warnings", messages_json(plan->options, point, warnings));
}

json_t *point_run(const SweepPlan *plan, unsigned point, int64_t seed, const char *digest)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) known_warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Scenario) scenario = load(plan->options, point, known_warnings, NULL);
    g_autofree char *now = scenario ? digest_of(plan, point, scenario, NULL) : NULL;
    if (!now || !g_str_equal(now, digest))
        return run_without_values(
            RUN_CRASHED, "the scenario, or a file that it names, changed during the sweep");
    scenario->seed = seed;
    json_t *run = simulate(plan, point, scenario, &error);
    if (run)
        return run;
    json_auto_t *cause = reworded(plan->options, point, error->message);
    return run_without_values(RUN_INVALID, json_string_value(cause));
}

json_t *run_without_values(RunStatus status, const char *cause)
{
    return json_pack("{ss s[o] s{} s[]}", "status", run_status_names[status], "faults",
                     json_text(cause), "values", "warnings");
}

RunStatus run_status(const json_t *run)
{
    RunStatus status = RUN_OK;
    if (!json_is_object(json_object_get(run, "values")) ||
        !json_is_array(json_object_get(run, "faults")))
        return RUN_MISSING;
    while (status < RUN_MISSING && g_strcmp0(text_at(run, "status"), run_status_names[status]) != 0)
        status++;
    return status;
}
