#include "tools/sweep/grid.h"

#include <string.h>

#include "sim/error.h"
#include "sim/units.h"
#include "tools/scenario/document.h"
#include "tools/scenario/path.h"
#include "tools/sweep/quantity.h"

static void axis_free(Axis *axis)
{
    g_free(axis->key);
    g_ptr_array_unref(axis->values);
    g_ptr_array_unref(axis->labels);
    g_free(axis);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Axis, axis_free)

static bool is_quote(char character)
{
    return character == '"' || character == '\'';
}

/* The first comma outside of quotes and brackets, or the end. NULL if one of those stays open. As
 * in YAML, a quote inside a word opens nothing. */
static const char *end_of_value(const char *start)
{
    int depth = 0;
    const char *at = start;
    for (; *at && (depth > 0 || *at != ','); at++) {
        if (is_quote(*at) && (at == start || strchr(" [{,:", at[-1]))) {
            at = strchr(at + 1, *at);
            if (!at)
                return NULL;
        }
        depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
    }
    return depth > 0 ? NULL : at;
}

/* The settings of a generator stay with it: `leaf-spine:leaves=2,spines=2,pair` is two values. */
static const char *end_of_settings(const char *start, const char *end)
{
    if (!end || !memchr(start, '=', end - start) ||
        !g_regex_match_simple("^ *[\\w+-]+:", start, 0, 0))
        return end;
    while (end && g_regex_match_simple("^, *[\\w-]+=", end, 0, 0))
        end = end_of_value(end + 1);
    return end;
}

static bool split_values(const char *text, GPtrArray *values, GError **error)
{
    for (const char *start = text, *end;; start = end + 1) {
        end = end_of_settings(start, end_of_value(start));
        if (!end)
            return fail(error, "a quote or a bracket in '%s' is never closed", start);
        g_autofree char *value = g_strstrip(g_strndup(start, end - start));
        if (!*value)
            return fail(error, "a value is empty");
        if (!is_range(value))
            g_ptr_array_add(values, g_steal_pointer(&value));
        else if (!expand_range(value, MOST_RUNS, values, error))
            return false;
        if (values->len > MOST_RUNS)
            return fail(error, "more than %d values", MOST_RUNS);
        if (!*end)
            return true;
    }
}

static bool label_values(Axis *axis, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < axis->values->len; i++) {
        const char *value = axis->values->pdata[i];
        size_t length = strlen(value);
        bool quoted = length > 1 && is_quote(*value) && value[length - 1] == *value;
        char *label = quoted ? g_strndup(value + 1, length - 2) : g_strdup(value);
        g_ptr_array_add(axis->labels, label);
        if (!g_hash_table_add(seen, label))
            return fail(error, "'%s' is there twice", label);
    }
    return true;
}

static Axis *parse_axis(const char *text, GError **error)
{
    const char *rest = text;
    g_autoptr(GPtrArray) steps = path_scan(&rest, NULL);
    rest += strspn(rest, " ");
    if (!steps || *rest != '=') {
        fail(error, "expected KEY=A,B,C, such as links.speed=EDR,HDR");
        return NULL;
    }
    g_autoptr(Axis) axis = g_new(Axis, 1);
    *axis = (Axis){g_strstrip(g_strndup(text, rest - text)), g_ptr_array_new_with_free_func(g_free),
                   g_ptr_array_new_with_free_func(g_free)};
    if (!split_values(rest + 1, axis->values, error) || !label_values(axis, error))
        return NULL;
    return g_steal_pointer(&axis);
}

/* A seed that counted twice would make the intervals look narrower than they are. */
static bool add_seeds(Grid *grid, const GPtrArray *texts, GError **error)
{
    if (grid->seeds->len)
        return fail(error, "the seeds are given twice");
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_array_set_size(grid->seeds, texts->len);
    for (unsigned i = 0; i < texts->len; i++) {
        int64_t *seed = &g_array_index(grid->seeds, int64_t, i);
        if (!parse_count(texts->pdata[i], seed, error))
            return false;
        if (*seed < 0)
            return fail(error, "a seed is at least 0");
        if (!g_hash_table_add(seen, seed))
            return fail(error, "'%s' is there twice", (char *)texts->pdata[i]);
    }
    return true;
}

static bool parse_seeds(Grid *grid, const char *text, GError **error)
{
    int64_t count = 0;
    bool is_count = parse_count(text, &count, NULL) && count >= 0;
    if (is_count && (count < 1 || count > MOST_RUNS))
        return fail(error, "give from 1 to %d seeds; seed %s alone is %s..%s", MOST_RUNS, text,
                    text, text);
    g_autofree char *list = is_count ? g_strdup_printf("1..%d", (int)count) : g_strdup(text);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    return split_values(list, texts, error) && add_seeds(grid, texts, error);
}

static bool same_key(const char *a, const char *b)
{
    g_autoptr(GPtrArray) left = path_scan(&a, NULL);
    g_autoptr(GPtrArray) right = path_scan(&b, NULL);
    bool same = left->len == right->len;
    for (unsigned i = 0; same && i < left->len; i++) {
        g_autofree char *one = doc_fold_key(left->pdata[i]);
        g_autofree char *other = doc_fold_key(right->pdata[i]);
        same = g_str_equal(one, other);
    }
    return same;
}

static bool add_axis(Grid *grid, const char *text, GError **error)
{
    g_autoptr(Axis) axis = parse_axis(text, error);
    if (!axis)
        return false;
    if (same_key(axis->key, "seed"))
        return add_seeds(grid, axis->labels, error);
    for (unsigned i = 0; i < grid->axes->len; i++)
        if (same_key(axis->key, ((Axis *)grid->axes->pdata[i])->key))
            return fail(error, "'%s' is varied twice; list all of its values at once", axis->key);
    g_ptr_array_add(grid->axes, g_steal_pointer(&axis));
    return true;
}

static bool count_runs(Grid *grid, GError **error)
{
    grid->runs_per_point = MAX(grid->seeds->len, 1);
    double points = 1;
    for (unsigned i = 0; i < grid->axes->len; i++)
        points *= ((Axis *)grid->axes->pdata[i])->values->len;
    if (points * grid->runs_per_point > MOST_RUNS)
        return fail(error, "the grid has %.15g runs, and the limit is %d",
                    points * grid->runs_per_point, MOST_RUNS);
    grid->points = (unsigned)points;
    return true;
}

static bool parse_option(Grid *grid, const char *option, const char *text,
                         bool (*parse)(Grid *, const char *, GError **), GError **error)
{
    if (g_utf8_validate(text, -1, NULL) ? parse(grid, text, error) : fail(error, "not UTF-8 text"))
        return true;
    g_prefix_error(error, "%s %s: ", option, text);
    return false;
}

Grid *grid_parse(const char *const *varied, const char *seeds, GError **error)
{
    g_autoptr(Grid) grid = g_new0(Grid, 1);
    grid->axes = g_ptr_array_new_with_free_func((GDestroyNotify)axis_free);
    grid->seeds = g_array_new(FALSE, FALSE, sizeof(int64_t));
    for (; varied && *varied; varied++)
        if (!parse_option(grid, "--vary", *varied, add_axis, error))
            return NULL;
    if (seeds && !parse_option(grid, "--seeds", seeds, parse_seeds, error))
        return NULL;
    return count_runs(grid, error) ? g_steal_pointer(&grid) : NULL;
}

void grid_free(Grid *grid)
{
    g_ptr_array_unref(grid->axes);
    g_array_unref(grid->seeds);
    g_free(grid);
}

unsigned grid_position(const Grid *grid, unsigned point, unsigned axis)
{
    for (unsigned i = grid->axes->len - 1; i > axis; i--)
        point /= ((Axis *)grid->axes->pdata[i])->values->len;
    return point % ((Axis *)grid->axes->pdata[axis])->values->len;
}

GStrv grid_assignments(const Grid *grid, unsigned point)
{
    GStrv assignments = g_new0(char *, grid->axes->len + 1);
    for (unsigned i = 0; i < grid->axes->len; i++) {
        const Axis *axis = grid->axes->pdata[i];
        assignments[i] =
            g_strconcat(axis->key, "=", axis->values->pdata[grid_position(grid, point, i)], NULL);
    }
    return assignments;
}
