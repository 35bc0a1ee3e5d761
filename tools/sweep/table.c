#include "tools/sweep/table.h"

#include <math.h>
#include <string.h>

#include "tools/summary/parts.h"
#include "tools/sweep/outcome.h"

enum { MOST_ROWS = 200, TABLE_WIDTH = 110, NARROWEST_COLUMN = 16, GAP = 2, DIGITS = 4 };

static char *mean_text(const json_t *mean)
{
    double value = number_or_nan(mean, "mean"), margin = number_or_nan(mean, "high") - value;
    double size = fmax(fabs(value), margin);
    bool is_whole = value == floor(value) && !(margin > 0);
    int decimals = is_whole ? 0 : MAX(DIGITS - 1 - (int)floor(log10(size)), 0);
    if (isnan(margin))
        return g_strdup_printf("%.*f", decimals, value);
    return g_strdup_printf("%.*f ± %.*f", decimals, value, decimals, margin);
}

/* Of a result that is no number: what all runs agree on. */
static char *common_text(const json_t *runs, const char *name)
{
    const json_t *common = NULL;
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *value =
            json_object_get(json_object_get(json_array_get(runs, i), "values"), name);
        if (common && value && !json_equal(common, value))
            return g_strdup("(varies)");
        common = value ? value : common;
    }
    if (json_is_boolean(common))
        return g_strdup(json_is_true(common) ? "true" : "false");
    return g_strdup(json_is_string(common) ? json_string_value(common) : "-");
}

static void add_row(TextTable *table, const json_t *point, const json_t *names, size_t first,
                    size_t end)
{
    json_t *settings = json_object_get(point, "settings");
    const json_t *runs = json_object_get(point, "runs");
    for (void *at = json_object_iter(settings); at; at = json_object_iter_next(settings, at))
        text_table_add(table, PLAIN, g_strdup(json_string_value(json_object_iter_value(at))));
    size_t ok = count_at(point, "ok");
    text_table_add(table, ok == json_array_size(runs) ? GOOD : BAD,
                   g_strdup_printf("%zu/%zu", ok, json_array_size(runs)));
    for (size_t i = first; i < end; i++) {
        const json_t *mean = json_object_get(json_object_get(point, "means"), text_in(names, i));
        text_table_add(table, PLAIN, mean ? mean_text(mean) : common_text(runs, text_in(names, i)));
    }
}

/* Prints as many results from `first` on as fit, and returns the next. */
static size_t print_table(Screen screen, const json_t *outcome, size_t first)
{
    const json_t *axes = json_object_get(outcome, "vary");
    const json_t *names = json_object_get(outcome, "results");
    const json_t *points = json_object_get(outcome, "points");
    g_autoptr(GPtrArray) titles = g_ptr_array_new();
    g_autoptr(GString) alignment = g_string_new(NULL);
    size_t width = 0, end = first;
    for (size_t i = 0; i < json_array_size(axes); i++) {
        g_ptr_array_add(titles, (char *)text_at(json_array_get(axes, i), "key"));
        g_string_append_c(alignment, 'l');
        width += strlen(titles->pdata[i]) + GAP;
    }
    g_ptr_array_add(titles, "ok");
    g_string_append_c(alignment, 'r');
    for (; end < json_array_size(names); end++) {
        width += MAX(strlen(text_in(names, end)), NARROWEST_COLUMN) + GAP;
        if (width > TABLE_WIDTH && end > first)
            break;
        g_ptr_array_add(titles, (char *)text_in(names, end));
        g_string_append_c(alignment, 'r');
    }
    TextTable table = titled_table(screen, alignment->str, (const char *const *)titles->pdata);
    for (size_t i = 0; i < MIN(json_array_size(points), MOST_ROWS); i++)
        add_row(&table, json_array_get(points, i), names, first, end);
    text_table_finish(&table, screen);
    print_remainder(screen, json_array_size(points), MOST_ROWS);
    return end;
}

void print_sweep_tables(Screen screen, json_t *outcome)
{
    const json_t *points = json_object_get(outcome, "points");
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(points); i++)
        count += json_array_size(json_object_get(json_array_get(points, i), "runs"));
    g_autofree char *point_count = counted((json_int_t)json_array_size(points), "point", "points");
    g_autofree char *run_count = counted((json_int_t)count, "run", "runs");
    screen_print_line(
        screen, HEADING, "%s: %s, %s%s", text_at(outcome, "scenario"), point_count, run_count,
        count > json_array_size(points) ? "; means with 95% confidence intervals" : "");
    for (size_t next = 0; count;) {
        next = print_table(screen, outcome, next);
        if (next == json_array_size(json_object_get(outcome, "results")))
            break;
    }
}

static void print_fault(Screen screen, const json_t *point, const json_t *run)
{
    g_autofree char *settings = describe_settings(json_object_get(point, "settings"));
    const char *fault = text_in(json_object_get(run, "faults"), 0);
    screen_print_line(
        screen, BAD, "run %d (%s%sseed %" JSON_INTEGER_FORMAT ") %s: %s", (int)count_at(run, "run"),
        settings, *settings ? ", " : "", count_at(run, "seed"),
        run_status(run) == RUN_INVALID ? "is invalid" : text_at(run, "status"), fault ? fault : "");
}

StatusCounts print_sweep_faults(Screen screen, json_t *outcome)
{
    const json_t *points = json_object_get(outcome, "points");
    StatusCounts counts = {0};
    size_t faults = 0;
    for (size_t i = 0; i < json_array_size(points); i++) {
        const json_t *point = json_array_get(points, i), *runs = json_object_get(point, "runs");
        for (size_t j = 0; j < json_array_size(runs); j++) {
            RunStatus status = run_status(json_array_get(runs, j));
            counts.of[status]++;
            if (status != RUN_OK && ++faults <= MOST_LISTED)
                print_fault(screen, point, json_array_get(runs, j));
        }
    }
    print_remainder(screen, faults, MOST_LISTED);
    return counts;
}
