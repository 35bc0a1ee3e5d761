#include "models/workload/csv_table.h"

#include <csv.h>
#include <string.h>

#include "sim/error.h"
#include "sim/text_file.h"

enum { MOST_TITLE_LINES = 100, MOST_TITLE_BYTES = 1 << 20, MOST_CELLS = 16384 };

typedef struct {
    struct csv_parser csv;
    GPtrArray *cells;
    bool has_row; /* `cells` is a whole one */
} Splitter;

static void splitter_init(Splitter *splitter, char delimiter, unsigned char options)
{
    *splitter = (Splitter){.cells = g_ptr_array_new_with_free_func(g_free)};
    csv_init(&splitter->csv, options | CSV_APPEND_NULL);
    csv_set_delim(&splitter->csv, delimiter);
    csv_set_blk_size(&splitter->csv, 1 << 16);
}

static void splitter_clear(Splitter *splitter)
{
    csv_free(&splitter->csv);
    g_ptr_array_unref(splitter->cells);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Splitter, splitter_clear)

/* Normalising turns no-break spaces into plain ones. */
static void add_cell(void *bytes, size_t length, void *context)
{
    Splitter *splitter = context;
    if (splitter->cells->len > MOST_CELLS)
        return;
    char *cell = g_utf8_make_valid(length ? bytes : "", (gssize)length);
    if (!g_str_is_ascii(cell)) {
        g_autofree char *valid = cell;
        cell = g_utf8_normalize(valid, -1, G_NORMALIZE_NFKC);
    }
    g_ptr_array_add(splitter->cells, g_strstrip(cell));
}

static void end_row(int terminator G_GNUC_UNUSED, void *splitter)
{
    ((Splitter *)splitter)->has_row = true;
}

/* Takes one line, without its end. */
static bool split(Splitter *splitter, const char *line)
{
    size_t length = strcspn(line, "\r\n");
    return csv_parse(&splitter->csv, line, length, add_cell, end_row, splitter) == length &&
           csv_parse(&splitter->csv, "\n", 1, add_cell, end_row, splitter) == 1;
}

static CsvRow row_of(Splitter *splitter, int line)
{
    return (CsvRow){(char **)splitter->cells->pdata, splitter->cells->len, line,
                    (char)csv_get_delim(&splitter->csv)};
}

static const char *next_line(const char *line)
{
    line += strcspn(line, "\r\n");
    return line + (line[0] == '\r' && line[1] == '\n' ? 2 : *line != '\0');
}

typedef struct {
    const char *path;
    const CsvFormat *format;
    void *reader;
    const char *text;
    const char *at; /* the start of line `line` */
    int line;
    char delimiter;
    GPtrArray *header;
    unsigned columns; /* of the header, without its padding */
    GRegex *formula_error;
    int hidden_rows, first_hidden; /* comments that look like rows */
} Table;

static bool may_be_title(const Table *table, const char *at, int line)
{
    return line <= MOST_TITLE_LINES && at - table->text < MOST_TITLE_BYTES;
}

static bool take_header(Table *table, char delimiter)
{
    g_auto(Splitter) splitter;
    splitter_init(&splitter, delimiter, 0);
    const char *last = table->at;
    int line = table->line;
    /* A title that was wrapped in its cell goes on in the next line. */
    while (split(&splitter, last) && !splitter.has_row && splitter.cells->len > 0 &&
           may_be_title(table, last, ++line))
        last = next_line(last);
    CsvRow row = row_of(&splitter, table->line);
    if (!table->format->is_header(&row))
        return false;
    if (splitter.has_row) {
        table->at = last;
        table->line = line;
    }
    table->delimiter = delimiter;
    table->header = g_ptr_array_ref(splitter.cells);
    return true;
}

static bool find_header(Table *table, GError **error)
{
    char delimiters[] = ",;\t|";
    for (; *table->at && may_be_title(table, table->at, table->line); table->line++) {
        const char *line = table->at + (*table->at == '"');
        if (g_ascii_strncasecmp(line, "sep=", 4) == 0 && g_ascii_ispunct(line[4]))
            delimiters[0] = line[4];
        for (const char *delimiter = delimiters; *delimiter; delimiter++)
            if (take_header(table, *delimiter))
                return true;
        table->at = next_line(table->at);
    }
    return fail_at(error, table->path, 1, "no header; start the table with a line such as '%s'",
                   table->format->example);
}

static bool repeats_header(const Table *table, const CsvRow *row)
{
    for (unsigned i = 0; i < row->count; i++)
        if (!g_str_equal(row->cells[i], table->header->pdata[i]))
            return false;
    return row->count == table->columns;
}

/* Spreadsheets pad each line, the header too, with empty cells. */
static unsigned filled_width(const GPtrArray *cells)
{
    unsigned width = cells->len;
    while (width > 0 && !*(char *)cells->pdata[width - 1])
        width--;
    return width;
}

static bool hand_over(const Table *table, Splitter *splitter, int line, GError **error)
{
    unsigned width = filled_width(splitter->cells);
    if (splitter->cells->len > MOST_CELLS)
        return fail(error, "more than the limit of %d cells", MOST_CELLS);
    if (width > table->columns)
        return fail(error, "%u cells under a header of %u; put a cell that holds '%c' in quotes",
                    width, table->columns, table->delimiter);
    CsvRow row = row_of(splitter, line);
    row.count = width;
    return width == 0 || repeats_header(table, &row) ||
           table->format->read_row(table->reader, &row, error);
}

/* What a spreadsheet saves for a formula that failed, such as #N/A or #REF!, in any language. */
static const char formula_error_pattern[] = "^#(N/[ADB]|NV|[\\p{Lu}¿¡/0]+[!?])([,;|\\t]|$)";

/* An id such as #1 cannot be told from a row that was commented out. */
static bool is_comment(Table *table, const char *start)
{
    if (*start != '#')
        return false;
    g_autofree char *line = g_strndup(start, strcspn(start, "\r\n"));
    if (g_ascii_isspace(line[1]) || !strchr(line, table->delimiter))
        return true;
    g_autofree char *valid = g_utf8_make_valid(line, -1);
    if (g_regex_match(table->formula_error, valid, 0, NULL))
        return false;
    if (table->hidden_rows++ == 0)
        table->first_hidden = table->line;
    return true;
}

static bool read_rows(Table *table, GError **error)
{
    g_auto(Splitter) splitter;
    splitter_init(&splitter, table->delimiter, CSV_STRICT);
    int first_line = 0; /* of the row under way */
    while (*(table->at = next_line(table->at))) {
        table->line++;
        const char *start = table->at + strspn(table->at, table->delimiter == '\t' ? " " : " \t");
        if (!first_line && (strchr("\r\n", *start) || is_comment(table, start)))
            continue;
        first_line = first_line ? first_line : table->line;
        if (!split(&splitter, table->at))
            return fail_at(error, table->path, first_line,
                           "a quote is out of place; quote a whole cell, and double any within it");
        if (!splitter.has_row)
            continue;
        if (!hand_over(table, &splitter, first_line, error))
            return locate_error(error, table->path, first_line);
        g_ptr_array_set_size(splitter.cells, 0);
        splitter.has_row = false;
        first_line = 0;
    }
    return !first_line || fail_at(error, table->path, first_line, "a quote is never closed");
}

static bool read_table(Table *table, GError **error)
{
    if (!text_check_lines(table->at, table->path, error) || !find_header(table, error))
        return false;
    g_autoptr(GPtrArray) cells = table->header;
    g_assert(cells);
    CsvRow header = {(char **)cells->pdata, cells->len, table->line, table->delimiter};
    if (!table->format->read_header(table->reader, &header, error))
        return locate_error(error, table->path, table->line);
    g_autoptr(GRegex) formula_error = g_regex_new(formula_error_pattern, 0, 0, NULL);
    table->formula_error = formula_error;
    table->columns = filled_width(cells);
    return read_rows(table, error);
}

bool csv_table_read(const char *path, const char *text, const CsvFormat *format, void *reader,
                    GPtrArray *warnings, GError **error)
{
    Table table = {path, format, reader, text, text, .line = 1};
    g_autoptr(GError) fault = NULL;
    if (!read_table(&table, &fault))
        return fail(error, "%s%s", fault->message,
                    strstr(fault->message, "\uFFFD")
                        ? "; the file is not UTF-8, so save it as 'CSV UTF-8'"
                        : "");
    if (table.hidden_rows)
        g_ptr_array_add(warnings,
                        g_strdup_printf("%s:%d: rows that start with '#' are skipped, %d in all; "
                                        "quote the first cell of one that is no comment",
                                        path, table.first_hidden, table.hidden_rows));
    return true;
}
