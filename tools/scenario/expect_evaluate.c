/* Values are JSON. A value that this run lacks is `absent`, which spreads through arithmetic and
 * fails every comparison, so that a mistyped key under a null can never pass. */
#include <math.h>

#include "sim/error.h"
#include "tools/scenario/expect.h"
#include "tools/scenario/path.h"

/* Keys that the results hold only when there is something to tell, and that else read as null. */
static const char *const optional_keys[] = {"error", "receive_error", NULL};

#define LARGEST_EXACT_WHOLE 9e15

/* Sets `*value` to a new reference, or to NULL where it is absent. */
static bool evaluate(const Term *term, json_t *results, json_t **value, GError **error);

static const char *kind_of(const json_t *value)
{
    static const char *const kinds[] = {
        [JSON_OBJECT] = "a group of keys", [JSON_ARRAY] = "a list",  [JSON_STRING] = "text",
        [JSON_INTEGER] = "a number",       [JSON_REAL] = "a number", [JSON_TRUE] = "true or false",
        [JSON_FALSE] = "true or false",    [JSON_NULL] = "null",
    };
    return kinds[json_typeof(value)];
}

static bool fail_to_follow(const Term *term, unsigned step, json_t *parent, GError **error)
{
    enum { MOST_KEYS_LISTED = 24 };
    const char *wanted = term->steps->pdata[step];
    const char *place = step ? term->steps->pdata[step - 1] : "the results";
    if (!json_is_object(parent))
        return fail(error, "%s: '%s' is %s, with no '%s'%s", term->text, place, kind_of(parent),
                    wanted, json_is_array(parent) ? "; use [0] or .length" : "");
    g_autofree const char **keys = g_new0(const char *, json_object_size(parent) + 1);
    size_t count = 0;
    for (void *at = json_object_iter(parent); at; at = json_object_iter_next(parent, at))
        keys[count++] = json_object_iter_key(at);
    g_autofree char *hint = suggest(wanted, keys);
    if (!*hint && term->steps->len == 1)
        return fail(error, "no '%s' in the results; text needs quotes, as in \"%s\"", wanted,
                    wanted);
    if (*hint || count == 0 || count > MOST_KEYS_LISTED)
        return fail(error, "%s: no '%s' in %s%s", term->text, wanted, place, hint);
    g_autofree char *list = g_strjoinv(", ", (char **)keys);
    return fail(error, "%s: no '%s' in %s, which has: %s", term->text, wanted, place, list);
}

/* One step down from a value that is present and not null. */
static bool follow_step(const Term *term, unsigned step, json_t *parent, json_t **child,
                        GError **error)
{
    const char *key = term->steps->pdata[step];
    unsigned index;
    if (json_object_get(parent, key))
        *child = json_incref(json_object_get(parent, key));
    else if (json_is_array(parent) && path_step_index(key, &index))
        *child = json_incref(json_array_get(parent, index));
    else if (g_str_equal(key, "length") && (json_is_array(parent) || json_is_object(parent)))
        *child = json_integer(json_array_size(parent) + json_object_size(parent));
    else if (json_object_get(parent, "status") && g_strv_contains(optional_keys, key))
        *child = json_null();
    else
        return fail_to_follow(term, step, parent, error);
    return true;
}

static bool follow_path(const Term *term, json_t *results, json_t **value, GError **error)
{
    *value = json_incref(results);
    for (unsigned step = 0; *value && step < term->steps->len; step++) {
        json_auto_t *parent = g_steal_pointer(value);
        if (!json_is_null(parent) && !follow_step(term, step, parent, value, error))
            return false;
    }
    return true;
}

/* A long double holds every counter exactly. NaN stands for what is absent or null. */
static long double number_of(const json_t *value)
{
    if (json_is_integer(value))
        return json_integer_value(value);
    return json_is_real(value) ? json_real_value(value) : NAN;
}

static bool check_number(const Term *term, const json_t *value, GError **error)
{
    if (!value || json_is_null(value) || json_is_number(value))
        return true;
    return fail(error, "%s is %s, not a number", term->text, kind_of(value));
}

static json_t *calculate(char operation, long double a, long double b)
{
    long double result = operation == '+'   ? a + b
                         : operation == '-' ? a - b
                         : operation == '*' ? a * b
                                            : a / b;
    if (fabsl(result) < LARGEST_EXACT_WHOLE && result == truncl(result))
        return json_integer((json_int_t)result);
    return json_real((double)result); /* NULL, so absent, unless finite */
}

static bool evaluate(const Term *term, json_t *results, json_t **value, GError **error)
{
    if (term->steps)
        return follow_path(term, results, value, error);
    if (term->literal) {
        *value = json_incref(term->literal);
        return true;
    }
    json_auto_t *left = NULL;
    json_auto_t *right = NULL;
    if (!evaluate(term->left, results, &left, error) || !check_number(term->left, left, error) ||
        !evaluate(term->right, results, &right, error) || !check_number(term->right, right, error))
        return false;
    *value = calculate(term->operation, number_of(left), number_of(right));
    return true;
}

static bool numbers_agree(const Expectation *expectation, long double a, long double b)
{
    long double slack = expectation->tolerance * (expectation->tolerance_is_share ? fabsl(b) : 1);
    const bool verdicts[] = {
        [EQUAL] = a == b,    [NEARLY_EQUAL] = fabsl(a - b) <= slack,
        [UNEQUAL] = a != b,  [AT_MOST] = a <= b,
        [AT_LEAST] = a >= b, [BELOW] = (a < b),
        [ABOVE] = (a > b),
    };
    return verdicts[expectation->comparison];
}

static bool compare(const Expectation *expectation, const json_t *left, const json_t *right,
                    bool *holds, GError **error)
{
    bool any_type = expectation->comparison == EQUAL || expectation->comparison == UNEQUAL;
    if (!any_type && !(check_number(expectation->left, left, error) &&
                       check_number(expectation->right, right, error)))
        return false;
    if (!left || !right) {
        *holds = false;
    } else if (!any_type || (json_is_number(left) && json_is_number(right))) {
        *holds = numbers_agree(expectation, number_of(left), number_of(right));
    } else if (json_is_null(left) || json_is_null(right) ||
               g_str_equal(kind_of(left), kind_of(right))) {
        *holds = json_equal(left, right) == (expectation->comparison == EQUAL);
    } else {
        return fail(error, "%s is %s, but %s is %s", expectation->left->text, kind_of(left),
                    expectation->right->text, kind_of(right));
    }
    return true;
}

json_t *expectation_evaluate(const Expectation *expectation, json_t *results, GError **error)
{
    json_auto_t *left = NULL;
    json_auto_t *right = NULL;
    bool holds = false;
    if (!evaluate(expectation->left, results, &left, error) ||
        !evaluate(expectation->right, results, &right, error) ||
        !compare(expectation, left, right, &holds, error)) {
        locate_in(error, expectation->place);
        return NULL;
    }
    json_t *row =
        json_pack("{s:s, s:O?, s:b}", "check", expectation->text, "value", left, "ok", holds);
    if (!expectation->right->literal)
        json_object_set(row, "against", right ? right : json_null());
    return row;
}
