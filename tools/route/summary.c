#include "tools/route/summary.h"

#include <math.h>

#include "tools/route/summary_baseline.h"
#include "tools/route/summary_failures.h"
#include "tools/route/words.h"
#include "tools/summary/parts.h"

static void append_count(GString *text, const json_t *object, const char *key, const char *what)
{
    g_autofree char *count = figure_at(object, key);
    if (count_at(object, key))
        g_string_append_printf(text, "%s%s %s", text->len ? ", " : "", count, what);
}

static void add_reach(TextTable *facts, const json_t *results)
{
    g_autofree char *pairs = counted(count_at(results, "pairs"), "pair", "pairs");
    g_autoptr(GString) lost = g_string_new(NULL);
    append_count(lost, results, "unreachable", "unreachable");
    append_count(lost, results, "misdelivered", "misdelivered");
    g_autoptr(GString) why = g_string_new(NULL);
    append_count(why, results, "looping", "in forwarding loops");
    append_count(why, results, "cut_off", "with no cables between them");
    if (lost->len)
        add_fact(facts, "Reach", BAD,
                 g_strconcat("of ", pairs, ": ", lost->str, why->len ? " (" : NULL, why->str, ")",
                             NULL));
    else
        add_fact(facts, "Reach", GOOD, g_strconcat("all ", pairs, NULL));
    if (count_at(results, "lost_to_switches"))
        add_fact(facts, "", DOUBTFUL,
                 counted(count_at(results, "lost_to_switches"), "route to a switch's own LID fails",
                         "routes to switches' own LIDs fail"));
}

static char *describe_load(const json_t *results)
{
    g_autofree char *base = counted(count_at(results, "max_link_load"), "route", "routes");
    g_autofree char *all = figure_at(results, "max_link_load_all_lids");
    if (!count_at(results, "lmc"))
        return g_strconcat(base, " on the busiest cable, one way", NULL);
    return g_strdup_printf(
        "%s to base LIDs on the busiest cable, one way; %s with all %d LIDs of a port", base, all,
        1 << count_at(results, "lmc"));
}

static char *describe_shift(const json_t *results)
{
    const json_t *shift = json_object_get(results, "worst_shift");
    bool loses = count_at(results, "unreachable") || count_at(results, "misdelivered");
    g_autofree char *tried = figure_at(shift, "tried");
    g_autofree char *shifts = counted(count_at(shift, "shifts"), "shift", "shifts");
    g_autofree char *among = count_at(shift, "tried") < count_at(shift, "shifts")
                                 ? g_strdup_printf("a sample of %s of %s", tried, shifts)
                                 : g_strconcat("all ", shifts, NULL);
    if (count_at(shift, "flows") <= 1)
        return g_strdup_printf("no two %sflows share a cable, in %s", loses ? "delivered " : "",
                               among);
    return g_strdup_printf("%lld flows share %s in the shift by %lld, the worst in %s",
                           count_at(shift, "flows"), text_at(shift, "port"), count_at(shift, "by"),
                           among);
}

static void add_verdict_facts(TextTable *facts, const json_t *results)
{
    const json_t *hops = json_object_get(results, "hops");
    add_fact(facts, "Engine",
             json_array_size(json_object_get(results, "refusals")) ? DOUBTFUL : PLAIN,
             describe_engine(results));
    add_reach(facts, results);
    add_fact(facts, "Credit loop",
             json_is_null(json_object_get(results, "credit_loop")) ? GOOD : BAD,
             describe_credit_loop(results));
    add_fact(facts, "Hops", PLAIN,
             g_strdup_printf("%.2f on average, %lld at most", number_at(hops, "mean"),
                             count_at(hops, "max")));
    add_fact(facts, "Load", PLAIN, describe_load(results));
    if (!count_at(results, "pairings"))
        return;
    g_autofree char *pairings =
        counted(count_at(results, "pairings"), "random pairing", "random pairings");
    add_fact(facts, "Worst shift", PLAIN, describe_shift(results));
    add_fact(facts, "Bisection", PLAIN,
             g_strdup_printf("%.1f%% of line rate, over %s", 100 * number_at(results, "bisection"),
                             pairings));
}

static void print_tiers(Screen screen, const json_t *tiers)
{
    if (!json_array_size(tiers))
        return;
    TextTable table =
        titled_table(screen, "lrrrrl",
                     (const char *[]){"Routes from", "Ports", "Least", "Mean", "Most", "Busiest"});
    for (size_t i = 0; i < json_array_size(tiers); i++) {
        const json_t *tier = json_array_get(tiers, i);
        text_table_add(
            &table, PLAIN,
            g_strdup_printf("tier %lld %s", count_at(tier, "tier"), text_at(tier, "direction")));
        add_figure(&table, tier, "ports");
        add_figure(&table, tier, "min");
        text_table_add(&table, PLAIN, grouped(llround(number_at(tier, "mean"))));
        add_figure(&table, tier, "max");
        text_table_add(&table, PLAIN, g_strdup(text_at(tier, "busiest")));
    }
    text_table_finish(&table, screen);
}

static void add_comparison_row(TextTable *table, const json_t *results)
{
    const json_t *hops = json_object_get(results, "hops");
    const json_t *loop = json_object_get(results, "credit_loop");
    text_table_add(table, PLAIN, g_strdup(text_at(results, "source")));
    add_trouble(table, results, "unreachable");
    add_trouble(table, results, "misdelivered");
    text_table_add(table, json_is_array(loop) ? BAD : PLAIN,
                   g_strdup(!loop                 ? "-"
                            : json_is_array(loop) ? "yes"
                                                  : "no"));
    add_figure(table, results, "vls");
    text_table_add(
        table, PLAIN,
        hops ? g_strdup_printf("%.2f/%lld", number_at(hops, "mean"), count_at(hops, "max"))
             : g_strdup("-"));
    add_figure(table, results, "max_link_load");
    add_figure(table, json_object_get(results, "worst_shift"), "flows");
    text_table_add(table, PLAIN,
                   hops ? g_strdup_printf("%.1f%%", 100 * number_at(results, "bisection"))
                        : g_strdup("-"));
    bool ok = flag_at(results, "ok");
    text_table_add(table, ok ? GOOD : BAD, g_strdup(ok ? "ok" : hops ? "FAILED" : "REFUSED"));
}

static void print_comparison(Screen screen, const json_t *all)
{
    TextTable table =
        titled_table(screen, "lrrrrrrrrl",
                     (const char *[]){"Engine", "Unreachable", "Misdelivered", "Credit loop", "VLs",
                                      "Hops", "Load", "Shift", "Bisection", "Result"});
    for (size_t i = 0; i < json_array_size(all); i++)
        add_comparison_row(&table, json_array_get(all, i));
    text_table_finish(&table, screen);
}

static void print_table_faults(Screen screen, const json_t *results)
{
    const json_t *faults = json_object_get(results, "faults");
    size_t shown = MIN(json_array_size(faults), MOST_LISTED);
    if (!shown)
        return;
    TextTable table = titled_table(screen, "rl", (const char *[]){"Routes", "Fault"});
    for (size_t i = 0; i < shown; i++) {
        add_figure(&table, json_array_get(faults, i), "routes");
        text_table_add(&table, BAD, describe_fault(json_array_get(faults, i)));
    }
    text_table_finish(&table, screen);
    print_rest(screen, count_at(results, "fault_count"), shown);
}

static void print_details(Screen screen, const json_t *results, bool headed)
{
    const json_t *baseline = json_object_get(results, "baseline");
    const json_t *failures = json_object_get(results, "failures");
    if (headed && (baseline || failures || count_at(results, "fault_count") ||
                   json_array_size(json_object_get(results, "refusals")))) {
        g_autofree char *engine = describe_engine(results);
        fputc('\n', screen.stream);
        screen_print_line(screen, HEADING, "== %s", engine);
    }
    print_table_faults(screen, results);
    if (baseline)
        print_baseline(screen, baseline);
    if (failures)
        print_failures(screen, failures);
}

void print_route_summary(Screen screen, const json_t *all)
{
    const json_t *first = json_array_get(all, 0);
    bool several = json_array_size(all) > 1;
    TextTable facts = text_table("ll");
    add_fact(&facts, "Fabric", PLAIN, describe_fabric(json_object_get(first, "fabric")));
    if (!several && text_at(first, "refused"))
        add_fact(&facts, "Engine", BAD, g_strconcat(text_at(first, "source"), ": refused", NULL));
    else if (!several)
        add_verdict_facts(&facts, first);
    text_table_finish(&facts, screen);
    if (several)
        print_comparison(screen, all);
    else
        print_tiers(screen, json_object_get(first, "tiers"));
    for (size_t i = 0; i < json_array_size(all); i++)
        print_details(screen, json_array_get(all, i), several);
}
