#include "tools/sweep/sheets.h"

#include <csv.h>
#include <string.h>

#include "tools/command.h"
#include "tools/output/json.h"
#include "tools/sweep/outcome.h"

static const char *const mean_keys[] = {"mean", "low", "high", "stddev", "n"};

/* These four write cells that are not the first of their row. */
static void put_text(FILE *stream, const char *text)
{
    g_autofree char *shown = printable(text);
    const char *first = shown + strspn(shown, " ");
    char *end;
    g_ascii_strtod(first, &end);
    bool is_formula = *first && strchr("=+-@", *first) && *end;
    g_autofree char *cell = g_strconcat(is_formula ? "'" : "", shown, NULL);
    fputc(',', stream);
    if (strpbrk(cell, ",;\" "))
        csv_fwrite(stream, cell, strlen(cell));
    else
        fputs(cell, stream);
}

static void put_value(FILE *stream, const json_t *value)
{
    if (json_is_string(value)) {
        put_text(stream, json_string_value(value));
        return;
    }
    fputc(',', stream);
    if (json_is_real(value))
        fprintf(stream, "%.15g", json_real_value(value));
    else if (json_is_integer(value) || json_is_boolean(value))
        json_dumpf(value, stream, JSON_ENCODE_ANY);
}

static void put_settings(FILE *stream, const json_t *point)
{
    json_t *settings = json_object_get(point, "settings");
    for (void *at = json_object_iter(settings); at; at = json_object_iter_next(settings, at))
        put_value(stream, json_object_iter_value(at));
}

static void put_keys(FILE *stream, const json_t *outcome)
{
    const json_t *axes = json_object_get(outcome, "vary");
    for (size_t i = 0; i < json_array_size(axes); i++)
        put_text(stream, text_at(json_array_get(axes, i), "key"));
}

static void put_run(FILE *stream, const json_t *point, const json_t *run, const json_t *names)
{
    fprintf(stream, "%d", (int)count_at(run, "run"));
    put_settings(stream, point);
    put_value(stream, json_object_get(run, "seed"));
    put_value(stream, json_object_get(run, "status"));
    for (size_t i = 0; i < json_array_size(names); i++)
        put_value(stream, json_object_get(json_object_get(run, "values"), text_in(names, i)));
    put_value(stream, json_array_get(json_object_get(run, "faults"), 0));
    fputc('\n', stream);
}

void sheet_write_runs(json_t *outcome, FILE *stream)
{
    const json_t *names = json_object_get(outcome, "results");
    const json_t *points = json_object_get(outcome, "points");
    fputs("run", stream);
    put_keys(stream, outcome);
    fputs(",seed,status", stream);
    for (size_t i = 0; i < json_array_size(names); i++)
        put_text(stream, text_in(names, i));
    fputs(",fault\n", stream);
    for (size_t i = 0; i < json_array_size(points); i++) {
        const json_t *point = json_array_get(points, i), *runs = json_object_get(point, "runs");
        for (size_t j = 0; j < json_array_size(runs); j++)
            put_run(stream, point, json_array_get(runs, j), names);
    }
}

static void put_point(FILE *stream, const json_t *point, const json_t *names)
{
    fprintf(stream, "%d", (int)count_at(point, "point"));
    put_settings(stream, point);
    fprintf(stream, ",%zu", json_array_size(json_object_get(point, "runs")));
    put_value(stream, json_object_get(point, "ok"));
    for (size_t i = 0; i < json_array_size(names); i++) {
        const json_t *mean = json_object_get(json_object_get(point, "means"), text_in(names, i));
        for (size_t key = 0; key < G_N_ELEMENTS(mean_keys); key++)
            put_value(stream, json_object_get(mean, mean_keys[key]));
    }
    fputc('\n', stream);
}

void sheet_write_means(json_t *outcome, FILE *stream)
{
    const json_t *names = json_object_get(outcome, "results");
    const json_t *points = json_object_get(outcome, "points");
    fputs("point", stream);
    put_keys(stream, outcome);
    fputs(",runs,ok", stream);
    for (size_t i = 0; i < json_array_size(names); i++) {
        for (size_t key = 0; key < G_N_ELEMENTS(mean_keys); key++) {
            g_autofree char *title = g_strconcat(text_in(names, i), ":", mean_keys[key], NULL);
            put_text(stream, title);
        }
    }
    fputc('\n', stream);
    for (size_t i = 0; i < json_array_size(points); i++)
        put_point(stream, json_array_get(points, i), names);
}
