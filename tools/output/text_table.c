#include "tools/output/text_table.h"

#include <string.h>
#include <unistd.h>

#include "tools/command.h"

enum { COLUMN_GAP = 2, WIDEST_COLUMN = 72 }; /* a wider cell pushes only its own row aside */

typedef struct {
    Style style;
    char *text;
    int width;
} Cell;

Screen screen_of(FILE *stream)
{
    const char *refused = g_getenv("NO_COLOR");
    return (Screen){stream, isatty(fileno(stream)) && !(refused && *refused)};
}

G_GNUC_PRINTF(3, 0)
static void print_styled(Screen screen, Style style, const char *format, va_list arguments)
{
    static const char *const codes[] = {
        [HEADING] = "1", [GOOD] = "32", [DOUBTFUL] = "33", [BAD] = "1;31"};
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    g_autofree char *shown = printable(text);
    if (screen.colour && style != PLAIN)
        fprintf(screen.stream, "\033[%sm%s\033[0m", codes[style], shown);
    else
        fputs(shown, screen.stream);
}

void screen_print(Screen screen, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_styled(screen, style, format, arguments);
    va_end(arguments);
}

void screen_print_line(Screen screen, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_styled(screen, style, format, arguments);
    va_end(arguments);
    fputc('\n', screen.stream);
}

TextTable text_table(const char *alignment)
{
    return (TextTable){alignment, g_array_new(FALSE, FALSE, sizeof(Cell))};
}

TextTable text_table_headed(const char *alignment, const char *const *titles)
{
    TextTable table = text_table(alignment);
    for (size_t i = 0; alignment[i]; i++)
        text_table_add(&table, HEADING, g_strdup(titles[i]));
    return table;
}

void text_table_add(TextTable *table, Style style, char *text)
{
    Cell cell = {style, printable(text), 0};
    g_free(text);
    for (const char *at = cell.text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        cell.width += g_unichar_iszerowidth(character) ? 0 : 1 + g_unichar_iswide(character);
    }
    g_array_append_val(table->cells, cell);
}

void text_table_finish(TextTable *table, Screen screen)
{
    size_t columns = strlen(table->alignment);
    const Cell *cells = (const Cell *)table->cells->data;
    g_autofree int *widths = g_new0(int, columns);
    for (unsigned i = 0; i < table->cells->len; i++)
        if (cells[i].width <= WIDEST_COLUMN)
            widths[i % columns] = MAX(widths[i % columns], cells[i].width);
    int owed = 0; /* spaces, held back so that no line ends with one */
    for (unsigned i = 0; i < table->cells->len; i++) {
        size_t column = i % columns;
        int spare = MAX(widths[column] - cells[i].width, 0);
        bool right = table->alignment[column] == 'r';
        fprintf(screen.stream, "%*s", owed + (right ? spare : 0), "");
        screen_print(screen, cells[i].style, "%s", cells[i].text);
        g_free(cells[i].text);
        owed = column + 1 == columns ? 0 : COLUMN_GAP + (right ? 0 : spare);
        if (column + 1 == columns)
            fputc('\n', screen.stream);
    }
    g_array_unref(table->cells);
}
