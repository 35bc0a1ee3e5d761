/* ibqueryerrors: every port whose error counters have moved. */
#include <inttypes.h>

#include "sim/error.h"
#include "tools/shell/commands.h"
#include "tools/shell/link_line.h"

enum { WITH_DATA = 1, DATA_ONLY, SWITCHES, ADAPTERS, ROUTERS };

static const Field error_counters[] = {
    COUNTERS_SYMBOL_ERRORS,
    COUNTERS_RECOVERIES,
    COUNTERS_LINK_DOWNED,
    COUNTERS_RCV_ERRORS,
    COUNTERS_REMOTE_PHYSICAL_ERRORS,
    COUNTERS_RELAY_ERRORS,
    COUNTERS_XMIT_DISCARDS,
    COUNTERS_XMIT_CONSTRAINT_ERRORS,
    COUNTERS_RCV_CONSTRAINT_ERRORS,
    COUNTERS_INTEGRITY_ERRORS,
    COUNTERS_OVERRUN_ERRORS,
    COUNTERS_QP1_DROPPED,
    COUNTERS_VL15_DROPPED,
    COUNTERS_XMIT_WAIT,
};

typedef struct {
    const Call *call;
    GArray *suppressed; /* of Field, as they were given */
    unsigned nodes, bad_nodes, ports, bad_ports, failures;
    const ScanNode *headed; /* the last node that got a heading */
} ErrorQuery;

static bool read_suppressed(ErrorQuery *query, GError **error)
{
    const Call *call = query->call;
    const char *names[G_N_ELEMENTS(error_counters) + 1] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(error_counters); i++)
        names[i] = field_name(error_counters[i]);
    g_auto(GStrv) words = g_strsplit(call->options['s'] ? call->options['s'] : "", ",", -1);
    for (char **word = words; *word; word++) {
        int index;
        if (!find_word(*word, names, "counter", &index, error))
            return false;
        g_array_append_val(query->suppressed, error_counters[index]);
    }
    if (call->options['c'])
        g_array_append_vals(query->suppressed, &(Field){COUNTERS_RELAY_ERRORS}, 1);
    return true;
}

static void append_errors(const ErrorQuery *query, const PerformanceData data, GString *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(error_counters); i++) {
        Field counter = error_counters[i];
        bool is_shown = field_get(data, counter) > 0;
        for (unsigned j = 0; j < query->suppressed->len; j++)
            is_shown &= g_array_index(query->suppressed, Field, j) != counter;
        if (is_shown)
            g_string_append_printf(text, " [%s == %" PRIu64 "]", field_name(counter),
                                   field_get(data, counter));
    }
}

/* Data counts words of 4 bytes. Packets too are scaled by 1024. */
static void append_amount(Field counter, uint64_t count, GString *text)
{
    static const char *const prefixes[] = {"", "K", "M", "G", "T", "P", "E", "Z"};
    bool is_data = counter <= WIDE_COUNTERS_RCV_DATA;
    unsigned prefix = (g_bit_storage(count) - 1) / 10;
    float amount = (float)count / (float)(UINT64_C(1) << 10 * prefix) * (is_data ? 4 : 1);
    if (is_data && amount > 1024) {
        amount /= 1024;
        prefix++;
    }
    g_string_append_printf(text, " [%s == %" PRIu64 " (%5.3f%s%s)]", field_name(counter), count,
                           amount, prefixes[prefix], is_data ? "B" : "");
}

static bool append_data(const Call *call, uint16_t lid, unsigned number, GString *text,
                        GError **error)
{
    PerformanceData data;
    if (!get_counters(call, lid, PERFORMANCE_WIDE_COUNTERS, number, data, error))
        return false;
    for (Field counter = WIDE_COUNTERS_XMIT_DATA; counter <= WIDE_COUNTERS_RCV_PACKETS; counter++)
        append_amount(counter, field_get(data, counter), text);
    return true;
}

static void print_heading(ErrorQuery *query, const ScanNode *node)
{
    const Call *call = query->call;
    if (query->headed == node)
        return;
    query->headed = node;
    query->bad_nodes += !call->options[DATA_ONLY];
    fputs(call->options[DATA_ONLY] ? "Data Counters for " : "Errors for ", call->out);
    if (node->kind == NODE_SWITCH || call->options[DATA_ONLY])
        fprintf(call->out, "0x%" PRIx64 " ", node->guid);
    fprintf(call->out, "\"%s\"\n", node->description);
}

static void print_port(ErrorQuery *query, const ScanPort *port, unsigned number, const char *text)
{
    const Call *call = query->call;
    print_heading(query, port->node);
    if (number == PERFORMANCE_ALL_PORTS && port->node->kind != NODE_SWITCH)
        return;
    fprintf(call->out, "   GUID 0x%" PRIx64 " port ",
            call->options[DATA_ONLY] ? port->node->guid : port->guid);
    if (number == PERFORMANCE_ALL_PORTS) {
        fprintf(call->out, "ALL:%s\n", text);
        return;
    }
    fprintf(call->out, "%u:%s\n", number, text);
    query->bad_ports += !call->options[DATA_ONLY];
    if (call->options['r']) {
        fprintf(call->out, "       Link info: %6u%4u", scanned_lid(port), number);
        print_link(call->out, port, (LinkDetails){.peer_guid = true});
    }
}

/* Prints the port's line, if it has one. `number` may stand for all of a node's. */
static bool check_port(ErrorQuery *query, const ScanPort *port, unsigned number, GError **error)
{
    const Call *call = query->call;
    uint16_t lid = scanned_lid(port);
    g_autoptr(GString) text = g_string_new(NULL);
    PerformanceData data;
    if (!call->options[DATA_ONLY]) {
        if (!get_counters(call, lid, PERFORMANCE_COUNTERS, number, data, error))
            return false;
        append_errors(query, data, text);
    }
    bool shows_data = call->options[DATA_ONLY] || (call->options[WITH_DATA] && text->len);
    if (shows_data && !append_data(call, lid, number, text, error))
        return false;
    if (text->len)
        print_port(query, port, number, text->str);
    return true;
}

static bool clear_port(const Call *call, const ScanPort *port, GError **error)
{
    uint16_t lid = scanned_lid(port);
    unsigned mask = (call->options['k'] ? RESET_ERRORS : 0) | (call->options['K'] ? RESET_DATA : 0);
    return (!mask || reset_counters(call, lid, PERFORMANCE_COUNTERS, port->number, mask, error)) &&
           (!call->options['K'] ||
            reset_counters(call, lid, PERFORMANCE_WIDE_COUNTERS, port->number, RESET_WIDE, error));
}

/* A node is asked for its sums first, and port by port only if those show something. */
static bool check_node(ErrorQuery *query, const ScanNode *node, GError **error)
{
    const ScanPort *first = node->ports + !node->has_enhanced_port0;
    while (!first->node)
        first++;
    bool by_sums = !query->call->options[DATA_ONLY];
    query->nodes++;
    if (by_sums && !check_port(query, first, PERFORMANCE_ALL_PORTS, error))
        return false;
    bool is_clean = by_sums && query->headed != node;
    query->ports += is_clean ? node->port_count : 0;
    for (const ScanPort *port = first; port <= node->ports + node->port_count; port++) {
        if (!port->node)
            continue;
        query->ports += !is_clean;
        if ((!is_clean && !check_port(query, port, port->number, error)) ||
            !clear_port(query->call, port, error))
            return false;
    }
    return true;
}

static void print_totals(const ErrorQuery *query)
{
    FILE *out = query->call->out;
    fprintf(out,
            "\n## Summary: %u nodes checked, %u bad nodes found\n"
            "##          %u ports checked, %u ports have errors beyond threshold\n"
            "## Thresholds: \n",
            query->nodes, query->bad_nodes, query->ports, query->bad_ports);
    if (query->failures)
        fprintf(out, "##          %u PMA query failures\n", query->failures);
    fputs("## Suppressed:", out);
    for (unsigned i = 0; i < query->suppressed->len; i++)
        fprintf(out, " %s", field_name(g_array_index(query->suppressed, Field, i)));
    fputc('\n', out);
}

static bool is_wanted(const Call *call, NodeKind kind)
{
    static const int option_of[] = {
        [NODE_CA] = ADAPTERS, [NODE_SWITCH] = SWITCHES, [NODE_ROUTER] = ROUTERS};
    return call->options[option_of[kind]] ||
           !(call->options[SWITCHES] || call->options[ADAPTERS] || call->options[ROUTERS]);
}

static bool ibqueryerrors(Call *call, GError **error)
{
    g_autoptr(GArray) suppressed = g_array_new(FALSE, FALSE, sizeof(Field));
    ErrorQuery query = {.call = call, .suppressed = suppressed};
    if (!read_suppressed(&query, error) || !get_manager_lid(call, &(Address){0}, error))
        return false;
    const ScanNode *chosen;
    g_autoptr(GPtrArray) nodes = scan_for_node(call, &chosen, error);
    if (!nodes)
        return false;
    for (unsigned i = 0; i < nodes->len && !call->shell->is_interrupted; i++) {
        const ScanNode *node = nodes->pdata[i];
        g_autoptr(GError) failure = NULL;
        if ((chosen ? node == chosen : is_wanted(call, node->kind)) &&
            !check_node(&query, node, &failure)) {
            g_prefix_error(&failure, "\"%s\": ", node->description);
            call_warn(call, &failure);
            query.failures++;
        }
    }
    print_totals(&query);
    if (query.bad_ports)
        shell_note_status(call->shell, EXIT_CHECK_FAILED);
    return call_goes_on(call, error);
}

static const ShellOption options[] = {
    {'r', "report-port", NULL, "Show the link of each port"},
    {'s', "suppress", "A,B,...", "Leave out these counters"},
    {'c', "suppress-common", NULL, "Leave out PortRcvSwitchRelayErrors"},
    {'k', "clear-errors", NULL, "Clear the error counters afterwards"},
    {'K', "clear-counts", NULL, "Clear the data counters afterwards"},
    SCAN_ROUTE_OPTION,
    SCAN_GUID_OPTION,
    {WITH_DATA, "data", NULL, "Add the data counters of each port with errors"},
    {DATA_ONLY, "counters", NULL, "Show the data counters of all ports instead"},
    {SWITCHES, "switch", NULL, "Only switches"},
    {ADAPTERS, "ca", NULL, "Only adapters"},
    {ROUTERS, "router", NULL, "Only routers"},
    OUTSTANDING_OPTION,
    {0},
};

const ShellCommand ibqueryerrors_commands[] = {
    {"ibqueryerrors", "[NODE]", 0, 1, "List the ports whose error counters have moved",
     ibqueryerrors, .options = options},
    {0},
};
