#include "sim/params.h"

#include <string.h>

#include "sim/error.h"
#include "sim/units.h"

/* A parsed value of any type that owns no memory. */
typedef union {
    bool flag;
    int choice;
    int64_t whole;
    double real;
} Value;

static const struct {
    size_t size;
    bool (*parse_whole)(const char *, int64_t *, GError **);
    bool (*parse_real)(const char *, double *, GError **);
} types[] = {
    [PARAM_FLAG] = {sizeof(bool), NULL, NULL},
    [PARAM_CHOICE] = {sizeof(int), NULL, NULL},
    [PARAM_COUNT] = {sizeof(int64_t), parse_count, NULL},
    [PARAM_SIZE] = {sizeof(int64_t), parse_size, NULL},
    [PARAM_TIME] = {sizeof(SimTime), parse_time, NULL},
    [PARAM_LENGTH] = {sizeof(double), NULL, parse_length},
    [PARAM_RATE] = {sizeof(double), NULL, parse_rate},
    [PARAM_RATIO] = {sizeof(double), NULL, parse_ratio},
    [PARAM_TEXT] = {sizeof(char *), NULL, NULL},
    [PARAM_LIST] = {sizeof(GStrv), NULL, NULL},
};

static void *field_of(const Param *param, const void *settings)
{
    return (char *)settings + param->offset;
}

static char fold(char letter)
{
    return letter == '-' ? '_' : g_ascii_tolower(letter);
}

bool same_word(const char *a, const char *b)
{
    for (; *a == *b || fold(*a) == fold(*b); a++, b++)
        if (!*a)
            return true;
    return false;
}

static bool fail_unknown(const char *word, const char *const *words, const char *what,
                         GError **error)
{
    g_autofree char *hint = suggest(word, words);
    g_autofree char *list = g_strjoinv(", ", (char **)words);
    return fail(error, "unknown %s '%s' (known: %s)%s", what, word, list, hint);
}

bool find_word(const char *word, const char *const *words, const char *what, int *index,
               GError **error)
{
    for (int i = 0; words[i]; i++) {
        if (same_word(word, words[i])) {
            *index = i;
            return true;
        }
    }
    return error && fail_unknown(word, words, what, error);
}

bool parse_choice(const char *text, const char *const *choices, int *index, GError **error)
{
    g_autofree char *word = g_strstrip(g_strdup(text));
    return find_word(word, choices, "value", index, error);
}

static bool parse_flag(const char *text, bool *flag, GError **error)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1", NULL};
    int index;
    if (!parse_choice(text, words, &index, NULL))
        return fail(error, "'%s' is neither true nor false", text);
    *flag = index % 2;
    return true;
}

static bool parse_value(const Param *param, const char *text, Value *value, GError **error)
{
    if (param->type == PARAM_FLAG)
        return parse_flag(text, &value->flag, error);
    if (param->type == PARAM_CHOICE)
        return parse_choice(text, param->choices, &value->choice, error);
    if (types[param->type].parse_whole)
        return types[param->type].parse_whole(text, &value->whole, error);
    return types[param->type].parse_real(text, &value->real, error);
}

/* The sign of value - limit. */
static int compare_with(const Param *param, Value value, const char *limit_text)
{
    Value limit;
    if (!parse_value(param, limit_text, &limit, NULL))
        g_error("parameter '%s' declares a bad limit", param->name);
    if (types[param->type].parse_whole)
        return (value.whole > limit.whole) - (value.whole < limit.whole);
    return (value.real > limit.real) - (value.real < limit.real);
}

static bool check_range(const Param *param, const char *text, Value value, GError **error)
{
    if (param->type == PARAM_FLAG || param->type == PARAM_CHOICE)
        return true;
    const char *min = param->min ? param->min : "0";
    if (compare_with(param, value, min) >= 0 &&
        (!param->max || compare_with(param, value, param->max) <= 0))
        return true;
    if (param->max)
        return fail(error, "'%s' is out of range: %s to %s", text, min, param->max);
    return fail(error, "'%s' is out of range: at least %s", text, min);
}

static void clear_field(const Param *param, void *settings)
{
    void *field = field_of(param, settings);
    if (param->type == PARAM_TEXT)
        g_free(*(char **)field);
    if (param->type == PARAM_LIST)
        g_strfreev(*(GStrv *)field);
    memset(field, 0, types[param->type].size);
}

void param_set_list(const Param *param, void *settings, const char *const *items)
{
    clear_field(param, settings);
    *(GStrv *)field_of(param, settings) = g_strdupv((GStrv)items);
}

static void append_item(GStrv *list, const char *text)
{
    unsigned length = *list ? g_strv_length(*list) : 0;
    *list = g_renew(char *, *list, length + 2);
    (*list)[length] = g_strdup(text);
    (*list)[length + 1] = NULL;
}

bool param_set(const Param *param, void *settings, const char *text, GError **error)
{
    void *field = field_of(param, settings);
    if (param->type == PARAM_LIST) {
        append_item(field, text);
        return true;
    }
    if (param->type == PARAM_TEXT) {
        clear_field(param, settings);
        *(char **)field = g_strdup(text);
        return true;
    }
    Value value = {.whole = 0};
    if (!parse_value(param, text, &value, error) || !check_range(param, text, value, error))
        return false;
    memcpy(field, &value, types[param->type].size);
    return true;
}

void params_init(const ParamGroup *group, void *settings)
{
    for (const Param *param = group->params; param < group->params + group->count; param++) {
        memset(field_of(param, settings), 0, types[param->type].size);
        if (param->fallback && !param_set(param, settings, param->fallback, NULL))
            g_error("parameter '%s' declares a bad default", param->name);
    }
}

void params_clear(const ParamGroup *group, void *settings)
{
    for (size_t i = 0; i < group->count; i++)
        if (group->params[i].type == PARAM_TEXT || group->params[i].type == PARAM_LIST)
            clear_field(&group->params[i], settings);
}

const Param *params_find(const ParamGroup *group, const char *name, GError **error)
{
    for (size_t i = 0; i < group->count; i++)
        if (same_word(name, group->params[i].name))
            return &group->params[i];
    if (!error)
        return NULL;
    g_autofree const char **names = g_new0(const char *, group->count + 1);
    for (size_t i = 0; i < group->count; i++)
        names[i] = group->params[i].name;
    fail_unknown(name, names, "key", error);
    return NULL;
}

ParamMask params_bit(const ParamGroup *group, const char *name)
{
    const Param *param = params_find(group, name, NULL);
    g_assert(param);
    return (ParamMask)1 << (param - group->params);
}

void params_copy(const ParamGroup *group, void *to, const void *from, ParamMask mask)
{
    for (size_t i = 0; i < group->count; i++) {
        const Param *param = &group->params[i];
        const void *field = field_of(param, from);
        if (!(mask >> i & 1))
            continue;
        if (param->type == PARAM_LIST)
            param_set_list(param, to, *(const char *const *const *)field);
        else if (param->type == PARAM_TEXT)
            param_set(param, to, *(char *const *)field, NULL);
        else
            memcpy(field_of(param, to), field, types[param->type].size);
    }
}
