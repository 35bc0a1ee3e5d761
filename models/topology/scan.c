#include "models/topology/scan.h"

#include <errno.h>
#include <glib.h>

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
