/* `destinations` has a port's GUID for each of its LIDs. A switch's table gives an output port for
 * each destination in turn: "3" is port 3, "-" is no entry, and "3x12" is port 3 twelve times. It
 * is cut into rows, so that a change shows in a short line of a diff. */
#include "tools/route/baseline.h"

#include <inttypes.h>

#include "models/topology/lids.h"
#include "models/topology/source.h"
#include "sim/error.h"
#include "sim/text_file.h"
#include "tools/output/json.h"
#include "tools/route/checks.h"

#define FORMAT "ibfab-route-baseline"
#define GUID_FORMAT "0x%016" PRIx64
enum { VERSION = 1, ROW_ENTRIES = 64, SHORTEST_RUN = 3 };

static int compare_ports(const void *a, const void *b, void *topology)
{
    uint64_t left = topology_port(topology, *(const PortRef *)a)->guid;
    uint64_t right = topology_port(topology, *(const PortRef *)b)->guid;
    return (left > right) - (left < right);
}

/* Of PortRef, by rising GUID. */
static GArray *ports_with_lids(const Topology *topology)
{
    GArray *ports = g_array_new(false, false, sizeof(PortRef));
    for (uint32_t node = 0; node < topology->node_count; node++)
        for (unsigned number = 0; number <= topology->nodes[node].port_count; number++)
            if (topology->nodes[node].ports[number].lid)
                g_array_append_vals(ports, &(PortRef){node, number}, 1);
    g_array_sort_with_data(ports, compare_ports, (void *)topology);
    return ports;
}

static json_t *row_json(const uint8_t *table, const uint16_t *lids, unsigned count)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < count;) {
        uint8_t port = table[lids[i]];
        unsigned run = 1;
        while (i + run < count && table[lids[i + run]] == port)
            run++;
        if (port == NO_ROUTE)
            g_string_append(text, " -");
        else
            g_string_append_printf(text, " %u", port);
        if (run >= SHORTEST_RUN)
            g_string_append_printf(text, "x%u", run);
        i += run >= SHORTEST_RUN ? run : 1;
    }
    return json_string(text->str + 1);
}

static json_t *tables_json(const Routes *routes, const Topology *topology, const GArray *ports,
                           const GArray *lids)
{
    json_t *tables = json_object();
    for (unsigned i = 0; i < ports->len; i++) {
        uint32_t node = g_array_index(ports, PortRef, i).node;
        if (!routes->tables[node])
            continue;
        json_t *rows = json_array();
        for (unsigned first = 0; first < lids->len; first += ROW_ENTRIES)
            json_array_append_new(rows, row_json(routes->tables[node],
                                                 &g_array_index(lids, uint16_t, first),
                                                 MIN(ROW_ENTRIES, lids->len - first)));
        g_autofree char *guid = g_strdup_printf(GUID_FORMAT, topology->nodes[node].guid);
        json_object_set_new(tables, guid, rows);
    }
    return tables;
}

/* Long lists and whatever is particular to one run, such as a command, stay out. */
static json_t *verdict_json(json_t *results)
{
    static const char *const kept[] = {
        "engine", "pairs",         "unreachable", "misdelivered", "lost_to_switches",
        "hops",   "max_link_load", "lmc",         "worst_shift",  "bisection",
        "seed",   "vls",           "credit_loop", "failures"};
    json_t *verdict = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
        if (json_object_get(results, kept[i]))
            json_object_set_new(verdict, kept[i], json_copy(json_object_get(results, kept[i])));
    json_object_del(json_object_get(verdict, "failures"), "cases");
    return verdict;
}

json_t *baseline_json(json_t *results, const Routes *routes, const Topology *topology)
{
    g_autoptr(GArray) ports = ports_with_lids(topology);
    g_autoptr(GArray) lids = g_array_new(false, false, sizeof(uint16_t));
    json_t *destinations = json_array();
    for (unsigned i = 0; i < ports->len; i++) {
        const TopoPort *port = topology_port(topology, g_array_index(ports, PortRef, i));
        for (unsigned path = 0; path < port_lid_count(port); path++) {
            g_array_append_vals(lids, &(uint16_t){port->lid + path}, 1);
            json_array_append_new(destinations, json_sprintf(GUID_FORMAT, port->guid));
        }
    }
    return json_pack("{ss si so so so}", "format", FORMAT, "version", VERSION, "verdict",
                     verdict_json(results), "destinations", destinations, "tables",
                     tables_json(routes, topology, ports, lids));
}

static bool read_guid(const char *text, uint64_t *guid, GError **error)
{
    const char *at = text;
    return (at && scan_hex(&at, guid) && !*at) ||
           fail(error, "'%s' is no GUID", text ? text : "a destination");
}

/* Fills in the present LID of each destination, and leaves 0 for one that is gone. */
static bool read_destinations(const json_t *destinations, const Topology *topology, uint16_t *lids,
                              GError **error)
{
    g_autoptr(GArray) ports = ports_with_lids(topology);
    g_autoptr(GHashTable) by_guid = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (unsigned i = 0; i < ports->len; i++) {
        TopoPort *port = topology_port(topology, g_array_index(ports, PortRef, i));
        g_hash_table_insert(by_guid, &port->guid, port);
    }
    uint64_t guid = 0, previous = 0;
    for (size_t i = 0, path = 0; i < json_array_size(destinations); i++, previous = guid) {
        if (!read_guid(json_string_value(json_array_get(destinations, i)), &guid, error))
            return false;
        path = guid == previous ? path + 1 : 0;
        const TopoPort *port = g_hash_table_lookup(by_guid, &guid);
        if (port && path < port_lid_count(port))
            lids[i] = port->lid + path;
    }
    return true;
}

static bool read_table(const json_t *rows, const uint16_t *lids, size_t count, uint8_t *table)
{
    size_t filled = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const char *at = json_string_value(json_array_get(rows, i));
        while (at && !scan_end(&at)) {
            uint64_t port = NO_ROUTE, run = 1;
            if ((!scan_text(&at, "-") && !scan_decimal(&at, &port)) || port > NO_ROUTE ||
                (scan_text(&at, "x") && !scan_decimal(&at, &run)) || run > count - filled)
                return false;
            while (run--)
                table[lids[filled++]] = port;
        }
    }
    table[0] = NO_ROUTE;
    return filled == count;
}

static bool read_tables(Baseline *baseline, const Topology *topology, GError **error)
{
    const json_t *destinations = json_object_get(baseline->document, "destinations");
    const json_t *tables = json_object_get(baseline->document, "tables");
    if (!json_array_size(destinations) || !json_is_object(tables))
        return fail(error, "the baseline lacks its tables or their destinations");
    g_autofree uint16_t *lids = g_new0(uint16_t, json_array_size(destinations));
    if (!read_destinations(destinations, topology, lids, error))
        return false;
    baseline->routes = routes_new(topology, topology_top_lid(topology));
    unsigned matched = 0;
    for (uint32_t node = 0; node < topology->node_count; node++) {
        g_autofree char *guid = g_strdup_printf(GUID_FORMAT, topology->nodes[node].guid);
        const json_t *rows = json_object_get(tables, guid);
        uint8_t *table = baseline->routes->tables[node];
        if (!rows || !table)
            continue;
        if (!read_table(rows, lids, json_array_size(destinations), table))
            return fail(error, "the table of %s is not one port for each destination", guid);
        matched++;
    }
    return matched || !json_object_size(tables) ||
           fail(error, "this baseline is another fabric's: no switch's GUID matches");
}

/* A parsed value takes many times the room of its text, so they are counted first. */
static bool check_values(const char *text, GError **error)
{
    unsigned values = 0, containers = 0;
    for (const char *at = text; (at = strpbrk(at, ",[{")); at++) {
        containers += *at != ',';
        if (++values > BASELINE_MAX_VALUES || containers > BASELINE_MAX_LISTS)
            return fail(error, "more than the limit of %d values, or of %d lists and objects",
                        BASELINE_MAX_VALUES, BASELINE_MAX_LISTS);
    }
    return true;
}

static json_t *read_document(const char *path, GError **error)
{
    g_autofree char *text = text_file_read(path, BASELINE_MAX_MIB, error);
    if (!text || !check_values(text, error)) {
        locate_error(error, path, 0);
        return NULL;
    }
    json_error_t cause;
    json_t *document = json_loads(text, JSON_REJECT_DUPLICATES, &cause);
    if (!document)
        fail_at(error, path, MAX(cause.line, 1), "not a baseline, as --save-baseline writes it: %s",
                *text ? cause.text : "there is nothing to read");
    return document;
}

static bool check_heading(const json_t *document, GError **error)
{
    if (g_strcmp0(text_at(document, "format"), FORMAT) != 0)
        return fail(error, "not a baseline: --save-baseline writes one, and --json does not");
    return count_at(document, "version") == VERSION ||
           fail(error, "its 'version' is not the integer %d, the only one that this ibfab reads",
                VERSION);
}

Baseline *baseline_load(const char *path, const Topology *topology, GError **error)
{
    g_autoptr(Baseline) baseline = g_new0(Baseline, 1);
    baseline->path = g_strdup(path);
    if (!(baseline->document = read_document(path, error)))
        return NULL;
    baseline->verdict = json_object_get(baseline->document, "verdict");
    if (check_heading(baseline->document, error) && check_measures(baseline->verdict, error) &&
        read_tables(baseline, topology, error))
        return g_steal_pointer(&baseline);
    locate_error(error, path, 0);
    return NULL;
}

void baseline_free(Baseline *baseline)
{
    g_free(baseline->path);
    json_decref(baseline->document);
    routes_free(baseline->routes);
    g_free(baseline);
}
