#include "tools/output/status_line.h"

#include <stdio.h>

enum { REDRAW_US = 200 * 1000 };

#define ERASE_LINE "\r\033[K"

StatusLine status_line_start(void)
{
    return (StatusLine){.started_us = g_get_monotonic_time()};
}

bool status_line_is_due(const StatusLine *line)
{
    return g_get_monotonic_time() - MAX(line->started_us, line->drawn_us) >= REDRAW_US;
}

void status_line_draw(StatusLine *line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, ERASE_LINE "%s", text);
    line->drawn_us = g_get_monotonic_time();
}

void status_line_count(StatusLine *line, const char *what, unsigned done, unsigned count)
{
    if (!status_line_is_due(line))
        return;
    double spent_s = (double)(g_get_monotonic_time() - line->started_us) / G_USEC_PER_SEC;
    status_line_draw(line, "%s %u of %u; about %.0f s to go", what, done, count,
                     spent_s * (count - done) / done);
}

void status_line_erase(const StatusLine *line)
{
    if (line->drawn_us)
        fputs(ERASE_LINE, stderr);
}
