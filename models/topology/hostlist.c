#include "models/topology/hostlist.h"

#include <stdlib.h>
#include <string.h>

#include "models/topology/graph.h"
#include "sim/error.h"

enum { MOST_DIGITS = 18, LONGEST_NAME = 256 };

typedef struct {
    const char *list;
    GString *name; /* the part that is already expanded */
    GPtrArray *names;
} Expansion;

static bool take_bound(const char **at, long long *value, int *digits)
{
    *at += strspn(*at, " ");
    *digits = (int)strspn(*at, "0123456789");
    *value = strtoll(*at, NULL, 10);
    *at += *digits;
    *at += strspn(*at, " ");
    return *digits > 0 && *digits <= MOST_DIGITS;
}

static bool expand(Expansion *expansion, const char *at, const char *end, GError **error);

/* `at` is on the opening bracket. */
static bool expand_ranges(Expansion *expansion, const char *at, const char *end, GError **error)
{
    const char *close = memchr(at, ']', end - at);
    size_t prefix = expansion->name->len;
    do {
        long long first, last;
        int width, digits;
        at++;
        bool valid = take_bound(&at, &first, &width);
        last = first;
        if (valid && *at == '-') {
            at++;
            valid = take_bound(&at, &last, &digits);
        }
        if (!valid || !close || first > last || (*at != ',' && at != close))
            return fail(error, "'%s' has a bad range; ranges read [0-7] or [1,3,10-12]",
                        expansion->list);
        for (long long number = first; number <= last; number++) {
            g_string_truncate(expansion->name, prefix);
            g_string_append_printf(expansion->name, "%0*lld", width, number);
            if (!expand(expansion, close + 1, end, error))
                return false;
        }
    } while (at != close);
    return true;
}

static bool expand(Expansion *expansion, const char *at, const char *end, GError **error)
{
    const char *bracket = memchr(at, '[', end - at);
    g_string_append_len(expansion->name, at, (bracket ? bracket : end) - at);
    if (expansion->name->len > LONGEST_NAME)
        return fail(error, "a name is longer than %d characters", LONGEST_NAME);
    if (bracket)
        return expand_ranges(expansion, bracket, end, error);
    if (expansion->names->len == TOPO_MAX_NODES)
        return fail(error, "'%s' stands for more than %d names", expansion->list, TOPO_MAX_NODES);
    g_ptr_array_add(expansion->names, g_strstrip(g_strdup(expansion->name->str)));
    return true;
}

/* The first comma outside brackets, or the end of the text. */
static const char *item_end(const char *at)
{
    for (bool inside = false; *at && (inside || *at != ','); at++)
        inside = *at == '[' || (inside && *at != ']');
    return at;
}

GPtrArray *hostlist_expand(const char *list, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) name = g_string_new(NULL);
    Expansion expansion = {list, name, names};
    for (const char *at = list;; at++) {
        const char *end = item_end(at);
        g_string_truncate(name, 0);
        if (!expand(&expansion, at, end, error))
            return NULL;
        if (!*end)
            return g_steal_pointer(&names);
        at = end;
    }
}
