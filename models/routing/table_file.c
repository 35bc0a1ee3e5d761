/* The two dialects differ only in what surrounds the numbers:
 *
 *   Unicast lids [0x0-0x24] of switch Lid 2 guid 0x0000000000200000 (leaf0):
 *   0x0001 001 : (Channel Adapter portguid 0x0000000000100001: 'h0')
 *
 *   Unicast lids [0-36] of switch Lid 2 guid 0x0000000000200000 ('leaf0'):
 *   0x0001 001 # Channel Adapter portguid 0x0000000000100001: 'h0'
 *
 * A large fabric's dump runs to gigabytes, so it is read as a stream.
 */
#include "models/routing/table_file.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "models/topology/scan.h"
#include "sim/error.h"
#include "sim/text_file.h"

enum { MOST_WARNINGS = 10, LEAST_LINE_COST = 64 };

typedef struct {
    TableFile *file;
    GPtrArray *warnings;
    SwitchTable *table; /* NULL between tables */
    bool in_multicast, has_footers;
    int line, warning_count;
    int64_t allowance; /* bytes of text, or of gaps in tables, that may come before a new entry */
} Reader;

static void switch_table_free(void *table)
{
    g_byte_array_unref(((SwitchTable *)table)->ports);
    g_free(table);
}

static TableFile *table_file_new(const char *name)
{
    TableFile *file = g_new0(TableFile, 1);
    file->name = g_strdup(name);
    file->tables = g_ptr_array_new_with_free_func(switch_table_free);
    file->by_guid = g_hash_table_new(g_int64_hash, g_int64_equal);
    return file;
}

void table_file_free(TableFile *file)
{
    if (!file)
        return;
    g_free(file->name);
    g_hash_table_unref(file->by_guid);
    g_ptr_array_unref(file->tables);
    g_free(file);
}

/* Finds a switch's table, or adds an empty one. */
static SwitchTable *table_file_switch(TableFile *file, uint64_t guid, int line)
{
    SwitchTable *table = g_hash_table_lookup(file->by_guid, &guid);
    if (table)
        return table;
    table = g_new(SwitchTable, 1);
    *table = (SwitchTable){guid, line, g_byte_array_new()};
    g_ptr_array_add(file->tables, table);
    g_hash_table_insert(file->by_guid, &table->guid, table);
    return table;
}

static void switch_table_set(SwitchTable *table, uint16_t lid, uint8_t port)
{
    unsigned length = table->ports->len;
    if (lid >= length) {
        g_byte_array_set_size(table->ports, lid + 1);
        memset(table->ports->data + length, NO_ROUTE, lid - length);
    }
    table->ports->data[lid] = port;
}

G_GNUC_PRINTF(2, 3) static void warn(Reader *reader, const char *format, ...)
{
    if (++reader->warning_count > MOST_WARNINGS)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(reader->warnings,
                    g_strdup_printf("%s:%d: %s", reader->file->name, reader->line, cause));
}

/* The number after the first `label`. A description, which may hold anything, comes later. */
static bool find_guid(const char *at, const char *label, uint64_t *guid)
{
    at = strcasestr(at, label);
    return at && scan_text(&at, label) && scan_hex(&at, guid);
}

static void close_table(Reader *reader)
{
    if (reader->table && reader->has_footers)
        warn(reader, "the table of switch 0x%016" PRIx64 " lacks its last line; is it cut short?",
             reader->table->guid);
    reader->table = NULL;
}

static bool read_heading(Reader *reader, const char *at, GError **error)
{
    uint64_t guid;
    close_table(reader);
    reader->in_multicast = false;
    if (!find_guid(at, "guid", &guid))
        warn(reader, "ignored a table whose heading has no GUID");
    else
        reader->table = table_file_switch(reader->file, guid, reader->line);
    return reader->file->tables->len <= MAX_UNICAST_LID ||
           fail(error, "more than the limit of %d tables, one for each LID", MAX_UNICAST_LID);
}

static void read_owner(Reader *reader, uint16_t lid, const char *remark)
{
    uint64_t guid, *owner = &reader->file->owners[lid];
    if (!find_guid(remark, "portguid", &guid) || !guid)
        return;
    if (!*owner)
        *owner = guid;
    else if (*owner != guid)
        warn(reader,
             "LID %u is port 0x%016" PRIx64 " here, but 0x%016" PRIx64 " above, which holds", lid,
             guid, *owner);
}

static bool read_entry(Reader *reader, const char *at)
{
    uint64_t lid, port;
    if (!reader->table || !scan_text(&at, "0x") || !scan_hex(&at, &lid) ||
        !scan_decimal(&at, &port) || g_ascii_isalnum(*at) || lid > MAX_UNICAST_LID ||
        port > NO_ROUTE)
        return false;
    const GByteArray *ports = reader->table->ports;
    if (lid >= ports->len || (ports->data[lid] == NO_ROUTE && port != NO_ROUTE))
        reader->allowance += TABLE_BYTES_PER_ENTRY;
    else if (ports->data[lid] != NO_ROUTE && ports->data[lid] != port)
        warn(reader, "switch 0x%016" PRIx64 " has a second entry for LID %u, which holds",
             reader->table->guid, (unsigned)lid);
    reader->allowance -= MAX((int64_t)lid - ports->len, 0);
    switch_table_set(reader->table, lid, port);
    read_owner(reader, lid, at);
    return true;
}

static bool starts_with(const char *at, const char *first, const char *second)
{
    return scan_word(&at, first) && scan_word(&at, second);
}

static bool is_footer(const char *at)
{
    uint64_t count;
    return scan_decimal(&at, &count) &&
           (starts_with(at, "valid", "lids") || starts_with(at, "lids", "dumped"));
}

static bool read_line(Reader *reader, const char *text, GError **error)
{
    if (read_entry(reader, text))
        return true;
    if (starts_with(text, "Unicast", "lids"))
        return read_heading(reader, text, error);
    if (starts_with(text, "Lid", "Out") || starts_with(text, "Port", "Info"))
        return true;
    if (is_footer(text)) {
        reader->table = NULL;
        reader->has_footers = true;
        return true;
    }
    if (starts_with(text, "Multicast", "mlids")) {
        close_table(reader);
        reader->in_multicast = true;
    }
    if (!reader->in_multicast && !scan_end(&text))
        warn(reader, "ignored a line that is no %s: '%.50s'",
             reader->table ? "entry, such as 0x0005 003" : "part of a table", text);
    return true;
}

/* A lone CR parts lines too, and is not counted. */
static bool take_line(void *context, char *line, GError **error)
{
    Reader *reader = context;
    for (const char *part; (part = strsep(&line, "\r"));) {
        reader->allowance -= (int64_t)MAX(strlen(part), LEAST_LINE_COST);
        if (reader->allowance < 0)
            return fail(error,
                        "too much of this text adds no entry to a table: the limit is %d MiB, and "
                        "%d bytes more for each entry",
                        TABLE_SPARE_MIB, TABLE_BYTES_PER_ENTRY);
        if (!read_line(reader, part, error))
            return false;
    }
    reader->line += reader->line < INT_MAX;
    return true;
}

TableFile *table_file_read(FILE *stream, const char *name, GPtrArray *warnings, GError **error)
{
    g_autoptr(TableFile) file = table_file_new(name);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    Reader reader = {file, found, .line = 1, .allowance = TABLE_SPARE_MIB << 20};
    if (!text_stream_read(stream, TABLE_LONGEST_LINE, take_line, &reader, error)) {
        locate_error(error, name, reader.line);
        return NULL;
    }
    close_table(&reader);
    if (!file->tables->len) {
        fail_at(error, name, 1,
                "no forwarding tables here: expected the text of ibroute, dump_fts or "
                "opensm-lfts.dump, where each opens with 'Unicast lids ... guid 0x...'");
        return NULL;
    }
    if (reader.warning_count > MOST_WARNINGS)
        g_ptr_array_add(found, g_strdup_printf("%s: and %d more such faults", name,
                                               reader.warning_count - MOST_WARNINGS));
    g_ptr_array_extend_and_steal(warnings, g_steal_pointer(&found));
    return g_steal_pointer(&file);
}

TableFile *table_file_load(const char *path, GPtrArray *warnings, GError **error)
{
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        fail_at(error, path, 0, "cannot read: %s", g_strerror(errno));
        return NULL;
    }
    TableFile *file = table_file_read(stream, path, warnings, error);
    fclose(stream);
    return file;
}
