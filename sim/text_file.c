#include "sim/text_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "sim/error.h"
#include "sim/terminal_log.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

static bool fail_not_text(GError **error)
{
    return fail(error, "not plain text: unpack it, or save it as UTF-8");
}

static bool fail_too_large(unsigned most_mib, GError **error)
{
    return fail(error, "larger than the limit of %u MiB", most_mib);
}

static bool fail_too_many_lines(GError **error)
{
    return fail(error, "more than the limit of %d lines", TEXT_MAX_LINES);
}

/* A stream is read piece by piece, so that a pipe works and one without an end is refused. */
static bool append_piece(FILE *stream, GString *text, GError **error)
{
    char piece[1 << 16];
    g_string_append_len(text, piece, (gssize)fread(piece, 1, sizeof piece, stream));
    return !ferror(stream) || fail(error, "cannot read: %s", g_strerror(errno));
}

/* Files that were joined end to end have a mark each. */
static char *clean_line(TerminalLog *log, char *line, size_t *length)
{
    size_t mark = g_str_has_prefix(line, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    *length = terminal_log_clean(log, line + mark, *length - mark);
    return line + mark;
}

bool text_clean(char *text, GError **error)
{
    g_auto(TerminalLog) log = {0};
    int lines = 0;
    for (char *from = text, *to = text, ending = '\n'; ending;) {
        if (*from && ++lines > TEXT_MAX_LINES)
            return fail_too_many_lines(error);
        char *end = strchrnul(from, '\n');
        size_t length = end - from;
        ending = *end;
        *end = '\0';
        const char *line = length ? clean_line(&log, from, &length) : from;
        memmove(to, line, length);
        to += length;
        *to++ = ending;
        from = end + 1;
    }
    return true;
}

bool file_read_bytes(const char *path, unsigned most_mib, GString *text, GError **error)
{
    size_t most = (size_t)most_mib << 20;
    g_autoptr(FILE) file = fopen(path, "rb");
    struct stat status;
    if (!file || fstat(fileno(file), &status) != 0)
        return fail(error, "cannot read: %s", g_strerror(errno));
    if ((size_t)status.st_size > most)
        return fail_too_large(most_mib, error);
    while (!feof(file)) {
        if (!append_piece(file, text, error))
            return false;
        if (text->len > most)
            return fail_too_large(most_mib, error);
    }
    return true;
}

char *text_file_read(const char *path, unsigned most_mib, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    bool is_read = file_read_bytes(path, most_mib, text, error) &&
                   (strlen(text->str) == text->len || fail_not_text(error)) &&
                   text_clean(text->str, error);
    return is_read ? g_string_free(g_steal_pointer(&text), FALSE) : NULL;
}

bool text_check_lines(const char *text, const char *path, GError **error)
{
    for (int line = 1; *text; line++) {
        size_t length = strcspn(text, "\r\n");
        if (length > TEXT_MAX_LINE_MIB << 20)
            return fail_at(error, path, line, "this line is longer than the limit of %d MiB",
                           TEXT_MAX_LINE_MIB);
        if (line > TEXT_MAX_LINES)
            return fail_too_many_lines(error) || locate_error(error, path, 0);
        text += length + (text[length] != '\0');
    }
    return true;
}

/* Where the line ends that starts at `at`: at its LF, else at a lone CR, else at `end`. */
static char *line_end(char *at, char *end)
{
    char *found = memchr(at, '\n', end - at);
    if (!found && end - at > 1)
        found = memrchr(at, '\r', end - at - 1);
    return found ? found : end;
}

bool text_stream_read(FILE *stream, size_t longest_line, LineTaker *take, void *reader,
                      GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_auto(TerminalLog) log = {0};
    while (!feof(stream)) {
        if (!append_piece(stream, text, error))
            return false;
        char *at = text->str, *end = at + text->len;
        for (char *stop; at < end && ((stop = line_end(at, end)) < end || feof(stream));
             at = stop + 1) {
            size_t length = stop - at;
            *stop = '\0';
            if (strlen(at) < length)
                return fail_not_text(error);
            if (!take(reader, clean_line(&log, at, &length), error))
                return false;
        }
        g_string_erase(text, 0, MIN(at, end) - text->str);
        if (text->len > longest_line)
            return fail(error, "this line is longer than the limit of %zu bytes", longest_line);
    }
    return true;
}

GStrv config_file_lines(const char *path, GError **error)
{
    g_autofree char *bytes = text_file_read(path, CONFIG_MAX_MIB, error);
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
