#include "tools/sweep/figures.h"

#include <string.h>

#include "models/workload/kind.h"
#include "sim/error.h"
#include "tools/output/json.h"

enum { MOST_ENTRIES = 8, MOST_WORKLOAD_ROWS = 8 };

static const Place option = {"--result", 0};

GPtrArray *figures_parse(const char *const *texts, GError **error)
{
    g_autoptr(GPtrArray) figures = g_ptr_array_new_with_free_func((GDestroyNotify)expectation_free);
    for (; texts && *texts; texts++) {
        if (!g_utf8_validate(*texts, -1, NULL)) {
            fail_in(error, option, "not UTF-8 text");
            return NULL;
        }
        Expectation *figure = expectation_parse_sum(*texts, option, error);
        if (!figure)
            return NULL;
        g_ptr_array_add(figures, figure);
    }
    return g_steal_pointer(&figures);
}

bool figures_read_ports(const GPtrArray *figures)
{
    for (unsigned i = 0; i < figures->len; i++)
        if (expectation_reads(figures->pdata[i], (const char *[]){"ports", NULL}))
            return true;
    return false;
}

static bool add_figure(json_t *values, const Expectation *figure, json_t *results, GError **error)
{
    json_auto_t *row = expectation_evaluate(figure, results, error);
    json_t *value = json_object_get(row, "value");
    if (json_is_object(value) && json_object_size(value))
        return fail_in(error, option, "%s is a group of keys; name one, such as %s.%s",
                       figure->text, figure->text, json_object_iter_key(json_object_iter(value)));
    if (json_is_object(value) || json_is_array(value))
        return fail_in(error, option, "%s is a list; use [0] or .length", figure->text);
    return row && json_object_set(values, figure->text, value) == 0;
}

/* `key` may reach into objects, with dots. A figure that `group` lacks is left out. */
static void add_usual(json_t *values, const char *path, json_t *group, const char *key)
{
    g_auto(GStrv) steps = g_strsplit(key, ".", -1);
    for (char **step = steps; *step; step++)
        group = json_object_get(group, *step);
    g_autofree char *name = g_strconcat(path, ".", key, NULL);
    if (group)
        json_object_set(values, name, group);
}

static void add_columns(json_t *values, const char *path, json_t *row, const Column *columns)
{
    for (; columns->title; columns++)
        if (columns->showing != SHOWN_AS_TEXT)
            add_usual(values, path, row, columns->key);
}

static void add_workload(json_t *values, const char *path, json_t *flow, const WorkloadKind *kind)
{
    const json_t *rows = kind->rows_key ? json_object_get(flow, kind->rows_key) : NULL;
    if (!rows)
        add_columns(values, path, flow, kind->columns);
    for (size_t i = 0; i < MIN(json_array_size(rows), MOST_WORKLOAD_ROWS); i++) {
        g_autofree char *row = g_strdup_printf("%s.%s[%zu]", path, kind->rows_key, i);
        add_columns(values, row, json_array_get(rows, i), kind->columns);
    }
}

static char *flow_path_text(const char *name)
{
    if (g_regex_match_simple("^[A-Za-z_][A-Za-z0-9_]*\\z", name, 0, 0))
        return g_strconcat("flows.", name, NULL);
    const char *quote = strchr(name, '"') ? "'" : "\"";
    return g_strconcat("flows[", quote, name, quote, "]", NULL);
}

static void add_flow(json_t *values, const char *name, json_t *flow)
{
    static const char *const keys[] = {"gbps", "latency_ns.p50", "latency_ns.p99"};
    g_autofree char *path = flow_path_text(name);
    const char *workload = text_at(flow, "workload");
    if (workload)
        add_workload(values, path, flow, workload_kind(workload));
    for (size_t i = 0; !workload && i < G_N_ELEMENTS(keys); i++)
        add_usual(values, path, flow, keys[i]);
    add_usual(values, path, flow, "finish_ns");
}

static void add_usual_figures(json_t *values, json_t *results)
{
    json_t *flows = json_object_get(results, "flows");
    void *at = json_object_iter(flows);
    if (!at)
        add_usual(values, "sm", json_object_get(results, "sm"), "subnet_up_ns");
    for (int i = 0; at && i < MOST_ENTRIES; i++, at = json_object_iter_next(flows, at))
        add_flow(values, json_object_iter_key(at), json_object_iter_value(at));
    add_usual(values, "totals", json_object_get(results, "totals"), "retransmits");
    add_usual(values, "totals", json_object_get(results, "totals"), "dropped");
}

json_t *figures_evaluate(const GPtrArray *figures, json_t *results, GError **error)
{
    json_auto_t *values = json_object();
    if (!figures->len)
        add_usual_figures(values, results);
    for (unsigned i = 0; i < figures->len; i++)
        if (!add_figure(values, figures->pdata[i], results, error))
            return NULL;
    return json_incref(values);
}
