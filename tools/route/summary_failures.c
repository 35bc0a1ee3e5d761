#include "tools/route/summary_failures.h"

#include "tools/route/failures.h"
#include "tools/route/words.h"
#include "tools/summary/parts.h"

static void print_failure_heading(Screen screen, const json_t *failures)
{
    g_autofree char *tried = counted(count_at(failures, "tried"), "case", "cases");
    g_autofree char *parts = figure_at(failures, "parts");
    bool sampled = flag_at(failures, "sampled");
    fprintf(screen.stream, "\nWith %lld of the %s cables and switches gone, %s: %s %s%s.\n",
            count_at(failures, "size"), parts,
            flag_at(failures, "rerouted") ? "and rerouted" : "and the tables as they are",
            sampled ? "a sample of" : "all", tried, sampled ? " (see --samples)" : "");
}

static void add_failure_row(TextTable *table, const json_t *row, size_t alike)
{
    g_autofree char *failure = describe_failure(row);
    const char *refusal = text_at(row, "refused");
    text_table_add(table, PLAIN, grouped((json_int_t)alike));
    add_trouble(table, row, "lost");
    add_trouble(table, row, "credit_loop");
    add_figure(table, row, "cut_off");
    add_figure(table, row, "max_link_load");
    add_figure(table, row, "max_hops");
    text_table_add(table, refusal ? BAD : PLAIN, g_strjoin(": ", failure, refusal, NULL));
}

/* Cases that do the same damage share a row. */
void print_failures(Screen screen, const json_t *failures)
{
    const json_t *cases = json_object_get(failures, "cases");
    print_failure_heading(screen, failures);
    TextTable table = titled_table(screen, "rrrrrrl",
                                   (const char *[]){"Cases", "Pairs lost", "Credit loop",
                                                    "Pairs cut off", "Load", "Hops", "Such as"});
    size_t next = 0;
    for (unsigned rows = 0; rows < MOST_LISTED && next < json_array_size(cases); rows++) {
        size_t first = next;
        while (next < json_array_size(cases) &&
               same_damage(json_array_get(cases, first), json_array_get(cases, next)))
            next++;
        add_failure_row(&table, json_array_get(cases, first), next - first);
    }
    text_table_finish(&table, screen);
    print_remainder(screen, json_array_size(cases), next);
}
