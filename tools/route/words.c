#include "tools/route/words.h"

#include "tools/summary/parts.h"

char *figure_at(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    if (json_is_integer(value))
        return grouped(json_integer_value(value));
    if (json_is_real(value))
        return g_strdup_printf("%g", json_real_value(value));
    return g_strdup(!json_is_boolean(value) ? "-" : json_is_true(value) ? "yes" : "no");
}

void add_figure(TextTable *table, const json_t *object, const char *key)
{
    text_table_add(table, PLAIN, figure_at(object, key));
}

void add_trouble(TextTable *table, const json_t *object, const char *key)
{
    text_table_add(table, count_at(object, key) || flag_at(object, key) ? BAD : PLAIN,
                   figure_at(object, key));
}

void print_rest(Screen screen, json_int_t count, size_t shown)
{
    g_autofree char *rest = grouped(MAX(count - (json_int_t)shown, 0));
    if (count > (json_int_t)shown)
        fprintf(screen.stream, "... and %s more\n", rest);
}

static bool has_cause(const json_t *fault, const char *cause)
{
    return g_str_equal(text_at(fault, "cause"), cause);
}

bool is_misdelivery(const json_t *fault)
{
    return has_cause(fault, "kept") || has_cause(fault, "wrong port");
}

char *describe_fault(const json_t *fault)
{
    const char *name = text_at(fault, "switch");
    g_autofree char *lid =
        g_strdup_printf("LID %lld (%s)", count_at(fault, "lid"), text_at(fault, "destination"));
    g_autofree char *loop = some_of(json_object_get(fault, "loop"), " > ", describe_name);
    if (has_cause(fault, "cut off"))
        return g_strdup_printf("no cables lead from %s to %s", name, lid);
    if (has_cause(fault, "no entry"))
        return g_strdup_printf("%s has no entry for %s", name, lid);
    if (has_cause(fault, "kept"))
        return g_strdup_printf("%s keeps %s for itself, at port 0", name, lid);
    if (has_cause(fault, "wrong port"))
        return g_strdup_printf("%s sends %s by port %lld to %s", name, lid, count_at(fault, "port"),
                               text_at(fault, "delivered_to"));
    if (has_cause(fault, "dead port"))
        return g_strdup_printf("%s sends %s to port %lld, which has no cable", name, lid,
                               count_at(fault, "port"));
    return g_strdup_printf("%s sends %s round a forwarding loop: %s", name, lid, loop);
}

static char *describe_part(const json_t *part)
{
    if (text_at(part, "switch"))
        return g_strconcat("switch ", text_at(part, "switch"), NULL);
    g_autofree char *ends = some_of(json_object_get(part, "cable"), " -- ", describe_name);
    return g_strconcat("cable ", ends, NULL);
}

char *describe_failure(const json_t *row)
{
    return some_of(json_object_get(row, "failed"), " + ", describe_part);
}

char *describe_engine(const json_t *results)
{
    const char *engine = text_at(results, "engine"), *source = text_at(results, "source");
    const json_t *refusals = json_object_get(results, "refusals");
    g_autofree char *causes = some_of(refusals, "; ", describe_name);
    if (json_array_size(refusals))
        return g_strdup_printf("%s, as a fallback: %s", engine, causes);
    if (g_str_equal(engine, "file"))
        return g_strconcat("tables from ", source, NULL);
    return g_strdup(g_str_equal(engine, "exec") ? source : engine);
}

char *describe_credit_loop(const json_t *results)
{
    const json_t *cycle = json_object_get(results, "credit_loop");
    if (json_is_null(cycle)) {
        g_autofree char *vls = counted(count_at(results, "vls"), "VL", "VLs");
        return g_strconcat("none, on ", vls, NULL);
    }
    GString *text = g_string_new(NULL);
    g_string_printf(text, "on VL%lld,", count_at(json_array_get(cycle, 0), "vl"));
    for (size_t i = 0; i < json_array_size(cycle); i++)
        g_string_append_printf(text, "%s%s", i ? " > " : " ",
                               text_at(json_array_get(cycle, i), "port"));
    return g_string_free(text, FALSE);
}
