/* Tables as spreadsheets and scripts save them. The header is the first line that the reader takes
 * for one, under any usual delimiter. What stands above it, such as a title, is passed over, and so
 * are empty rows, lines that start with `#`, and the header where it comes again. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char **cells; /* valid UTF-8, without outer blanks; the reader may write to them */
    unsigned count;
    int line; /* where it starts */
    char delimiter;
} CsvRow;

/* The callbacks give the cause alone. */
typedef struct {
    const char *example; /* of a header */
    bool (*is_header)(const CsvRow *row);
    bool (*read_header)(void *reader, const CsvRow *row, GError **error);
    /* The row ends with its last cell that holds anything, which is under the header. */
    bool (*read_row)(void *reader, const CsvRow *row, GError **error);
} CsvFormat;

/* An error names the file and the line. */
bool csv_table_read(const char *path, const char *text, const CsvFormat *format, void *reader,
                    GPtrArray *warnings, GError **error);
