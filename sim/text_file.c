#include "sim/text_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "sim/error.h"

enum { MOST_CONFIG_MIB = 8 };

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

/* Reads piece by piece, so that a pipe works and an endless or binary file is refused early. */
static bool read_text(const char *path, unsigned most_mib, GString *text, GError **error)
{
    g_autoptr(FILE) file = fopen(path, "rb");
    char piece[BUFSIZ];
    for (size_t length; file && (length = fread(piece, 1, sizeof piece, file));) {
        if (memchr(piece, '\0', length))
            return fail(error, "not plain text: unpack it, or save it as UTF-8");
        if (text->len + length > (size_t)most_mib << 20)
            return fail(error, "larger than %u MiB", most_mib);
        g_string_append_len(text, piece, (gssize)length);
    }
    return (file && !ferror(file)) || fail(error, "cannot read: %s", g_strerror(errno));
}

char *text_file_read(const char *path, unsigned most_mib, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (!read_text(path, most_mib, text, error))
        return NULL;
    if (g_str_has_prefix(text->str, BYTE_ORDER_MARK))
        g_string_erase(text, 0, strlen(BYTE_ORDER_MARK));
    return g_string_free(g_steal_pointer(&text), FALSE);
}

GStrv config_file_lines(const char *path, GError **error)
{
    g_autofree char *bytes = text_file_read(path, MOST_CONFIG_MIB, error);
    if (!bytes) {
        locate_error(error, path, 0);
        return NULL;
    }
    g_autofree char *valid = g_utf8_make_valid(bytes, -1);
    /* This turns the no-break spaces of pasted text into plain ones. */
    g_autofree char *text = g_utf8_normalize(valid, -1, G_NORMALIZE_NFKC);
    GStrv lines = g_strsplit_set(text, strchr(text, '\n') ? "\n" : "\r", -1);
    for (char **line = lines; *line; line++) {
        *strchrnul(*line, '#') = '\0';
        g_strstrip(*line);
    }
    return lines;
}

bool parse_c_number(const char *text, uint64_t *number)
{
    char *end;
    errno = 0;
    *number = g_ascii_strtoull(text, &end, 0);
    return g_ascii_isdigit(*text) && !*end && errno == 0;
}
