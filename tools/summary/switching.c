#include "tools/summary/switching.h"

static void add_adaptive_routing(TextTable *facts, const json_t *adaptive)
{
    const char *refusal = text_at(adaptive, "refusal"), *mode = text_at(adaptive, "mode");
    g_autofree char *groups = counted(count_at(adaptive, "groups"), "port group", "port groups");
    g_autofree char *turns = counted(count_at(adaptive, "rerouted"), "time", "times");
    if (refusal)
        add_fact(facts, "Adaptive", DOUBTFUL, g_strconcat("no port groups: ", refusal, NULL));
    else if (g_str_equal(mode, "static"))
        add_fact(facts, "Adaptive", PLAIN, g_strdup_printf("%s, for repair only", groups));
    else
        add_fact(facts, "Adaptive", PLAIN,
                 g_strdup_printf("by %s over %s; a packet left its table's port %s", mode, groups,
                                 turns));
    if (!count_at(adaptive, "repaired") && !count_at(adaptive, "notices"))
        return;
    g_autofree char *repairs = counted(count_at(adaptive, "repaired"), "time", "times");
    g_autofree char *notices = counted(count_at(adaptive, "notices"), "notice", "notices");
    add_fact(facts, "Repair", PLAIN,
             g_strdup_printf("a packet was steered round a fault %s; %s between switches", repairs,
                             notices));
}

static char *describe_marking_port(const json_t *row)
{
    return g_strdup(text_at(row, "port"));
}

static void add_congestion_control(TextTable *facts, const json_t *control)
{
    if (!count_at(control, "marked")) {
        add_fact(facts, "FECN", PLAIN, g_strdup("no packet was marked"));
        return;
    }
    g_autofree char *marked = counted(count_at(control, "marked"), "packet", "packets");
    g_autofree char *where =
        some_of(json_object_get(control, "marking_ports"), ", ", describe_marking_port);
    g_autofree char *many = counted(count_at(control, "marking_port_count"), "port", "ports");
    add_fact(facts, "FECN", PLAIN,
             g_strdup_printf("%s marked at %s", marked,
                             count_at(control, "marking_port_count") > MOST_LISTED ? many : where));
    g_autofree char *becns = grouped(count_at(control, "becns"));
    g_autofree char *cnps = counted(count_at(control, "cnps"), "CNP", "CNPs");
    g_autofree char *slowed = counted(count_at(control, "throttled_packets"), "packet", "packets");
    add_fact(facts, "BECN", PLAIN,
             g_strdup_printf("%s received, %s sent; %s throttled, with a CCTI of up to %d", becns,
                             cnps, slowed, (int)count_at(control, "max_ccti")));
}

void add_switching(TextTable *facts, const json_t *results)
{
    const json_t *adaptive = json_object_get(results, "adaptive_routing");
    const json_t *control = json_object_get(results, "congestion_control");
    if (adaptive)
        add_adaptive_routing(facts, adaptive);
    if (control)
        add_congestion_control(facts, control);
}
