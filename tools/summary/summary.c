#include "tools/summary/summary.h"

#include "sim/units.h"
#include "tools/run/verdict.h"
#include "tools/summary/cables.h"
#include "tools/summary/explain.h"
#include "tools/summary/groups.h"
#include "tools/summary/profiles.h"
#include "tools/summary/sm.h"
#include "tools/summary/subnets.h"
#include "tools/summary/switching.h"
#include "tools/summary/transport.h"
#include "tools/summary/workloads.h"

enum { MOST_FLOWS = 40 };

static char *describe_lane(const json_t *lane)
{
    return g_strdup_printf("%s VL%d", text_at(lane, "port"), (int)count_at(lane, "vl"));
}

static void add_traffic(TextTable *facts, const json_t *totals)
{
    g_autofree char *bytes = format_size(count_at(totals, "bytes"));
    g_autofree char *packets = counted(count_at(totals, "packets"), "packet", "packets");
    g_autofree char *dropped = grouped(count_at(totals, "dropped"));
    g_autofree char *resent = grouped(count_at(totals, "retransmits"));
    bool clean = !count_at(totals, "dropped") && !count_at(totals, "retransmits");
    add_fact(facts, "Traffic", clean ? PLAIN : DOUBTFUL,
             g_strdup_printf("%s delivered; %s sent, %s dropped, %s retransmitted", bytes, packets,
                             dropped, resent));
}

static char *describe_rest_of_run(const json_t *end)
{
    if (number_at(end, "until_ns") <= number_at(end, "at_ns"))
        return g_strdup("");
    g_autofree char *until = time_at(end, "until_ns");
    return g_strdup_printf("; the run went on to 'until' at %s", until);
}

static void add_end(TextTable *facts, const json_t *end, const json_t *deadlock)
{
    /* Other flows can go on long after a deadlock has set in. */
    g_autofree char *time = time_at(json_is_null(deadlock) ? end : deadlock, "at_ns");
    g_autofree char *rest = describe_rest_of_run(end);
    const char *reason = text_at(end, "reason"), *cause = text_at(end, "cause");
    if (cause)
        add_fact(facts, "End", BAD,
                 g_strdup_printf("%s at %s: %s",
                                 g_str_equal(reason, "interrupted") ? "deadlock" : reason, time,
                                 cause));
    else if (g_str_equal(reason, "interrupted"))
        add_fact(facts, "End", DOUBTFUL, g_strdup_printf("interrupted at %s", time));
    else if (g_str_equal(reason, "until"))
        add_fact(facts, "End", PLAIN, g_strdup_printf("stopped by 'until' at %s", time));
    else
        add_fact(facts, "End", PLAIN, g_strdup_printf("the traffic ended at %s%s", time, rest));
    if (!json_is_null(deadlock))
        add_fact(facts, "Cycle", BAD,
                 some_of(json_object_get(deadlock, "cycle"), " -> ", describe_lane));
}

static void print_facts(Screen screen, const json_t *results)
{
    TextTable facts = text_table("ll");
    if (flag_at(results, "partial"))
        add_fact(&facts, "PARTIAL", BAD, describe_interruption(results));
    add_fact(&facts, "Fabric", PLAIN, describe_fabric(json_object_get(results, "fabric")));
    add_profiles(&facts, json_object_get(results, "profiles"));
    add_subnet(&facts, json_object_get(results, "sm"));
    if (json_object_size(json_object_get(results, "flows"))) {
        add_traffic(&facts, json_object_get(results, "totals"));
        add_switching(&facts, results);
        add_end(&facts, json_object_get(results, "end"), json_object_get(results, "deadlock"));
    }
    text_table_finish(&facts, screen);
}

static void add_flow(TextTable *table, const char *name, const json_t *flow)
{
    const char *status = text_at(flow, "status");
    const json_t *latency = json_object_get(flow, "latency_ns");
    bool delivered = count_at(flow, "messages") > 0;
    Style style = g_str_equal(status, "done")     ? GOOD
                  : g_str_equal(status, "failed") ? BAD
                                                  : DOUBTFUL;
    text_table_add(table, PLAIN, g_strdup(name));
    text_table_add(table, style, g_strdup(status));
    text_table_add(table, PLAIN, grouped(count_at(flow, "messages")));
    text_table_add(table, PLAIN, format_size(count_at(flow, "bytes")));
    text_table_add(table, PLAIN, rate_at(flow, "gbps"));
    text_table_add(table, PLAIN, delivered ? time_at(flow, "finish_ns") : g_strdup("-"));
    text_table_add(table, PLAIN, delivered ? time_at(latency, "p50") : g_strdup("-"));
    text_table_add(table, PLAIN, delivered ? time_at(latency, "p99") : g_strdup("-"));
}

static void print_flow_notes(Screen screen, const char *name, const json_t *flow)
{
    const json_t *spread = json_object_get(flow, "flow_gbps");
    if (spread && count_at(flow, "flows") > 1 && count_at(flow, "bytes") > 0) {
        g_autofree char *flows = grouped(count_at(flow, "flows"));
        g_autofree char *min = rate_at(spread, "min");
        g_autofree char *mean = rate_at(spread, "mean");
        g_autofree char *max = rate_at(spread, "max");
        screen_print_line(screen, PLAIN, "  %s sums %s flows: slowest %s, mean %s, fastest %s",
                          name, flows, min, mean, max);
    }
    if (json_object_get(flow, "members"))
        print_copies(screen, name, flow);
    if (text_at(flow, "error")) {
        g_autofree char *failure = failure_text(flow);
        screen_print_line(screen, BAD, "  %s %s", name, failure);
    }
    print_transport_notes(screen, name, flow);
}

static void print_flows(Screen screen, json_t *flows)
{
    static const char *const titles[] = {"Flow", "Status", "Messages",    "Delivered",
                                         "Rate", "Finish", "Latency p50", "p99"};
    TextTable table = titled_table(screen, "llrrrrrr", titles);
    const char *names[MOST_FLOWS];
    size_t shown = 0;
    for (void *at = json_object_iter(flows); at && shown < MOST_FLOWS;
         at = json_object_iter_next(flows, at)) {
        names[shown] = json_object_iter_key(at);
        add_flow(&table, names[shown++], json_object_iter_value(at));
    }
    text_table_finish(&table, screen);
    print_remainder(screen, json_object_size(flows), shown);
    for (size_t i = 0; i < shown; i++)
        print_flow_notes(screen, names[i], json_object_get(flows, names[i]));
}

static void print_error_counters(Screen screen, const json_t *errors)
{
    TextTable table =
        titled_table(screen, "llr", (const char *[]){"Port", "Error counter", "Count"});
    for (size_t i = 0; i < MIN(json_array_size(errors), MOST_LISTED); i++) {
        const json_t *row = json_array_get(errors, i);
        text_table_add(&table, PLAIN, g_strdup(text_at(row, "port")));
        text_table_add(&table, DOUBTFUL, g_strdup(text_at(row, "counter")));
        text_table_add(&table, PLAIN, grouped(count_at(row, "count")));
    }
    text_table_finish(&table, screen);
    print_remainder(screen, json_array_size(errors), MOST_LISTED);
}

static void print_expectations(Screen screen, const json_t *rows, bool is_partial)
{
    TextTable table = titled_table(screen, "lll", (const char *[]){"Held", "Expectation", "Seen"});
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        bool held = flag_at(row, "ok");
        if (is_partial)
            text_table_add(&table, DOUBTFUL, g_strdup(NOT_JUDGED));
        else
            text_table_add(&table, held ? GOOD : BAD, g_strdup(held ? "yes" : "NO"));
        text_table_add(&table, PLAIN, g_strdup(text_at(row, "check")));
        text_table_add(&table, PLAIN, expectation_values(row));
    }
    text_table_finish(&table, screen);
}

void print_summary(Screen screen, json_t *results)
{
    print_facts(screen, results);
    print_subnets(screen, results);
    print_timeline(screen, json_object_get(results, "sm"));
    if (json_object_size(json_object_get(results, "groups")))
        print_groups(screen, json_object_get(results, "groups"));
    if (json_object_size(json_object_get(results, "flows")))
        print_flows(screen, json_object_get(results, "flows"));
    print_workloads(screen, json_object_get(results, "flows"));
    print_latency_splits(screen, json_object_get(results, "flows"));
    print_congestion(screen, json_object_get(results, "congestion"));
    print_degraded(screen, json_object_get(results, "degraded"));
    if (json_array_size(json_object_get(results, "errors")))
        print_error_counters(screen, json_object_get(results, "errors"));
    if (json_array_size(json_object_get(results, "expect")))
        print_expectations(screen, json_object_get(results, "expect"), flag_at(results, "partial"));
}

void print_faults(Screen screen, const GPtrArray *faults)
{
    for (unsigned i = 0; i < MIN(faults->len, MOST_LISTED); i++)
        screen_print_line(screen, BAD, "%s", (const char *)faults->pdata[i]);
    print_remainder(screen, faults->len, MOST_LISTED);
}
