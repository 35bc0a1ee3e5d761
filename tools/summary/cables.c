#include "tools/summary/cables.h"

static void add_cable(TextTable *table, const json_t *cable)
{
    const char *speed = text_at(cable, "speed");
    text_table_add(table, PLAIN, some_of(json_object_get(cable, "ports"), " - ", describe_name));
    text_table_add(table, speed ? DOUBTFUL : BAD,
                   speed ? g_strjoin(" ", text_at(cable, "width"), speed, NULL) : g_strdup("down"));
    text_table_add(table, PLAIN, g_strdup(text_at(cable, "why")));
}

/* Cables that are down come first, so that a long list of slow ones cannot hide them. */
void print_degraded(Screen screen, const json_t *degraded)
{
    if (!json_array_size(degraded))
        return;
    TextTable table = titled_table(screen, "lll", (const char *[]){"Cable", "Rate", "Why"});
    size_t shown = 0;
    for (int is_up = 0; is_up < 2; is_up++) {
        for (size_t i = 0; i < json_array_size(degraded) && shown < MOST_LISTED; i++) {
            const json_t *cable = json_array_get(degraded, i);
            if ((text_at(cable, "speed") != NULL) == is_up) {
                add_cable(&table, cable);
                shown++;
            }
        }
    }
    text_table_finish(&table, screen);
    print_remainder(screen, json_array_size(degraded), shown);
}
