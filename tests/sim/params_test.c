#include "sim/params.h"
#include "sim/time.h"
#include "tests/support/test.h"

typedef struct {
    bool fast;
    int op;
    int64_t retry_count;
    SimTime delay;
    char *name;
    GStrv hosts;
} Settings;

static const Param params[] = {
    {"fast", PARAM_FLAG, offsetof(Settings, fast), .fallback = "yes"},
    {"op", PARAM_CHOICE, offsetof(Settings, op), .choices = (const char *[]){"a", "b-c", NULL}},
    {"retry_count", PARAM_COUNT, offsetof(Settings, retry_count), .fallback = "7", .max = "7"},
    {"delay", PARAM_TIME, offsetof(Settings, delay), .fallback = "1us", .min = "1ns"},
    {"name", PARAM_TEXT, offsetof(Settings, name), .fallback = "first"},
    {"hosts", PARAM_LIST, offsetof(Settings, hosts), .fallback = NULL},
};
static const ParamGroup group = {params, G_N_ELEMENTS(params)};

static bool set(Settings *settings, const char *name, const char *text, GError **error)
{
    const Param *param = params_find(&group, name, error);
    return param && param_set(param, settings, text, error);
}

TEST(a_copy_takes_only_the_masked_fields_and_owns_them)
{
    Settings from, to;
    params_init(&group, &from);
    params_init(&group, &to);
    ck_assert(set(&from, "OP", "B_C", NULL) && set(&from, "Retry-Count", "3", NULL));
    ck_assert(set(&from, "hosts", "h0", NULL) && set(&from, "hosts", "h1", NULL));
    ck_assert(set(&from, "name", "second", NULL));
    params_copy(&group, &to, &from, ~params_bit(&group, "retry_count"));
    params_clear(&group, &from);
    ck_assert(to.fast);
    ck_assert_int_eq(to.op, 1);
    ck_assert_int_eq(to.retry_count, 7);
    ck_assert_int_eq(to.delay, 1000000);
    ck_assert_str_eq(to.name, "second");
    ck_assert(g_strv_equal((const char **)to.hosts, (const char *[]){"h0", "h1", NULL}));
    params_clear(&group, &to);
}

static const struct {
    const char *name, *text, *cause;
} refusals[] = {
    {"dealy", "1us", "did you mean 'delay'?"},
    {"delay", "999ps", "at least 1ns"},
    {"retry_count", "8", "0 to 7"},
    {"retry_count", "-1", "0 to 7"},
    {"op", "other", "known: a, b-c"},
    {"fast", "maybe", "neither true nor false"},
};

TEST_ROWS(a_bad_setting_is_refused_with_its_cause, G_N_ELEMENTS(refusals))
{
    Settings settings = {0};
    g_autoptr(GError) error = NULL;
    ck_assert(!set(&settings, refusals[_i].name, refusals[_i].text, &error));
    assert_contains(error->message, refusals[_i].cause);
}
