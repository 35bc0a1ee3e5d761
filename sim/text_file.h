/* Text files that people write, read whole. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The text, without a byte-order mark. An error gives the cause alone. */
char *text_file_read(const char *path, unsigned most_mib, GError **error);

/* The lines of a configuration file as valid UTF-8, without `#` comments and outer blanks. An
 * error names the file. */
GStrv config_file_lines(const char *path, GError **error);
/* A number in such a file, as C reads it: hexadecimal after 0x, and octal after 0. */
bool parse_c_number(const char *text, uint64_t *number);
