#include "tools/summary/sm.h"

static bool has(const json_t *object, const char *key)
{
    return !json_is_null(json_object_get(object, key));
}

static void add_bring_up(TextTable *facts, const json_t *sm)
{
    g_autofree char *time = time_at(sm, "subnet_up_ns");
    g_autofree char *mads = counted(count_at(sm, "subnet_up_mads"), "MAD", "MADs");
    g_autofree char *master = has(sm, "node")
                                  ? g_strconcat("manager on ", text_at(sm, "node"), NULL)
                                  : g_strdup("no master");
    add_fact(facts, "Subnet", PLAIN,
             g_strdup_printf("up in %s with %s routing, %s (%s); %s", time, text_at(sm, "routing"),
                             mads, text_at(sm, "transport"), master));
}

static void add_managers(TextTable *facts, json_t *managers)
{
    json_auto_t *list = json_array();
    for (void *at = json_object_iter(managers); at; at = json_object_iter_next(managers, at))
        json_array_append_new(list, json_sprintf("%s %s", json_object_iter_key(at),
                                                 text_at(json_object_iter_value(at), "state")));
    add_fact(facts, "Managers", PLAIN, some_of(list, ", ", describe_name));
}

static void add_sweeps(TextTable *facts, const json_t *sm)
{
    g_autofree char *heavy = grouped(count_at(sm, "sweeps"));
    g_autofree char *light = grouped(count_at(sm, "light_sweeps"));
    g_autofree char *traps = counted(count_at(sm, "traps"), "trap", "traps");
    g_autofree char *mads = counted(count_at(sm, "mads"), "MAD", "MADs");
    add_fact(facts, "Sweeps", PLAIN,
             g_strdup_printf("%s heavy, %s light; %s, %s in all", heavy, light, traps, mads));
}

void add_subnet(TextTable *facts, json_t *sm)
{
    if (!has(sm, "subnet_up_ns")) {
        add_fact(facts, "Subnet", BAD, g_strdup("never came up"));
        return;
    }
    add_bring_up(facts, sm);
    const json_t *refusals = json_object_get(sm, "refusals");
    for (size_t i = 0; i < json_array_size(refusals); i++)
        add_fact(facts, "Fell back", DOUBTFUL, describe_name(json_array_get(refusals, i)));
    if (json_object_size(json_object_get(sm, "managers")) > 1)
        add_managers(facts, json_object_get(sm, "managers"));
    if (count_at(sm, "mads") > count_at(sm, "subnet_up_mads"))
        add_sweeps(facts, sm);
    if (has(sm, "error"))
        add_fact(facts, "Last sweep", BAD, g_strdup(text_at(sm, "error")));
    const json_t *unreached = json_object_get(sm, "unreached");
    if (json_array_size(unreached))
        add_fact(facts, "Unreached", DOUBTFUL, some_of(unreached, ", ", describe_name));
}

static char *describe_change(const json_t *change)
{
    const json_t *ports = json_object_get(change, "ports");
    const char *cause = text_at(change, "cause"),
               *first = json_string_value(json_array_get(ports, 0));
    return json_array_size(ports) == 1
               ? g_strdup_printf("%s, %s", cause, first)
               : g_strdup_printf("%s, %s and %zu more", cause, first, json_array_size(ports) - 1);
}

static char *describe_notice(const json_t *change)
{
    if (!has(change, "noticed_by"))
        return g_strdup("never");
    g_autofree char *time = time_at(change, "noticed_ns");
    return g_strdup_printf("%s (%s, %s)", time, text_at(change, "manager"),
                           text_at(change, "noticed_by"));
}

static void add_change(TextTable *table, const json_t *change)
{
    bool is_routed = has(change, "outage_ns");
    text_table_add(table, PLAIN, time_at(change, "at_ns"));
    text_table_add(table, PLAIN, describe_change(change));
    text_table_add(table, PLAIN, describe_notice(change));
    text_table_add(table, is_routed ? PLAIN : BAD,
                   is_routed ? time_at(change, "outage_ns") : g_strdup("not routed"));
    text_table_add(table, PLAIN, grouped(count_at(change, "blocks")));
    text_table_add(table, PLAIN, grouped(count_at(change, "mads")));
    text_table_add(table, count_at(change, "dropped") ? DOUBTFUL : PLAIN,
                   grouped(count_at(change, "dropped")));
}

/* `engine` is the one in use, before the change and after it. */
static void print_routing_note(Screen screen, const json_t *change, const char **engine)
{
    g_autofree char *time = time_at(change, "at_ns");
    g_autofree char *why = some_of(json_object_get(change, "refusals"), "; ", describe_name);
    if (has(change, "error")) {
        screen_print_line(screen, BAD, "  at %s the old tables stayed: %s", time,
                          text_at(change, "error"));
    } else if (has(change, "routing") && g_strcmp0(*engine, text_at(change, "routing")) != 0) {
        *engine = text_at(change, "routing");
        screen_print_line(screen, DOUBTFUL, "  at %s routing changed to %s%s%s", time, *engine,
                          *why ? ": " : "", why);
    }
}

void print_timeline(Screen screen, const json_t *sm)
{
    static const char *const titles[] = {"At",     "Change", "Noticed", "Outage",
                                         "Blocks", "MADs",   "Dropped"};
    const json_t *timeline = json_object_get(sm, "timeline");
    size_t shown = MIN(json_array_size(timeline), MOST_LISTED);
    if (!shown)
        return;
    TextTable table = titled_table(screen, "rllrrrr", titles);
    for (size_t i = 0; i < shown; i++)
        add_change(&table, json_array_get(timeline, i));
    text_table_finish(&table, screen);
    print_remainder(screen, json_array_size(timeline), shown);
    const char *engine = text_at(sm, "routing");
    for (size_t i = 0; i < shown; i++)
        print_routing_note(screen, json_array_get(timeline, i), &engine);
}
