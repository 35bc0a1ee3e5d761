#include "tools/summary/explain.h"

#include "sim/units.h"
#include "tools/explain/latency_split.h"
#include "tools/results/explain.h"

enum { MOST_SPLITS = 20, MOST_PARTIES = 3 };

/* A root is left to the JSON if it lasted this much less long than the worst. */
enum { FLEETING = 20 };

static void add_split(TextTable *table, const char *flow, const char *which, const json_t *split)
{
    json_int_t total = count_at(split, "total_ps");
    text_table_add(table, PLAIN, g_strdup(flow));
    text_table_add(table, PLAIN, g_strdup(which));
    text_table_add(table, PLAIN, format_time(total));
    for (LatencyPart part = 0; part < PART_COUNT; part++) {
        g_autofree char *key = g_strconcat(latency_part_names[part], "_ps", NULL);
        json_int_t time = count_at(split, key);
        text_table_add(table, part >= PART_ARBITRATION && time > total / 2 ? DOUBTFUL : PLAIN,
                       time ? format_time(time) : g_strdup("-"));
    }
    text_table_add(table, PLAIN, g_strdup(text_at(split, "port") ? text_at(split, "port") : "-"));
}

void print_latency_splits(Screen screen, json_t *flows)
{
    static const char *const titles[] = {"Flow",          "Message",     "Latency",   "Host",
                                         "Serialisation", "Flight",      "Switching", "Arbitration",
                                         "Credits",       "Most waiting"};
    TextTable table;
    size_t count = 0;
    for (void *at = json_object_iter(flows); at; at = json_object_iter_next(flows, at)) {
        const json_t *splits = json_object_get(json_object_iter_value(at), "latency_split");
        json_int_t messages = count_at(splits, "messages");
        if (messages == 0 || ++count > MOST_SPLITS)
            continue;
        if (count == 1)
            table = titled_table(screen, "llrrrrrrrl", titles);
        add_split(&table, json_object_iter_key(at), messages > 1 ? "mean" : "only",
                  json_object_get(splits, "mean"));
        if (messages > 1)
            add_split(&table, "", "slowest", json_object_get(splits, "slowest"));
    }
    if (count)
        text_table_finish(&table, screen);
    print_remainder(screen, count, MOST_SPLITS);
}

static char *describe_cause(const json_t *cause)
{
    if (number_at(cause, "gbps") == 0)
        return g_strdup("crosses it, but delivered no payload");
    double percent = 100 * number_at(cause, "share");
    return g_strdup_printf("sent %s%.0f%% of its load", percent < 1 ? "under " : "",
                           MAX(percent, 1));
}

static char *describe_victim(const json_t *victim)
{
    g_autofree char *rate = rate_at(victim, "gbps");
    return g_strdup_printf("does not cross it, but waited behind its packets at %s, and got %s",
                           text_at(victim, "port"), rate);
}

static void print_parties(Screen screen, const char *role, const json_t *parties, json_int_t count,
                          char *(*describe)(const json_t *))
{
    json_int_t shown = count == MOST_PARTIES + 1 ? count : MIN(count, MOST_PARTIES);
    for (json_int_t i = 0; i < shown; i++) {
        const json_t *party = json_array_get(parties, i);
        g_autofree char *what = describe(party);
        screen_print_line(screen, PLAIN, "  %-8s %s (%s to %s) %s", i ? "" : role,
                          text_at(party, "flow"), text_at(party, "from"), text_at(party, "to"),
                          what);
    }
    if (count > shown) {
        g_autofree char *more = grouped(count - shown);
        fprintf(screen.stream, "  %-8s and %s more\n", "", more);
    }
}

static void print_root(Screen screen, const json_t *root)
{
    json_int_t causes = count_at(root, "cause_count"), victims = count_at(root, "victim_count");
    g_autofree char *duration = time_at(root, "duration_ns");
    g_autofree char *flows = counted(causes, "flow", "flows");
    fputc('\n', screen.stream);
    screen_print(screen, DOUBTFUL, "Congestion at %s, towards %s", text_at(root, "port"),
                 text_at(root, "peer"));
    if (flag_at(root, "slow_host"))
        screen_print_line(screen, PLAIN, ": %s waited for that host's bus or storage for %s", flows,
                          duration);
    else
        screen_print_line(screen, PLAIN, ": %s kept it full for %s%s", flows, duration,
                          flag_at(root, "slow_link") ? "; it is slower than a link that feeds it"
                                                     : "");
    print_parties(screen, causes > 1 ? "Causes" : "Cause", json_object_get(root, "causes"), causes,
                  describe_cause);
    print_parties(screen, victims > 1 ? "Victims" : "Victim", json_object_get(root, "victims"),
                  victims, describe_victim);
}

void print_congestion(Screen screen, const json_t *roots)
{
    double least_ns = number_at(json_array_get(roots, 0), "duration_ns") / FLEETING;
    size_t count = json_array_size(roots), shown = 0;
    for (size_t i = 0; i < MIN(count, ROOTS_IN_SUMMARY); i++) {
        if (number_at(json_array_get(roots, i), "duration_ns") >= least_ns) {
            print_root(screen, json_array_get(roots, i));
            shown++;
        }
    }
    if (count > shown) {
        g_autofree char *more = counted((json_int_t)(count - shown), "port", "ports");
        fprintf(screen.stream, "\nLess congestion at %s more, which --json lists\n", more);
    }
}
