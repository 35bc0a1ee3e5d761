#include "tools/sweep/outcome.h"

#include <math.h>

#include "tools/output/json.h"
#include "tools/scenario/expect.h"
#include "tools/sweep/statistics.h"

enum { OUTCOME_VERSION = 1 };

const char *text_in(const json_t *list, size_t index)
{
    return json_string_value(json_array_get(list, index));
}

double number_or_nan(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

char *describe_settings(json_t *settings)
{
    GString *text = g_string_new(NULL);
    for (void *at = json_object_iter(settings); at; at = json_object_iter_next(settings, at))
        g_string_append_printf(text, "%s%s=%s", text->len ? " " : "", json_object_iter_key(at),
                               json_string_value(json_object_iter_value(at)));
    return g_string_free(text, FALSE);
}

static json_t *axes_json(const Grid *grid)
{
    json_t *axes = json_array();
    for (unsigned i = 0; i < grid->axes->len; i++) {
        const Axis *axis = grid->axes->pdata[i];
        json_t *values = json_array();
        for (unsigned j = 0; j < axis->labels->len; j++)
            json_array_append_new(values, json_string(axis->labels->pdata[j]));
        json_array_append_new(axes, json_pack("{ss so}", "key", axis->key, "values", values));
    }
    return axes;
}

static json_t *settings_json(const Grid *grid, unsigned point)
{
    json_t *settings = json_object();
    for (unsigned i = 0; i < grid->axes->len; i++) {
        const Axis *axis = grid->axes->pdata[i];
        json_object_set_new(settings, axis->key,
                            json_string(axis->labels->pdata[grid_position(grid, point, i)]));
    }
    return settings;
}

static json_t *runs_json(const Sweep *sweep, unsigned point)
{
    unsigned count = sweep->plan.options->grid->runs_per_point;
    json_t *runs = json_array();
    for (unsigned i = point * count; i < (point + 1) * count; i++) {
        const json_t *run = sweep->runs[i];
        if (run)
            json_array_append_new(runs, json_pack("{si sI sO sO sO}", "run", i + 1, "seed",
                                                  (json_int_t)sweep_seed(sweep, i), "status",
                                                  json_object_get(run, "status"), "faults",
                                                  json_object_get(run, "faults"), "values",
                                                  json_object_get(run, "values")));
    }
    return runs;
}

/* NULL if no run has a number under `name`. */
static json_t *mean_json(const json_t *runs, const char *name)
{
    g_autofree double *samples = g_new(double, json_array_size(runs));
    unsigned count = 0;
    for (size_t i = 0; i < json_array_size(runs); i++) {
        samples[count] = number_or_nan(json_object_get(json_array_get(runs, i), "values"), name);
        count += !isnan(samples[count]);
    }
    if (!count)
        return NULL;
    Estimate estimate = estimate_mean(samples, count);
    return json_pack("{si so? so? so? so? sf sf}", "n", count, "mean", json_real(estimate.mean),
                     "low", json_real(estimate.mean - estimate.margin), "high",
                     json_real(estimate.mean + estimate.margin), "stddev",
                     json_real(estimate.deviation), "min", estimate.min, "max", estimate.max);
}

static json_t *point_json(const Sweep *sweep, unsigned point, const json_t *names)
{
    json_t *runs = runs_json(sweep, point), *means = json_object();
    int ok = 0;
    for (size_t i = 0; i < json_array_size(runs); i++)
        ok += run_status(json_array_get(runs, i)) == RUN_OK;
    for (size_t i = 0; i < json_array_size(names); i++) {
        json_t *mean = mean_json(runs, text_in(names, i));
        if (mean)
            json_object_set_new(means, text_in(names, i), mean);
    }
    return json_pack("{si so si so so}", "point", point + 1, "settings",
                     settings_json(sweep->plan.options->grid, point), "ok", ok, "means", means,
                     "runs", runs);
}

/* Points may differ in their traffic, and so in their usual figures. */
static json_t *names_json(const Sweep *sweep)
{
    const Grid *grid = sweep->plan.options->grid;
    json_auto_t *seen = json_object();
    for (unsigned i = 0; i < sweep->plan.figures->len; i++)
        json_object_set_new(seen, ((Expectation *)sweep->plan.figures->pdata[i])->text,
                            json_null());
    for (unsigned run = 0; run < grid->points * grid->runs_per_point; run++)
        json_object_update_missing(seen, json_object_get(sweep->runs[run], "values"));
    json_t *names = json_array();
    for (void *at = json_object_iter(seen); at; at = json_object_iter_next(seen, at))
        json_array_append_new(names, json_string(json_object_iter_key(at)));
    return names;
}

json_t *sweep_outcome(const Sweep *sweep)
{
    const SweepOptions *options = sweep->plan.options;
    json_t *names = names_json(sweep), *points = json_array(), *fixed = json_array();
    for (unsigned point = 0; point < options->grid->points; point++)
        if (sweep->checks[point])
            json_array_append_new(points, point_json(sweep, point, names));
    for (char **assignment = options->assignments; assignment && *assignment; assignment++)
        json_array_append_new(fixed, json_text(*assignment));
    return json_pack("{si so so so so sf so}", "version", OUTCOME_VERSION, "scenario",
                     json_text(options->scenario), "set", fixed, "vary", axes_json(options->grid),
                     "results", names, "confidence", 0.95, "points", points);
}

static void add_warnings(const json_t *answer, GHashTable *seen, GPtrArray *warnings)
{
    const json_t *list = json_object_get(answer, "warnings");
    for (size_t i = 0; i < json_array_size(list); i++)
        if (text_in(list, i) && g_hash_table_add(seen, (char *)text_in(list, i)))
            g_ptr_array_add(warnings, (char *)text_in(list, i));
}

GPtrArray *sweep_warnings(const Sweep *sweep)
{
    const Grid *grid = sweep->plan.options->grid;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *warnings = g_ptr_array_new();
    for (unsigned point = 0; point < grid->points; point++)
        add_warnings(sweep->checks[point], seen, warnings);
    for (unsigned run = 0; run < grid->points * grid->runs_per_point; run++)
        add_warnings(sweep->runs[run], seen, warnings);
    return warnings;
}
