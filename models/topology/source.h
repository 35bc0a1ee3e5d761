/* The text of a topology, with what its readers share: lines, a cursor within a line, and
 * warnings. A `scan_` function skips blanks, and moves the cursor only if it succeeds. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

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

/* In any letter case. A word is not followed by a letter. */
bool scan_text(const char **at, const char *text);
bool scan_word(const char **at, const char *word);
bool scan_decimal(const char **at, uint64_t *value);
bool scan_hex(const char **at, uint64_t *value);    /* with or without 0x */
bool scan_number(const char **at, uint64_t *value); /* decimal, or hexadecimal with 0x */
/* The end of the line, or a comment that runs to it. */
bool scan_end(const char **at);
