/* Text files as people save them. What comes out has no byte-order mark, ends its lines with LF
 * where they had CRLF, and lacks what a terminal's log adds; lines keep their numbers. Errors give
 * the cause alone, unless a function says otherwise. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum { CONFIG_MAX_MIB = 8, TEXT_MAX_LINES = 5000000, TEXT_MAX_LINE_MIB = 16 };

char *text_file_read(const char *path, unsigned most_mib, GError **error);
/* Its two halves, for a reader that decodes the bytes itself. */
bool file_read_bytes(const char *path, unsigned most_mib, GString *text, GError **error);
bool text_clean(char *text, GError **error);

/* For a reader that works line by line, and to which a lone CR ends one too: holds the lines to
 * their limits. An error names the file. */
bool text_check_lines(const char *text, const char *path, GError **error);

/* For text too large to hold. `line` lacks its end, and may be written to. */
typedef bool LineTaker(void *reader, char *line, GError **error);
bool text_stream_read(FILE *stream, size_t longest_line, LineTaker *take, void *reader,
                      GError **error);

/* The lines of a configuration file as valid UTF-8, without `#` comments and outer blanks. An
 * error names the file. */
GStrv config_file_lines(const char *path, GError **error);
/* A number in such a file, as C reads it: hexadecimal after 0x, and octal after 0. */
bool parse_c_number(const char *text, uint64_t *number);
