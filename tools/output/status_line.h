/* A line on standard error that is drawn over and over while long work goes on. For terminals only.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    gint64 started_us, drawn_us; /* on the monotonic clock; drawn_us is 0 until the first drawing */
} StatusLine;

StatusLine status_line_start(void);
/* A few times a second, and not for work that is over in a moment. */
bool status_line_is_due(const StatusLine *line);
void status_line_draw(StatusLine *line, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* If it is due, draws "`what` 3 of 8; about 5 s to go". */
void status_line_count(StatusLine *line, const char *what, unsigned done, unsigned count);
void status_line_erase(const StatusLine *line);
