/* Turns the cells of a table into the rows of a trace. */
#include <string.h>

#include "models/workload/replay_columns.h"
#include "models/workload/replay_trace.h"
#include "sim/error.h"
#include "sim/params.h"

#define LARGEST_MESSAGE (INT64_C(2) << 30)
#define LATEST_START (86400 * SIM_SECOND)

const char *const row_type_names[] = {"send", "receive", "compute", NULL};

/* The tables hold one more than an index, so that NULL means absent. */
typedef struct {
    ReplayTrace *trace;
    const TraceSetting *setting;
    TraceColumns columns;
    GHashTable *rank_by_name, *rank_by_port, *number_by_port, *tags;
    const CsvRow *cells;
    int header_line;
    SimTime computing; /* of all rows together */
} Reader;

static void *port_key(PortRef port)
{
    return GUINT_TO_POINTER(port.node << 8 | port.port);
}

static uint32_t look_up(GHashTable *table, const void *key)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(table, key)) - 1;
}

static void enter(GHashTable *table, void *key, uint32_t index)
{
    g_hash_table_insert(table, key, GUINT_TO_POINTER(index + 1));
}

static char *keep(const Reader *reader, const char *text)
{
    return text ? g_string_chunk_insert(reader->trace->text, text) : NULL;
}

/* NULL for one that is absent or says nothing. */
static const char *cell(const Reader *reader, TraceColumn column)
{
    static const char *const blanks[] = {"", "-", "n/a", "none", "null"};
    int place = reader->columns.places[column];
    if (place < 0 || place >= (int)reader->cells->count)
        return NULL;
    const char *text = reader->cells->cells[place];
    for (size_t i = 0; i < G_N_ELEMENTS(blanks); i++)
        if (g_ascii_strcasecmp(text, blanks[i]) == 0)
            return NULL;
    return text;
}

static bool fail_missing(const Reader *reader, const TraceRow *row, TraceColumn column,
                         GError **error)
{
    return fail(error, "a %s needs a %s, and %s", row_type_names[row->type],
                trace_column_names[column],
                reader->columns.places[column] < 0 ? "the header has no such column"
                                                   : "that cell is empty");
}

/* A number is a place in the entry's `hosts`, unless a node has it for a name. */
static bool find_port(const TraceSetting *setting, const char *name, PortRef *port, GError **error)
{
    char *end;
    uint64_t number = g_ascii_strtoull(name, &end, 10);
    uint32_t node;
    if (!g_ascii_isdigit(*name) || (*end && !g_str_equal(end, ".0")) ||
        names_find_node(setting->names, name, &node, NULL))
        return names_find_host(setting->names, name, port, error);
    if (number >= setting->hosts->len)
        return fail(error, "there is no rank %s: ranks count from 0, over %u hosts", name,
                    setting->hosts->len);
    *port = g_array_index(setting->hosts, PortRef, number);
    return true;
}

static bool find_rank(const Reader *reader, const char *name, uint32_t *rank, GError **error)
{
    if ((*rank = look_up(reader->rank_by_name, name)) != TOPO_NONE)
        return true;
    PortRef port = {0};
    if (!find_port(reader->setting, name, &port, error))
        return false;
    if ((*rank = look_up(reader->rank_by_port, port_key(port))) == TOPO_NONE) {
        TraceRank added = {port, look_up(reader->number_by_port, port_key(port)),
                           .host = node_name(reader->setting->names, port.node)};
        enter(reader->rank_by_port, port_key(port), *rank = reader->trace->ranks->len);
        g_array_append_val(reader->trace->ranks, added);
    }
    enter(reader->rank_by_name, keep(reader, name), *rank);
    return true;
}

/* One end, which `role` (rank or peer) or `side` (source or destination) may give. */
static bool read_end(const Reader *reader, const TraceRow *row, TraceColumn role, TraceColumn side,
                     uint32_t *rank, GError **error)
{
    const char *by_role = cell(reader, role), *by_side = cell(reader, side);
    if (!by_role && !by_side)
        return fail_missing(reader, row, reader->columns.places[role] < 0 ? side : role, error);
    uint32_t again;
    if (!find_rank(reader, by_role ? by_role : by_side, rank, error) ||
        !find_rank(reader, by_side ? by_side : by_role, &again, error))
        return false;
    return *rank == again ||
           fail(error, "the %s of a %s is its %s, and here they differ", trace_column_names[role],
                row_type_names[row->type], trace_column_names[side]);
}

static bool read_ends(const Reader *reader, TraceRow *row, GError **error)
{
    TraceColumn own = row->type == ROW_RECEIVE ? COLUMN_DESTINATION : COLUMN_SOURCE;
    TraceColumn other = row->type == ROW_RECEIVE ? COLUMN_SOURCE : COLUMN_DESTINATION;
    if (!read_end(reader, row, COLUMN_RANK, own, &row->rank, error))
        return false;
    row->peer = row->rank;
    if (row->type == ROW_COMPUTE && !cell(reader, COLUMN_PEER) && !cell(reader, other))
        return true;
    return read_end(reader, row, COLUMN_PEER, other, &row->peer, error) &&
           (row->type != ROW_COMPUTE || row->peer == row->rank ||
            fail(error, "a compute runs on one host, so it has no destination"));
}

static bool read_type(const Reader *reader, TraceRow *row, GError **error)
{
    static const char *const words[] = {"send", "receive", "compute", "isend", "recv",
                                        "calc", "write",   "irecv",   NULL};
    const char *text = cell(reader, COLUMN_TYPE);
    bool only_computes = cell(reader, COLUMN_DURATION) && !cell(reader, COLUMN_DESTINATION) &&
                         !cell(reader, COLUMN_PEER);
    int index = only_computes ? ROW_COMPUTE : ROW_SEND;
    if (text && g_ascii_strncasecmp(text, "MPI_", 4) == 0)
        text += 4;
    if (text && !find_word(text, words, "type", &index, error))
        return false;
    row->type = index % 3;
    return true;
}

static NumberStyle style_of(const Reader *reader, TraceColumn column)
{
    return (NumberStyle){reader->setting->decimal, reader->cells->delimiter,
                         reader->columns.units[column]};
}

static bool read_time(const Reader *reader, TraceColumn column, SimTime *time, GError **error)
{
    const char *text = cell(reader, column), *name = trace_column_names[column];
    g_autoptr(GError) cause = NULL;
    if (text && !csv_parse_time(text, style_of(reader, column), time, &cause)) {
        NumberStyle with_unit = style_of(reader, column);
        with_unit.unit = "us";
        if (csv_parse_time(text, with_unit, time, NULL))
            return fail(error, "the %s '%s' needs a unit: write '%sus', or '%s (us)' in the header",
                        name, text, text, name);
        return fail(error, "%s: %s", name, cause->message);
    }
    return *time <= LATEST_START ||
           fail(error, "the %s '%s' is more than a day; times count from the replay's start", name,
                text);
}

static bool read_size(const Reader *reader, TraceRow *row, GError **error)
{
    const char *text = cell(reader, COLUMN_SIZE);
    if (!text)
        return fail_missing(reader, row, COLUMN_SIZE, error);
    if (!csv_parse_size(text, style_of(reader, COLUMN_SIZE), &row->amount, error)) {
        g_prefix_error(error, "size: ");
        return false;
    }
    return row->amount <= LARGEST_MESSAGE ||
           fail(error, "the size '%s' is more than the 2 GiB that a message can hold", text);
}

static bool read_duration(Reader *reader, TraceRow *row, GError **error)
{
    if (!cell(reader, COLUMN_DURATION))
        return fail_missing(reader, row, COLUMN_DURATION, error);
    return read_time(reader, COLUMN_DURATION, &row->amount, error) &&
           ((reader->computing += row->amount) <= 50 * LATEST_START ||
            fail(error, "the rows so far compute for more than 50 days"));
}

static uint32_t tag_number(const Reader *reader)
{
    const char *text = cell(reader, COLUMN_TAG);
    if (text && !g_hash_table_contains(reader->tags, text))
        enter(reader->tags, keep(reader, text), g_hash_table_size(reader->tags));
    return text ? look_up(reader->tags, text) : TOPO_NONE;
}

static bool read_row(void *context, const CsvRow *cells, GError **error)
{
    Reader *reader = context;
    reader->cells = cells;
    TraceRow row = {.id = keep(reader, cell(reader, COLUMN_ID)),
                    .after = keep(reader, cell(reader, COLUMN_AFTER)),
                    .tag = tag_number(reader),
                    .line = cells->line};
    if (row.after && reader->columns.places[COLUMN_ID] < 0)
        return fail(error, "this row waits for '%s', and no 'id' column names the rows", row.after);
    if (!read_type(reader, &row, error) || !read_ends(reader, &row, error) ||
        !read_time(reader, COLUMN_START, &row.start, error) ||
        (row.type == ROW_SEND && !read_size(reader, &row, error)) ||
        (row.type == ROW_COMPUTE && !read_duration(reader, &row, error)))
        return false;
    g_array_append_val(reader->trace->rows, row);
    return true;
}

static bool read_header(void *context, const CsvRow *header, GError **error)
{
    Reader *reader = context;
    g_autoptr(GString) unknown = g_string_new(NULL);
    reader->header_line = header->line;
    if (!trace_columns_read(&reader->columns, header, unknown, error))
        return false;
    if (unknown->len)
        g_ptr_array_add(reader->setting->warnings,
                        g_strdup_printf("%s:%d: these columns are ignored: %s", reader->trace->path,
                                        header->line, unknown->str));
    return true;
}

static void reader_clear(Reader *reader)
{
    trace_columns_clear(&reader->columns);
    g_hash_table_unref(reader->rank_by_name);
    g_hash_table_unref(reader->rank_by_port);
    g_hash_table_unref(reader->number_by_port);
    g_hash_table_unref(reader->tags);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

ReplayTrace *replay_trace_read(const char *path, const char *text, const TraceSetting *setting,
                               GError **error)
{
    static const CsvFormat format = {"source,destination,size,start", is_trace_header, read_header,
                                     read_row};
    g_autoptr(ReplayTrace) trace = g_new(ReplayTrace, 1);
    *trace = (ReplayTrace){path, g_string_chunk_new(1 << 16),
                           g_array_new(FALSE, FALSE, sizeof(TraceRow)),
                           g_array_new(FALSE, FALSE, sizeof(TraceRank)),
                           .waits = g_array_new(FALSE, FALSE, sizeof(TraceWait))};
    g_auto(Reader) reader = {trace,
                             setting,
                             .rank_by_name = g_hash_table_new(g_str_hash, g_str_equal),
                             .rank_by_port = g_hash_table_new(NULL, NULL),
                             .number_by_port = g_hash_table_new(NULL, NULL),
                             .tags = g_hash_table_new(g_str_hash, g_str_equal)};
    for (unsigned i = 0; i < setting->hosts->len; i++)
        enter(reader.number_by_port, port_key(g_array_index(setting->hosts, PortRef, i)), i);
    if (!csv_table_read(path, text, &format, &reader, setting->warnings, error))
        return NULL;
    if (trace->rows->len > 0)
        return g_steal_pointer(&trace);
    fail_at(error, path, reader.header_line, "no rows below this header");
    return NULL;
}

void replay_trace_free(ReplayTrace *trace)
{
    if (!trace)
        return;
    g_string_chunk_free(trace->text);
    g_array_unref(trace->rows);
    g_array_unref(trace->ranks);
    g_array_unref(trace->waits);
    g_free(trace->first_wait);
    g_free(trace->schedule);
    g_free(trace);
}
