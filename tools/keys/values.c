#include "tools/keys/values.h"

#include <string.h>

#include "sim/units.h"
#include "tools/keys/offers.h"

#define NUMBER "[-+]?(0x[0-9a-f]+|([0-9][0-9_]*\\.?[0-9_]*|\\.[0-9][0-9_]*)(e[-+]?[0-9]+)?)"
#define QUANTITY(units) NUMBER "\\s*(" units ")"
#define OR_ZERO "|[-+]?(0x)?[0._]+(e[-+]?[0-9]+)?"

const char *const type_names[] = {
    [PARAM_FLAG] = "flag", [PARAM_CHOICE] = "choice", [PARAM_COUNT] = "integer",
    [PARAM_SIZE] = "size", [PARAM_TIME] = "time",     [PARAM_LENGTH] = "length",
    [PARAM_RATE] = "rate", [PARAM_RATIO] = "number",  [PARAM_TEXT] = "text",
    [PARAM_LIST] = "list",
};

/* What a value may be, as YAML's plain scalar and as text. Patterns are in lower case. */
static const struct {
    const char *plain, *pattern, *wanted;
} types[] = {
    [PARAM_FLAG] = {"{\"enum\": [true, false, 0, 1]}", "true|false|yes|no|on|off|0|1",
                    "true or false"},
    [PARAM_COUNT] = {"{\"type\": \"integer\"}", NUMBER, "a whole number"},
    [PARAM_SIZE] = {"{\"type\": \"integer\"}", QUANTITY("([kmgt]i?)?(b|bytes?)|[kmgt]i|"),
                    "a size, such as 4096, 64KiB or 2MB"},
    [PARAM_TIME] = {"{\"const\": 0}",
                    QUANTITY("[pnuµμm]?s(ecs?)?|(pico|nano|micro|milli)?seconds?|min(ute)?s?|hr?|"
                             "hours?") OR_ZERO,
                    "a time, such as 100ns, 5us, 2ms or 1s"},
    [PARAM_LENGTH] = {"{\"const\": 0}",
                      QUANTITY("[mck]?m|ft|foot|feet|(kilo)?met(re|er)s?") OR_ZERO,
                      "a length, such as 50cm, 3m or 10km"},
    [PARAM_RATE] = {"{\"const\": 0}", QUANTITY("([kmgt]i?)?(bps|(b|bits?|bytes?)/s(ec)?)") OR_ZERO,
                    "a rate, such as 50Gb/s or 12GB/s"},
    [PARAM_RATIO] = {"{\"type\": \"number\"}", QUANTITY("%|"),
                     "a number, such as 0.25, 1e-12 or 5%"},
};

/* JSON Schema's patterns have no flag for this. */
static char *in_any_case(const char *pattern)
{
    GString *result = g_string_new(NULL);
    for (const char *at = pattern; *at; at++) {
        size_t length = *at == '[' ? strcspn(at, "]") : 0;
        if (length) {
            g_autofree char *letters = g_ascii_strup(at + 1, (gssize)length - 1);
            g_string_append_len(result, at, (gssize)length);
            g_string_append_printf(result, "%s]", letters + strcspn(letters, G_CSET_A_2_Z));
            at += length;
        } else if (*at == '\\') {
            g_string_append_len(result, at++, 2);
        } else if (g_ascii_isalpha(*at)) {
            g_string_append_printf(result, "[%c%c]", g_ascii_tolower(*at), g_ascii_toupper(*at));
        } else {
            g_string_append_c(result, *at);
        }
    }
    return g_string_free(result, FALSE);
}

char *word_pattern(const char *word)
{
    g_autofree char *escaped = g_regex_escape_string(word, -1);
    g_auto(GStrv) parts = g_strsplit_set(escaped, "-_", -1);
    g_autofree char *joined = g_strjoinv("[-_]", parts);
    return in_any_case(joined);
}

/* Editors built on VS Code's validator show the message in place of the pattern. */
static json_t *text_schema(const char *pattern, const char *wanted)
{
    g_autofree char *message = g_strdup_printf("Expected %s.", wanted);
    return json_pack("{s:s, s:s++, s:s, s:s}", "type", "string", "pattern", "^\\s*(", pattern,
                     ")\\s*$", "patternErrorMessage", message, "errorMessage", message);
}

json_t *reference(const char *definition)
{
    return json_pack("{s:s+}", "$ref", "#/definitions/", definition);
}

json_t *one_or_many(const char *definition)
{
    return json_pack("{s:{s:s}, s:{s:o}, s:o}", "if", "type", "array", "then", "items",
                     reference(definition), "else", reference(definition));
}

void define_value_types(json_t *definitions)
{
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (!types[i].pattern)
            continue;
        g_autofree char *pattern = in_any_case(types[i].pattern);
        json_object_set_new(definitions, type_names[i],
                            json_pack("{s:[o, o]}", "anyOf", text_schema(pattern, types[i].wanted),
                                      json_loads(types[i].plain, 0, NULL)));
    }
    /* `true` may be a name, but editors would offer it if it were among the types. */
    json_object_set_new(definitions, "text",
                        json_pack("{s:{s:s}, s:{s:[s, s]}}", "if", "type", "boolean", "else",
                                  "type", "string", "number"));
    json_object_set_new(definitions, "list", one_or_many("text"));
}

char *range_text(const Param *param)
{
    if (param->type == PARAM_CHOICE)
        return g_strjoinv(", ", (char **)param->choices);
    if (param->max)
        return g_strdup_printf("%s to %s", param->min ? param->min : "0", param->max);
    return param->min ? g_strdup_printf("%s or more", param->min) : g_strdup("");
}

/* The value that YAML makes of `text`, as far as JSON's numbers and booleans go. */
static json_t *plain_value(const char *text)
{
    json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
    return value ? value : json_string(text);
}

static json_t *plain_values(char *const *texts)
{
    json_t *values = json_array();
    for (; *texts; texts++)
        json_array_append_new(values, plain_value(*texts));
    return values;
}

static json_t *choice_schema(const Param *param)
{
    g_autoptr(GString) pattern = g_string_new(NULL);
    for (const char *const *choice = param->choices; *choice; choice++) {
        g_autofree char *word = word_pattern(*choice);
        g_string_append_printf(pattern, "%s%s", pattern->len ? "|" : "", word);
    }
    g_autofree char *choices = range_text(param);
    g_autofree char *wanted = g_strconcat("one of ", choices, NULL);
    return json_pack("{s:[o, {s:o}]}", "anyOf", text_schema(pattern->str, wanted), "enum",
                     plain_values((char *const *)param->choices));
}

/* A `$ref` hides its neighbours, so it stands apart. */
static json_t *typed_schema(ParamType type)
{
    return json_pack("{s:[o]}", "allOf", reference(type_names[type]));
}

static void add_limit(json_t *schema, const char *keyword, ParamType type, const char *text)
{
    int64_t whole;
    double real;
    if (text && ((type == PARAM_COUNT && parse_count(text, &whole, NULL)) ||
                 (type == PARAM_SIZE && parse_size(text, &whole, NULL))))
        json_object_set_new(schema, keyword, json_integer(whole));
    else if (text && type == PARAM_RATIO && parse_ratio(text, &real, NULL))
        json_object_set_new(schema, keyword, json_real(real));
}

static json_t *description_of(const Param *param)
{
    g_autoptr(GString) text = g_string_new(param->help);
    g_autofree char *range = range_text(param);
    if (*range)
        g_string_append_printf(text, "\n\nValues: %s.", range);
    if (param->fallback)
        g_string_append_printf(text, "%sDefault: %s.", *range ? " " : "\n\n", param->fallback);
    return json_string(text->str);
}

json_t *value_schema(const ParamGroup *group, const Param *param)
{
    json_t *schema = json_pack("{s:o}", "description", description_of(param));
    if (param->fallback)
        json_object_set_new(schema, "default", plain_value(param->fallback));
    json_object_update_new(schema, param->type == PARAM_CHOICE ? choice_schema(param)
                                                               : typed_schema(param->type));
    add_limit(schema, "minimum", param->type, param->min ? param->min : "0");
    add_limit(schema, "maximum", param->type, param->max);
    g_auto(GStrv) offers = offered_values(group, param);
    if (*offers && (param->type == PARAM_TEXT || param->type == PARAM_LIST))
        json_object_set_new(schema, "examples", plain_values(offers));
    return schema;
}
