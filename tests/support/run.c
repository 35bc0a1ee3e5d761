#include "tests/support/run.h"

#include "tools/results/results.h"
#include "tools/run/verdict.h"

#define FORMAT_ARGUMENTS(text, format)                                                             \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    g_autofree char *(text) = g_strdup_vprintf(format, arguments);                                 \
    va_end(arguments)

void run_clear(Run *run)
{
    json_decref(run->results);
    simulation_free(run->simulation);
    scenario_free(run->scenario);
    g_ptr_array_unref(run->warnings);
}

Run run_prepare(const char *text, unsigned shards)
{
    g_autofree char *path = scratch_file("scenario.yaml", text);
    g_autoptr(GError) error = NULL;
    Run run = {.warnings = g_ptr_array_new_with_free_func(g_free)};
    run.scenario = scenario_load(path, NULL, run.warnings, &error);
    assert_no_error(error);
    run.simulation = simulation_new(run.scenario, shards);
    return run;
}

void run_to_end(Run *run, const Observers *observers)
{
    g_autoptr(GError) error = NULL;
    simulation_run(run->simulation, observers, run->warnings, &error);
    assert_no_error(error);
    run->results = results_json(run->simulation, true);
}

Run run_scenario(const char *format, ...)
{
    FORMAT_ARGUMENTS(text, format);
    Run run = run_prepare(text, 1);
    run_to_end(&run, &(Observers){0});
    return run;
}

static json_t *evaluate(const Run *run, const char *line)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Expectation) expectation = expectation_parse(line, (Place){.source = line}, &error);
    assert_no_error(error);
    json_t *row = expectation_evaluate(expectation, run->results, &error);
    assert_no_error(error);
    return row;
}

double run_number(const Run *run, const char *format, ...)
{
    FORMAT_ARGUMENTS(sum, format);
    g_autofree char *line = g_strconcat(sum, " == 0", NULL);
    json_auto_t *row = evaluate(run, line);
    const json_t *value = json_object_get(row, "value");
    ck_assert_msg(json_is_number(value), "%s is not a number", sum);
    return json_number_value(value);
}

char *run_objection(const Run *run, const char *format, ...)
{
    FORMAT_ARGUMENTS(line, format);
    json_auto_t *row = evaluate(run, line);
    if (json_is_true(json_object_get(row, "ok")))
        return NULL;
    g_autofree char *values = expectation_values(row);
    return g_strdup_printf("expected %s, but saw %s", line, values);
}
