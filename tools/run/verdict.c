#include "tools/run/verdict.h"

#include <math.h>

#include "tools/output/junit.h"
#include "tools/results/results.h"
#include "tools/scenario/keys.h"
#include "tools/summary/workloads.h"

bool scenario_expects(const Scenario *scenario, const char *const *prefix)
{
    for (unsigned i = 0; i < scenario->expectations->len; i++)
        if (expectation_reads(scenario->expectations->pdata[i], prefix))
            return true;
    return false;
}

bool add_expectation_rows(const Scenario *scenario, json_t *results, GError **error)
{
    json_auto_t *rows = json_array();
    for (unsigned i = 0; i < scenario->expectations->len; i++) {
        json_t *row = expectation_evaluate(scenario->expectations->pdata[i], results, error);
        if (!row)
            return false;
        if (flag_at(results, "partial"))
            json_object_set_new(row, "ok", json_false());
        json_array_append_new(rows, row);
    }
    json_object_set(results, "expect", rows);
    return true;
}

json_t *judged_results(const Simulation *simulation, bool with_ports, GError **error)
{
    with_ports |= scenario_expects(simulation->scenario, (const char *[]){"ports", NULL});
    json_auto_t *results = results_json(simulation, with_ports);
    return add_expectation_rows(simulation->scenario, results, error) ? json_incref(results) : NULL;
}

/* `deadlock` is null as yet, which would hide a mistyped key below it. */
json_t *results_shape(const Simulation *simulation, bool with_ports, GError **error)
{
    json_auto_t *shape = judged_results(simulation, with_ports, error);
    if (!shape)
        return NULL;
    json_object_set_new(shape, "deadlock",
                        json_pack("{sf s[{ss si}]}", "at_ns", 0.0, "cycle", "port", "", "vl", 0));
    return add_expectation_rows(simulation->scenario, shape, error) ? json_incref(shape) : NULL;
}

/* Few for a fraction, and enough that a long time in nanoseconds needs no exponent. */
static int digits_shown(const json_t *value)
{
    enum { FEW = 9, MANY = 15 };
    return json_is_real(value) && fabs(json_real_value(value)) < 1e6 ? FEW : MANY;
}

static char *value_text(const json_t *value)
{
    enum { LONGEST_SHOWN = 60 };
    g_autofree char *text =
        json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(digits_shown(value)));
    if (g_utf8_strlen(text, -1) <= LONGEST_SHOWN)
        return g_strdup(text);
    *g_utf8_offset_to_pointer(text, LONGEST_SHOWN) = '\0';
    return g_strconcat(text, "...", NULL);
}

char *expectation_values(const json_t *row)
{
    g_autofree char *value = value_text(json_object_get(row, "value"));
    if (!json_object_get(row, "against"))
        return g_steal_pointer(&value);
    g_autofree char *against = value_text(json_object_get(row, "against"));
    return g_strdup_printf("%s against %s", value, against);
}

static void check_expectations(const Scenario *scenario, json_t *results, json_t *checks)
{
    for (unsigned i = 0; i < scenario->expectations->len; i++) {
        const Expectation *expectation = scenario->expectations->pdata[i];
        const json_t *row = json_array_get(json_object_get(results, "expect"), i);
        bool ok = flag_at(row, "ok");
        g_autofree char *where = place_text(expectation->place);
        g_autofree char *values = expectation_values(row);
        add_check(checks, expectation->text, ok,
                  g_strdup_printf("%s: expected %s, %s saw %s", where, expectation->text,
                                  ok ? "and" : "but", values));
    }
}

/* `cause` is why the run ended, where a flow that is unfinished counts against it; else NULL. */
static char *flow_fault(const Scenario *scenario, const Traffic *traffic, const json_t *flow,
                        const char *cause)
{
    const char *status = json_string_value(json_object_get(flow, "status"));
    bool failed = g_str_equal(status, "failed");
    if (!failed && !(cause && g_str_equal(status, "unfinished")))
        return NULL;
    if (scenario_expects(scenario, (const char *[]){"flows", traffic->name, "status", NULL}))
        return NULL;
    g_autofree char *fault =
        failed
            ? failure_text(flow)
            : g_strconcat(
                  "cannot finish: ", text_at(flow, "cause") ? text_at(flow, "cause") : cause, NULL);
    return g_strdup_printf("%s: '%s' %s", traffic->origin, traffic->name, fault);
}

static void check_fabric_and_flows(const Scenario *scenario, json_t *results, json_t *checks)
{
    const char *cause =
        json_string_value(json_object_get(json_object_get(results, "end"), "cause"));
    bool deadlock = !json_is_null(json_object_get(results, "deadlock"));
    if (!scenario_expects(scenario, (const char *[]){"deadlock", NULL}))
        add_check(checks, "no deadlock", !deadlock,
                  g_strdup_printf("deadlock: %s", deadlock ? cause : "none"));
    bool no_subnet = !flag_at(results, "partial") &&
                     json_is_null(json_object_get(json_object_get(results, "sm"), "subnet_up_ns"));
    if (no_subnet && !scenario_expects(scenario, (const char *[]){"end", "reason", NULL}))
        add_check(checks, "subnet up", false,
                  g_strdup_printf("the subnet never came up: %s", cause));
    bool must_finish = !deadlock && !no_subnet && scenario->until == SIM_NEVER;
    for (unsigned i = 0; i < scenario->traffic->len; i++) {
        const Traffic *traffic = &g_array_index(scenario->traffic, Traffic, i);
        const json_t *flow = json_object_get(json_object_get(results, "flows"), traffic->name);
        char *fault = flow_fault(scenario, traffic, flow, must_finish ? cause : NULL);
        g_autofree char *name = g_strconcat("flow ", traffic->name, NULL);
        add_check(checks, name, !fault, fault ? fault : g_strdup(text_at(flow, "status")));
    }
}

char *describe_interruption(const json_t *results)
{
    g_autofree char *time = time_at(json_object_get(results, "end"), "at_ns");
    if (json_is_null(json_object_get(json_object_get(results, "sm"), "subnet_up_ns")))
        return g_strdup("interrupted before the subnet was up");
    return g_strconcat("interrupted at ", time, NULL);
}

/* A flow that has failed would fail the whole run too. All else might yet have gone either way. */
static void leave_open(const json_t *results, json_t *checks, size_t first_expectation)
{
    for (size_t i = 0; i < json_array_size(checks); i++)
        if (i >= first_expectation || flag_at(json_array_get(checks, i), "ok"))
            skip_check(json_array_get(checks, i), NOT_JUDGED);
    g_autofree char *interruption = describe_interruption(results);
    json_auto_t *first = json_array();
    add_check(first, "run complete", false,
              g_strconcat(interruption, ": the results are partial", NULL));
    json_array_insert(checks, 0, json_array_get(first, 0));
}

json_t *run_checks(const Scenario *scenario, json_t *results)
{
    json_t *checks = json_array();
    check_fabric_and_flows(scenario, results, checks);
    size_t first_expectation = json_array_size(checks);
    check_expectations(scenario, results, checks);
    if (flag_at(results, "partial"))
        leave_open(results, checks, first_expectation);
    return checks;
}

GPtrArray *run_faults(const Scenario *scenario, json_t *results)
{
    json_auto_t *checks = run_checks(scenario, results);
    GPtrArray *faults = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < json_array_size(checks); i++)
        if (check_has_failed(json_array_get(checks, i)))
            g_ptr_array_add(faults, g_strdup(text_at(json_array_get(checks, i), "detail")));
    return faults;
}
