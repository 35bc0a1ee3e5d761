#include "models/topology/source.h"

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
