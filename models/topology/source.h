/* The text of a topology, with what its readers share: lines and warnings. */
#pragma once

#include <glib.h>

#include "models/topology/scan.h"

typedef struct {
    const char *file;
    int first_line; /* 1, unless the text sits inside another file */
    char *text;     /* readers may write to it */
    GPtrArray *warnings;
} Source;

typedef struct {
    const char *text; /* without outer blanks; never empty */
    int number;
    bool unterminated; /* the text ends here, with no newline */
} Line;

typedef struct {
    bool (*is_data)(const char *text);
    bool (*read)(void *reader, const Line *line, GError **error); /* gives the cause alone */
} LineFormat;

/* Reads each line of data. Comments are passed over; other text is a warning above or below the
 * data, as a banner or a prompt is, and an error within it. */
bool source_read_lines(const Source *source, const LineFormat *format, void *reader,
                       GError **error);
/* Whether any line is data, of as many as a banner could have. */
bool source_has_data(const Source *source, const LineFormat *format);

void source_warn(const Source *source, int line, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Warns that lines `first` to `last`, which start with `text`, are not part of the topology. */
void source_warn_ignored(const Source *source, int first, int last, const char *text);
