#include "tools/route/checks.h"

#include "sim/error.h"
#include "tools/output/json.h"
#include "tools/output/junit.h"
#include "tools/route/failures.h"
#include "tools/route/words.h"

typedef enum { LOWER_IS_BETTER = 1, HIGHER_IS_BETTER = -1 } Sense;

typedef struct {
    const char *name;
    const char *section, *key; /* no section: at the top */
    Sense sense;
    bool tolerant;
} Measure;

static const Measure verdict_measures[] = {
    {"pairs", NULL, "pairs", HIGHER_IS_BETTER, false},
    {"unreachable pairs", NULL, "unreachable", LOWER_IS_BETTER, false},
    {"misdelivered pairs", NULL, "misdelivered", LOWER_IS_BETTER, false},
    {"lost routes to switches", NULL, "lost_to_switches", LOWER_IS_BETTER, false},
    {"credit loop", NULL, "credit_loop", LOWER_IS_BETTER, false},
    {"VLs", NULL, "vls", LOWER_IS_BETTER, false},
    {"most hops", "hops", "max", LOWER_IS_BETTER, true},
    {"mean hops", "hops", "mean", LOWER_IS_BETTER, true},
    {"max link load", NULL, "max_link_load", LOWER_IS_BETTER, true},
    {"worst shift", "worst_shift", "flows", LOWER_IS_BETTER, true},
    {"bisection", NULL, "bisection", HIGHER_IS_BETTER, true},
    {0},
};

static const Measure failure_measures[] = {
    {"failures refused", "with", "refused", LOWER_IS_BETTER, false},
    {"failures that lose pairs", "with", "lost", LOWER_IS_BETTER, false},
    {"failures with a credit loop", "with", "credit_loop", LOWER_IS_BETTER, false},
    {"most pairs lost in a failure", "worst", "lost", LOWER_IS_BETTER, false},
    {"most pairs cut off in a failure", "worst", "cut_off", LOWER_IS_BETTER, false},
    {"max link load in a failure", "worst", "max_link_load", LOWER_IS_BETTER, true},
    {0},
};

/* A number, a flag for a credit loop, or NULL if the verdict has neither. Borrowed. */
static json_t *measured(const Measure *measure, const json_t *verdict)
{
    const json_t *section = measure->section ? json_object_get(verdict, measure->section) : verdict;
    json_t *value = json_object_get(section, measure->key);
    if (!measure->section && g_str_equal(measure->key, "credit_loop"))
        return json_is_array(value) || json_is_null(value) ? json_boolean(json_is_array(value))
                                                           : NULL;
    return json_is_number(value) && json_number_value(value) >= 0 ? value : NULL;
}

static bool has_measures(const Measure *measures, const json_t *verdict, GError **error)
{
    for (const Measure *measure = measures; measure->name; measure++)
        if (!measured(measure, verdict))
            return fail(error, "the verdict has no valid '%s%s%s'",
                        measure->section ? measure->section : "", measure->section ? "." : "",
                        measure->key);
    return true;
}

bool check_measures(const json_t *verdict, GError **error)
{
    const json_t *failures = json_object_get(verdict, "failures");
    if (!json_is_integer(json_object_get(verdict, "seed")))
        return fail(error, "the verdict has no valid 'seed'");
    return has_measures(verdict_measures, verdict, error) &&
           (!failures || has_measures(failure_measures, failures, error));
}

static double amount(const json_t *value)
{
    return json_number_value(value) + json_is_true(value);
}

static void add_rows(json_t *rows, const Measure *measures, const json_t *before,
                     const json_t *after, double tolerance)
{
    static const double rounding = 1e-9; /* so that exactly the tolerance is within it */
    for (const Measure *measure = measures; measure->name; measure++) {
        json_t *old = measured(measure, before), *new = measured(measure, after);
        double allowed = measure->tolerant ? tolerance * amount(old) : 0;
        bool ok = measure->sense * (amount(new) - amount(old)) <= allowed + rounding;
        json_array_append_new(rows, json_pack("{ss sO sO sb}", "name", measure->name, "before", old,
                                              "after", new, "ok", ok));
    }
}

/* Two samples compare if one seed drew as many cases for each. */
static bool studies_match(const json_t *before, const json_t *after)
{
    const json_t *old = json_object_get(before, "failures"),
                 *new = json_object_get(after, "failures");
    bool sampled = flag_at(old, "sampled") || flag_at(new, "sampled");
    return count_at(old, "size") == count_at(new, "size") &&
           (!sampled || (count_at(old, "tried") == count_at(new, "tried") &&
                         count_at(before, "seed") == count_at(after, "seed")));
}

json_t *compare_measures(const json_t *before, const json_t *after, double tolerance,
                         GPtrArray *warnings)
{
    const json_t *old = json_object_get(before, "failures"),
                 *new = json_object_get(after, "failures");
    json_t *rows = json_array();
    add_rows(rows, verdict_measures, before, after, tolerance);
    if (old && studies_match(before, after))
        add_rows(rows, failure_measures, old, new, tolerance);
    else if (old)
        g_ptr_array_add(warnings,
                        g_strdup_printf("the baseline's failures are not compared: that takes "
                                        "--fail %lld --samples %lld --seed %lld",
                                        count_at(old, "size"), count_at(old, "tried"),
                                        count_at(before, "seed")));
    return rows;
}

/* Takes `finding`, and adds the first entry that is to blame for lost pairs of one kind. */
static char *with_culprit(char *finding, const json_t *results, bool misdelivery)
{
    g_autofree char *plain = finding;
    const json_t *faults = json_object_get(results, "faults");
    for (size_t i = 0; i < json_array_size(faults); i++) {
        if (is_misdelivery(json_array_get(faults, i)) != misdelivery)
            continue;
        g_autofree char *example = describe_fault(json_array_get(faults, i));
        return g_strjoin("; ", plain, example, NULL);
    }
    return g_steal_pointer(&plain);
}

static void check_pairs(json_t *checks, const json_t *results, const char *key, bool misdelivery)
{
    g_autofree char *name = g_strconcat(key, " pairs", NULL);
    bool ok = !count_at(results, key);
    char *count = figure_at(results, key);
    add_check(checks, name, ok, ok ? count : with_culprit(count, results, misdelivery));
}

static void check_soundness(json_t *checks, const json_t *results)
{
    check_pairs(checks, results, "unreachable", false);
    check_pairs(checks, results, "misdelivered", true);
    add_check(checks, "credit loop", json_is_null(json_object_get(results, "credit_loop")),
              describe_credit_loop(results));
}

/* Equal counts of lost pairs may hide that others are lost now, so the routes are checked too. */
static void check_baseline(json_t *checks, const json_t *results, const json_t *baseline)
{
    const json_t *rows = json_object_get(baseline, "measures");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        g_autofree char *before = figure_at(row, "before");
        g_autofree char *after = figure_at(row, "after");
        add_check(checks, text_at(row, "name"), flag_at(row, "ok"),
                  g_strdup_printf("%s, against %s in the baseline", after, before));
    }
    const json_t *moved = json_object_get(baseline, "moved");
    bool ok = !count_at(moved, "broken");
    char *count = figure_at(moved, "broken");
    add_check(checks, "routes broken since the baseline", ok,
              ok ? count : with_culprit(with_culprit(count, results, false), results, true));
}

static char *describe_cases(const json_t *failures, const char *key, json_int_t count)
{
    const json_t *cases = json_object_get(failures, "cases");
    for (size_t i = 0; i < json_array_size(cases); i++) {
        if (!damage_at(json_array_get(cases, i), key))
            continue;
        g_autofree char *example = describe_failure(json_array_get(cases, i));
        return g_strdup_printf("%lld of %zu, such as %s", count, json_array_size(cases), example);
    }
    return g_strdup_printf("0 of %zu", json_array_size(cases));
}

/* Tables that stay as they are must lose pairs, so only an engine is held to these. */
static void check_failures(json_t *checks, const json_t *failures)
{
    for (const Measure *measure = failure_measures; flag_at(failures, "rerouted") && measure->name;
         measure++) {
        if (!g_str_equal(measure->section, "with"))
            continue;
        json_int_t count = json_integer_value(measured(measure, failures));
        add_check(checks, measure->name, !count, describe_cases(failures, measure->key, count));
    }
}

void add_checks(json_t *results)
{
    json_t *checks = json_array();
    const char *refusal = text_at(results, "refused");
    const json_t *baseline = json_object_get(results, "baseline");
    add_check(checks, "routing", !refusal, refusal ? g_strdup(refusal) : describe_engine(results));
    if (baseline)
        check_baseline(checks, results, baseline);
    else if (!refusal)
        check_soundness(checks, results);
    /* The failures stand on their own unless the baseline had the same study to hold them to. */
    if (json_array_size(json_object_get(baseline, "measures")) < G_N_ELEMENTS(verdict_measures))
        check_failures(checks, json_object_get(results, "failures"));
    bool ok = true;
    for (size_t i = 0; i < json_array_size(checks); i++)
        ok &= flag_at(json_array_get(checks, i), "ok");
    json_object_set_new(results, "checks", checks);
    json_object_set_new(results, "ok", json_boolean(ok));
}
