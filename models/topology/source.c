#include "models/topology/source.h"

#include <errno.h>
#include <string.h>

#include "sim/error.h"

enum { EXCERPT_CHARACTERS = 50, LINES_TO_RECOGNISE_BY = 100000 };

static char *excerpt(const char *text)
{
    g_autofree char *valid =
        g_utf8_make_valid(text, (gssize)MIN(strcspn(text, "\r\n"), 8 * (size_t)EXCERPT_CHARACTERS));
    if (g_utf8_strlen(valid, -1) <= EXCERPT_CHARACTERS)
        return g_steal_pointer(&valid);
    *g_utf8_offset_to_pointer(valid, EXCERPT_CHARACTERS) = '\0';
    return g_strconcat(valid, "...", NULL);
}

void source_warn(const Source *source, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(source->warnings, g_strdup_printf("%s:%d: %s", source->file, line, cause));
}

void source_warn_ignored(const Source *source, int first, int last, const char *text)
{
    g_autofree char *shown = excerpt(text);
    if (first == last)
        source_warn(source, first, "ignored a line that is not topology: '%s'", shown);
    else
        source_warn(source, first, "ignored lines %d to %d, which are not topology: '%s'", first,
                    last, shown);
}

typedef struct {
    const char *at;
    int number;
    GString *copy;
} LineCursor;

/* Skips empty lines and comments. A lone CR ends a line too, as on a terminal, but is not counted:
 * editors do not count it either. */
static bool next_line(LineCursor *cursor, Line *line)
{
    while (*cursor->at) {
        size_t length = strcspn(cursor->at, "\r\n");
        char ending = cursor->at[length];
        g_string_truncate(cursor->copy, 0);
        g_string_append_len(cursor->copy, cursor->at, (gssize)length);
        *line = (Line){g_strstrip(cursor->copy->str), cursor->number, .unterminated = !ending};
        cursor->at += length + (ending != '\0');
        cursor->number += ending == '\n';
        if (*line->text && *line->text != '#')
            return true;
    }
    return false;
}

bool source_has_data(const Source *source, const LineFormat *format)
{
    g_autoptr(GString) copy = g_string_new(NULL);
    LineCursor cursor = {source->text, source->first_line, copy};
    Line line;
    for (int seen = 0; seen < LINES_TO_RECOGNISE_BY && next_line(&cursor, &line); seen++)
        if (format->is_data(line.text))
            return true;
    return false;
}

bool source_read_lines(const Source *source, const LineFormat *format, void *reader, GError **error)
{
    g_autoptr(GString) copy = g_string_new(NULL);
    LineCursor cursor = {source->text, source->first_line, copy};
    g_autofree char *stray = NULL; /* the first of a run of lines that are not data */
    int first_stray = 0, last_stray = 0;
    bool in_data = false;
    for (Line line; next_line(&cursor, &line);) {
        if (!format->is_data(line.text)) {
            if (!stray) {
                stray = excerpt(line.text);
                first_stray = line.number;
            }
            last_stray = line.number;
            continue;
        }
        if (stray && in_data)
            return fail_at(error, source->file, first_stray,
                           "cannot use '%s'; remove the line, or start it with #", stray);
        if (stray)
            source_warn_ignored(source, first_stray, last_stray, stray);
        g_clear_pointer(&stray, g_free);
        in_data = true;
        if (format->read(reader, &line, error))
            continue;
        if (line.unterminated && source->first_line == 1)
            g_prefix_error(error, "the text ends in this line and may be cut short: ");
        return locate_error(error, source->file, line.number);
    }
    if (stray)
        source_warn_ignored(source, first_stray, last_stray, stray);
    return true;
}

/* Text that was pasted from a web page or a mail has no-break spaces. */
static const char *skip_blanks(const char *at)
{
    while (*at == ' ' || *at == '\t' || (at[0] == '\xC2' && at[1] == '\xA0'))
        at = g_utf8_next_char(at);
    return at;
}

bool scan_text(const char **at, const char *text)
{
    const char *next = skip_blanks(*at);
    for (; *text; text++, next++)
        if (*next != *text && g_ascii_tolower(*next) != g_ascii_tolower(*text))
            return false;
    *at = next;
    return true;
}

bool scan_word(const char **at, const char *word)
{
    const char *next = *at;
    if (!scan_text(&next, word) || g_ascii_isalpha(*next))
        return false;
    *at = next;
    return true;
}

static bool scan_digits(const char **at, unsigned base, uint64_t *value)
{
    const char *start = skip_blanks(*at);
    if (!g_ascii_isxdigit(*start))
        return false;
    char *end;
    errno = 0;
    *value = g_ascii_strtoull(start, &end, base);
    if (end == start || errno)
        return false;
    *at = end;
    return true;
}

bool scan_decimal(const char **at, uint64_t *value)
{
    return scan_digits(at, 10, value);
}

bool scan_hex(const char **at, uint64_t *value)
{
    return scan_digits(at, 16, value);
}

bool scan_number(const char **at, uint64_t *value)
{
    const char *ahead = *at;
    return scan_digits(at, scan_text(&ahead, "0x") ? 16 : 10, value);
}

bool scan_end(const char **at)
{
    const char *next = skip_blanks(*at);
    if (*next && *next != '#')
        return false;
    *at = next;
    return true;
}
