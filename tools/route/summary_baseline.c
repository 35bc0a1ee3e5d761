#include "tools/route/summary_baseline.h"

#include "tools/route/words.h"
#include "tools/summary/parts.h"

static void print_moves(Screen screen, const json_t *moved)
{
    const json_t *examples = json_object_get(moved, "examples");
    size_t shown = MIN(json_array_size(examples), MOST_LISTED);
    if (!shown) {
        fputs("\nNo route has moved.\n", screen.stream);
        return;
    }
    g_autofree char *routes = counted(count_at(moved, "routes"), "route has", "routes have");
    g_autofree char *entries =
        counted(count_at(moved, "entries"), "changed entry", "changed entries");
    g_autofree char *switches = counted(count_at(moved, "switches"), "switch", "switches");
    if (count_at(moved, "routes"))
        fprintf(screen.stream, "\n%s moved, by %s in %s.\n", routes, entries, switches);
    else
        fprintf(screen.stream, "\nNo route between adapters has moved, despite %s in %s.\n",
                entries, switches);
    TextTable table = titled_table(
        screen, "lrlrrr",
        (const char *[]){"Switch", "LID", "Destination", "Old port", "New port", "Routes"});
    for (size_t i = 0; i < shown; i++) {
        const json_t *move = json_array_get(examples, i);
        text_table_add(&table, PLAIN, g_strdup(text_at(move, "switch")));
        text_table_add(&table, PLAIN, g_strdup_printf("%lld", count_at(move, "lid")));
        text_table_add(&table, PLAIN, g_strdup(text_at(move, "destination")));
        add_figure(&table, move, "from");
        add_figure(&table, move, "to");
        add_figure(&table, move, "routes");
    }
    text_table_finish(&table, screen);
    print_rest(screen, count_at(moved, "entries"), shown);
}

void print_baseline(Screen screen, const json_t *baseline)
{
    const json_t *rows = json_object_get(baseline, "measures");
    g_autofree char *title = g_strdup_printf("Against %s", text_at(baseline, "file"));
    g_autofree char *within =
        g_strdup_printf("Within %g%%", 100 * number_at(baseline, "tolerance"));
    TextTable table =
        titled_table(screen, "lrrl", (const char *[]){title, "Before", "Now", within});
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        text_table_add(&table, PLAIN, g_strdup(text_at(row, "name")));
        add_figure(&table, row, "before");
        add_figure(&table, row, "after");
        text_table_add(&table, flag_at(row, "ok") ? GOOD : BAD,
                       g_strdup(flag_at(row, "ok") ? "ok" : "WORSE"));
    }
    text_table_finish(&table, screen);
    print_moves(screen, json_object_get(baseline, "moved"));
}
