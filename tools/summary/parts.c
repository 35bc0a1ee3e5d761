#include "tools/summary/parts.h"

#include <math.h>

#include "sim/time.h"
#include "sim/units.h"

char *time_at(const json_t *object, const char *key)
{
    return format_time(llround(number_at(object, key) * SIM_NS));
}

char *rate_at(const json_t *object, const char *key)
{
    return format_rate(number_at(object, key) * 1e9);
}

char *grouped(json_int_t count)
{
    if (count < 1000)
        return g_strdup_printf("%d", (int)count);
    g_autofree char *thousands = grouped(count / 1000);
    return g_strdup_printf("%s,%03d", thousands, (int)(count % 1000));
}

char *counted(json_int_t count, const char *one, const char *many)
{
    g_autofree char *number = grouped(count);
    return g_strdup_printf("%s %s", number, count == 1 ? one : many);
}

void add_fact(TextTable *facts, const char *label, Style style, char *text)
{
    text_table_add(facts, HEADING, g_strdup(label));
    text_table_add(facts, style, text);
}

char *some_of(const json_t *list, const char *separator, char *(*describe)(const json_t *))
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < MIN(json_array_size(list), MOST_LISTED); i++) {
        g_autofree char *item = describe(json_array_get(list, i));
        g_string_append_printf(text, "%s%s", i ? separator : "", item);
    }
    if (json_array_size(list) > MOST_LISTED)
        g_string_append_printf(text, " and %zu more", json_array_size(list) - MOST_LISTED);
    return g_string_free(text, FALSE);
}

char *describe_name(const json_t *name)
{
    return g_strdup(json_string_value(name));
}

char *describe_fabric(const json_t *fabric)
{
    g_autofree char *switches = counted(count_at(fabric, "switches"), "switch", "switches");
    g_autofree char *adapters = counted(count_at(fabric, "cas"), "adapter", "adapters");
    g_autofree char *routers = counted(count_at(fabric, "routers"), "router", "routers");
    g_autofree char *cables = counted(count_at(fabric, "cables"), "cable", "cables");
    if (count_at(fabric, "routers"))
        return g_strjoin(", ", switches, adapters, routers, cables, NULL);
    return g_strjoin(", ", switches, adapters, cables, NULL);
}

TextTable titled_table(Screen screen, const char *alignment, const char *const *titles)
{
    fputc('\n', screen.stream);
    return text_table_headed(alignment, titles);
}

void print_remainder(Screen screen, size_t count, size_t shown)
{
    if (count > shown)
        fprintf(screen.stream, "... and %zu more, which --json lists\n", count - shown);
}
