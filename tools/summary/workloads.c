#include "tools/summary/workloads.h"

#include <math.h>
#include <string.h>

#include "models/workload/kind.h"
#include "sim/units.h"

enum { MOST_ROWS = 40 };

static size_t row_count(const WorkloadKind *kind, const json_t *flow)
{
    return kind->rows_key ? json_array_size(json_object_get(flow, kind->rows_key)) : 1;
}

/* Null where there is none, as in a spread of times that has had no sample. */
static json_t *cell_at(const WorkloadKind *kind, const json_t *flow, size_t index,
                       const Column *column)
{
    const json_t *row =
        kind->rows_key ? json_array_get(json_object_get(flow, kind->rows_key), index) : flow;
    const char *dot = strchr(column->key, '.');
    const json_t *object = dot ? json_object_getn(row, column->key, dot - column->key) : row;
    const json_t *max = json_object_get(object, "max");
    json_t *value = json_object_get(object, dot ? dot + 1 : column->key);
    return !value || (max && json_number_value(max) == 0) ? json_null() : value;
}

static char *cell_text(const json_t *value, const Column *column)
{
    if (json_is_null(value))
        return g_strdup("-");
    switch (column->showing) {
    case SHOWN_AS_TEXT:
        return g_strdup(json_string_value(value));
    case SHOWN_AS_COUNT:
        return grouped(llround(json_number_value(value)));
    case SHOWN_AS_SIZE:
        return format_size(json_integer_value(value));
    case SHOWN_AS_TIME:
        return format_time(llround(json_number_value(value) * SIM_NS));
    case SHOWN_AS_RATE:
        return format_rate(json_number_value(value) * 1e9);
    case SHOWN_AS_NUMBER:
        return g_strdup_printf("%.2f", json_number_value(value));
    default:
        return g_strdup_printf("%.1f%%", 100 * json_number_value(value));
    }
}

static TextTable open_table(Screen screen, const WorkloadKind *kind, GString *alignment)
{
    g_autoptr(GPtrArray) titles = g_ptr_array_new();
    g_ptr_array_add(titles, "Workload");
    for (const Column *column = kind->columns; column->title; column++) {
        g_ptr_array_add(titles, (char *)column->title);
        g_string_append_c(alignment, column->showing == SHOWN_AS_TEXT ? 'l' : 'r');
    }
    return titled_table(screen, alignment->str, (const char *const *)titles->pdata);
}

static void print_kind(Screen screen, const WorkloadKind *kind, json_t *flows)
{
    g_autoptr(GString) alignment = g_string_new("l");
    TextTable table = {0};
    size_t count = 0;
    for (void *at = json_object_iter(flows); at; at = json_object_iter_next(flows, at)) {
        const json_t *flow = json_object_iter_value(at);
        if (g_strcmp0(text_at(flow, "workload"), kind->key) != 0)
            continue;
        for (size_t i = 0; i < row_count(kind, flow); i++) {
            if (count == 0)
                table = open_table(screen, kind, alignment);
            if (++count > MOST_ROWS)
                continue;
            text_table_add(&table, PLAIN, g_strdup(i ? "" : json_object_iter_key(at)));
            for (const Column *column = kind->columns; column->title; column++)
                text_table_add(&table, PLAIN, cell_text(cell_at(kind, flow, i, column), column));
        }
    }
    if (count > 0)
        text_table_finish(&table, screen);
    print_remainder(screen, count, MOST_ROWS);
}

void print_workloads(Screen screen, json_t *flows)
{
    for (const WorkloadKind *const *kind = workload_kinds; *kind; kind++)
        print_kind(screen, *kind, flows);
}

json_t *workload_table_json(const json_t *flow)
{
    static const char *const showings[] = {
        [SHOWN_AS_TEXT] = "text",   [SHOWN_AS_COUNT] = "count", [SHOWN_AS_SIZE] = "size",
        [SHOWN_AS_TIME] = "time",   [SHOWN_AS_RATE] = "rate",   [SHOWN_AS_NUMBER] = "number",
        [SHOWN_AS_SHARE] = "share",
    };
    const WorkloadKind *kind = workload_kind(text_at(flow, "workload"));
    json_t *columns = json_array(), *rows = json_array();
    for (const Column *column = kind->columns; column->title; column++)
        json_array_append_new(columns, json_pack("{ss ss}", "title", column->title, "showing",
                                                 showings[column->showing]));
    for (size_t i = 0; i < row_count(kind, flow); i++) {
        json_t *cells = json_array();
        for (const Column *column = kind->columns; column->title; column++)
            json_array_append(cells, cell_at(kind, flow, i, column));
        json_array_append_new(rows, cells);
    }
    return json_pack("{so so}", "columns", columns, "rows", rows);
}

char *failure_text(const json_t *flow)
{
    const json_t *ends = json_object_get(flow, "failed_between");
    return ends
               ? g_strdup_printf("failed between %s and %s: %s",
                                 json_string_value(json_array_get(ends, 0)),
                                 json_string_value(json_array_get(ends, 1)), text_at(flow, "error"))
               : g_strdup_printf("failed: %s", text_at(flow, "error"));
}
