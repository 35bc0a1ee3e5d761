#include "tools/summary/subnets.h"

static void add_subnet_row(TextTable *table, const char *name, const json_t *subnet)
{
    const char *manager = text_at(subnet, "manager"), *routing = text_at(subnet, "routing");
    text_table_add(table, PLAIN, g_strdup(name));
    text_table_add(table, PLAIN, g_strdup(text_at(subnet, "prefix")));
    text_table_add(table, PLAIN, grouped(count_at(subnet, "hosts")));
    text_table_add(table, PLAIN, grouped(count_at(subnet, "switches")));
    text_table_add(table, manager ? PLAIN : DOUBTFUL, g_strdup(manager ? manager : "none"));
    text_table_add(table, PLAIN, g_strdup(routing ? routing : "-"));
    text_table_add(table, routing ? PLAIN : BAD,
                   routing ? time_at(subnet, "up_ns") : g_strdup("never"));
}

static void add_router_row(TextTable *table, const char *name, const json_t *router)
{
    static const char *const losses[] = {"hop_limit_expired", "no_route"};
    text_table_add(table, PLAIN, g_strdup(name));
    text_table_add(table, PLAIN, some_of(json_object_get(router, "subnets"), ", ", describe_name));
    text_table_add(table, PLAIN, grouped(count_at(router, "forwarded")));
    for (size_t i = 0; i < G_N_ELEMENTS(losses); i++)
        text_table_add(table, count_at(router, losses[i]) ? BAD : PLAIN,
                       grouped(count_at(router, losses[i])));
}

static bool is_down(const json_t *subnet)
{
    return !text_at(subnet, "routing");
}

static bool has_lost_packets(const json_t *router)
{
    return count_at(router, "hop_limit_expired") || count_at(router, "no_route");
}

typedef struct {
    const char *key, *alignment;
    const char *const *titles;
    void (*add_row)(TextTable *table, const char *name, const json_t *row);
    bool (*is_in_trouble)(const json_t *row); /* then it is shown, however long the list */
} Listing;

static const Listing listings[] = {
    {"subnets", "llrrllr",
     (const char *[]){"Subnet", "Prefix", "Hosts", "Switches", "Manager", "Routing", "Up in"},
     add_subnet_row, is_down},
    {"routers", "llrrr",
     (const char *[]){"Router", "Joins", "Forwarded", "Hop limit ran out", "No route"},
     add_router_row, has_lost_packets},
};

static void print_listing(Screen screen, const Listing *listing, json_t *rows)
{
    TextTable table = titled_table(screen, listing->alignment, listing->titles);
    size_t shown = 0;
    for (void *at = json_object_iter(rows); at; at = json_object_iter_next(rows, at)) {
        if (shown < MOST_LISTED || listing->is_in_trouble(json_object_iter_value(at))) {
            listing->add_row(&table, json_object_iter_key(at), json_object_iter_value(at));
            shown++;
        }
    }
    text_table_finish(&table, screen);
    print_remainder(screen, json_object_size(rows), shown);
}

void print_subnets(Screen screen, const json_t *results)
{
    for (const Listing *listing = listings; listing < listings + G_N_ELEMENTS(listings); listing++)
        if (json_object_size(json_object_get(results, listing->key)))
            print_listing(screen, listing, json_object_get(results, listing->key));
}
