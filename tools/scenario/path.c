#include "tools/scenario/path.h"

#include <string.h>

#include "sim/error.h"

char *quoted_scan(const char **text, GError **error)
{
    const char *start = *text + 1, *end = strchr(start, **text);
    if (!end) {
        fail(error, "the quote at %s is not closed", *text);
        return NULL;
    }
    *text = end + 1;
    return g_strndup(start, end - start);
}

static bool is_word_character(const char *at)
{
    return *at == '_' || g_unichar_isalnum(g_utf8_get_char(at));
}

/* A hyphen inside a word belongs to it: flows.my-flow. */
static char *scan_word(const char **text, GError **error)
{
    const char *start = *text;
    while (is_word_character(*text) || (**text == '-' && is_word_character(*text + 1)))
        *text = g_utf8_next_char(*text);
    if (*text > start)
        return g_strndup(start, *text - start);
    fail(error, "expected a key at '%s'", start);
    return NULL;
}

static char *scan_bracket(const char **text, GError **error)
{
    const char *start = (*text)++;
    g_autofree char *step =
        **text == '"' || **text == '\'' ? quoted_scan(text, NULL) : scan_word(text, NULL);
    if (!step || **text != ']') {
        fail(error, "expected [0] or [\"name\"] at '%s'", start);
        return NULL;
    }
    ++*text;
    return g_steal_pointer(&step);
}

GPtrArray *path_scan(const char **text, GError **error)
{
    g_autoptr(GPtrArray) steps = g_ptr_array_new_with_free_func(g_free);
    for (char *step = scan_word(text, error); step;) {
        g_ptr_array_add(steps, step);
        if (**text == '[') {
            step = scan_bracket(text, error);
        } else if (**text == '.') {
            ++*text;
            step = scan_word(text, error);
        } else {
            return g_steal_pointer(&steps);
        }
    }
    return NULL;
}

bool path_step_index(const char *step, unsigned *index)
{
    guint64 number;
    if (!g_ascii_string_to_unsigned(step, 10, 0, G_MAXUINT, &number, NULL))
        return false;
    *index = number;
    return true;
}
