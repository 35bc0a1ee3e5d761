#include "sim/error.h"

#include <string.h>

enum { LONGEST_SUGGESTION = 80 };

G_DEFINE_QUARK(ibfab_error, ibfab_error)

bool fail(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(IBFAB_ERROR, 0, format, arguments));
    va_end(arguments);
    return false;
}

bool fail_at(GError **error, const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(IBFAB_ERROR, 0, format, arguments));
    va_end(arguments);
    return locate_error(error, file, line);
}

bool locate_error(GError **error, const char *file, int line)
{
    if (line > 0)
        g_prefix_error(error, "%s:%d: ", file, line);
    else
        g_prefix_error(error, "%s: ", file);
    return false;
}

/* Insertions, deletions, changes and swaps of neighbours, ignoring case. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t rows[3][LONGEST_SUGGESTION + 1];
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        const size_t *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            bool differ = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
            row[j] = MIN(above[j - 1] + differ, MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

char *suggest(const char *word, const char *const *candidates)
{
    size_t length = strlen(word);
    size_t best_distance = MAX(length / 3, 1) + 1;
    const char *best = NULL;
    for (; *candidates && length <= LONGEST_SUGGESTION; candidates++) {
        size_t candidate_length = strlen(*candidates);
        if (candidate_length > LONGEST_SUGGESTION)
            continue;
        size_t distance = edit_distance(word, length, *candidates, candidate_length);
        if (distance < best_distance) {
            best_distance = distance;
            best = *candidates;
        }
    }
    return best ? g_strdup_printf("; did you mean '%s'?", best) : g_strdup("");
}
