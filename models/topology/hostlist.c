#include "models/topology/hostlist.h"

#include <stdlib.h>
#include <string.h>

#include "models/topology/graph.h"
#include "sim/error.h"

enum { MOST_DIGITS = 18, LONGEST_NAME = 256 };

#define DIGITS "0123456789"

typedef struct {
    const char *list;
    GString *name; /* the part that is already expanded */
    GPtrArray *names;
} Expansion;

static bool take_bound(const char **at, long long *value, int *digits)
{
    *at += strspn(*at, " ");
    *digits = (int)strspn(*at, DIGITS);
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

int compare_names(const char *a, const char *b)
{
    while (*a || *b) {
        size_t a_digits = strspn(a, DIGITS), b_digits = strspn(b, DIGITS);
        if (a_digits && b_digits && a_digits != b_digits)
            return a_digits < b_digits ? -1 : 1;
        size_t length = MAX(a_digits, 1);
        int order = strncmp(a, b, length);
        if (order)
            return order;
        a += length;
        b += length;
    }
    return 0;
}

static int compare_entries(const void *a, const void *b)
{
    return compare_names(*(char *const *)a, *(char *const *)b);
}

/* The length of a name without the number that ends it. */
static size_t stem_length(const char *name)
{
    size_t length = strlen(name);
    size_t stem = length;
    while (stem > 0 && length - stem < MOST_DIGITS && g_ascii_isdigit(name[stem - 1]))
        stem--;
    return stem;
}

static bool share_stem(const char *a, const char *b)
{
    size_t stem = stem_length(a);
    return a[stem] && stem == stem_length(b) && b[stem] && strncmp(a, b, stem) == 0;
}

static bool follows(const char *number, const char *next)
{
    char expected[MOST_DIGITS + 2];
    g_snprintf(expected, sizeof expected, "%0*lld", (int)strlen(number),
               strtoll(number, NULL, 10) + 1);
    return g_str_equal(next, expected);
}

/* `names` share a stem. */
static void append_ranges(GString *list, char *const *names, unsigned count)
{
    size_t stem = stem_length(names[0]);
    g_string_append_len(list, names[0], (gssize)stem);
    for (unsigned first = 0, last = 0; first < count; first = ++last) {
        while (last + 1 < count && follows(names[last] + stem, names[last + 1] + stem))
            last++;
        g_string_append_printf(list, "%c%s", first ? ',' : '[', names[first] + stem);
        if (last > first)
            g_string_append_printf(list, "-%s", names[last] + stem);
    }
    g_string_append_c(list, ']');
}

char *hostlist_fold(GPtrArray *names)
{
    g_ptr_array_sort(names, compare_entries);
    g_autofree char **distinct = g_new(char *, names->len);
    unsigned count = 0;
    for (unsigned i = 0; i < names->len; i++)
        if (!count || !g_str_equal(names->pdata[i], distinct[count - 1]))
            distinct[count++] = names->pdata[i];
    GString *list = g_string_new(NULL);
    for (unsigned first = 0, end = 1; first < count; first = end++) {
        while (end < count && share_stem(distinct[first], distinct[end]))
            end++;
        if (first)
            g_string_append_c(list, ',');
        if (end - first > 1)
            append_ranges(list, distinct + first, end - first);
        else
            g_string_append(list, distinct[first]);
    }
    return g_string_free(list, FALSE);
}
