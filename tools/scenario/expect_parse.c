/*   line    = sum comparison sum ["within" number]
 *   sum     = product {("+" | "-") product}
 *   product = operand {("*" | "/") operand}
 *   operand = "(" sum ")" | "-" operand | number | string | true | false | null | path */
#include <string.h>

#include "sim/error.h"
#include "sim/units.h"
#include "tools/scenario/expect.h"
#include "tools/scenario/path.h"

/* A sign comes before any sign that is its prefix. */
static const char *const comparison_signs[] = {
    [EQUAL] = "==",    [NEARLY_EQUAL] = "~=", [UNEQUAL] = "!=", [AT_MOST] = "<=",
    [AT_LEAST] = ">=", [BELOW] = "<",         [ABOVE] = ">",
};

typedef struct {
    Expectation *expectation;
    const char *at;
    GPtrArray *quantities; /* terms whose unit is resolved once the line's paths are known */
    GError **error;
} Parser;

static Term *parse_sum(Parser *parser);

static void free_term(void *data)
{
    Term *term = data;
    g_free(term->text);
    json_decref(term->literal);
    if (term->steps)
        g_ptr_array_unref(term->steps);
    g_free(term);
}

/* Keeps a term that was typed from `start` up to where the parser is. */
static Term *add_term(Parser *parser, const char *start, Term term)
{
    term.text = g_strstrip(g_strndup(start, parser->at - start));
    Term *kept = g_memdup2(&term, sizeof term);
    g_ptr_array_add(parser->expectation->terms, kept);
    return kept;
}

static char peek(Parser *parser)
{
    while (g_unichar_isspace(g_utf8_get_char(parser->at)))
        parser->at = g_utf8_next_char(parser->at);
    return *parser->at;
}

static bool take(Parser *parser, const char *word)
{
    bool found = peek(parser) && g_ascii_strncasecmp(parser->at, word, strlen(word)) == 0;
    if (found)
        parser->at += strlen(word);
    return found;
}

static Term *fail_to_find(Parser *parser, const char *wanted)
{
    if (peek(parser))
        fail(parser->error, "expected %s at '%s'", wanted, parser->at);
    else
        fail(parser->error, "expected %s after '%s'", wanted, parser->expectation->text);
    return NULL;
}

/* Digits, then whatever unit follows them, with or without a space. */
static void skip_quantity(Parser *parser)
{
    char *end;
    g_ascii_strtod(parser->at, &end);
    parser->at = end + strspn(end, "0123456789_");
    peek(parser);
    if (g_ascii_strncasecmp(parser->at, "within", strlen("within")) == 0 || take(parser, "%"))
        return;
    const char *unit = parser->at;
    while (g_unichar_isalpha(g_utf8_get_char(parser->at)))
        parser->at = g_utf8_next_char(parser->at);
    if (parser->at > unit && g_str_has_prefix(parser->at, "/s") && !g_ascii_isalpha(parser->at[2]))
        parser->at += strlen("/s");
}

static Term *parse_number(Parser *parser)
{
    const char *start = parser->at;
    if (!g_ascii_isdigit(*start) && *start != '.')
        return fail_to_find(parser, "a number");
    skip_quantity(parser);
    Term *term = add_term(parser, start, (Term){0});
    int64_t count;
    double ratio;
    if (parse_count(term->text, &count, NULL))
        term->literal = json_integer(count);
    else if (parse_ratio(term->text, &ratio, NULL))
        term->literal = json_real(ratio);
    else
        g_ptr_array_add(parser->quantities, term);
    return term;
}

static Term *parse_string(Parser *parser)
{
    const char *start = parser->at;
    g_autofree char *text = quoted_scan(&parser->at, parser->error);
    return text ? add_term(parser, start, (Term){.literal = json_string(text)}) : NULL;
}

static Term *parse_path_or_word(Parser *parser)
{
    const char *start = parser->at;
    GPtrArray *steps = path_scan(&parser->at, parser->error);
    if (!steps)
        return NULL;
    Term *term = add_term(parser, start, (Term){.steps = steps});
    g_autofree char *word = g_ascii_strdown(term->text, -1);
    if (g_strv_contains((const char *[]){"true", "false", "null", NULL}, word)) {
        term->literal = json_loads(word, JSON_DECODE_ANY, NULL);
        g_clear_pointer(&term->steps, g_ptr_array_unref);
    }
    return term;
}

static Term *parse_operand(Parser *parser)
{
    char first = peek(parser);
    const char *start = parser->at;
    if (take(parser, "(")) {
        Term *inside = parse_sum(parser);
        return !inside || take(parser, ")") ? inside : fail_to_find(parser, "')'");
    }
    if (take(parser, "-")) {
        Term *zero = add_term(parser, start, (Term){.literal = json_integer(0)});
        Term negation = {.operation = '-', .left = zero, .right = parse_operand(parser)};
        return negation.right ? add_term(parser, start, negation) : NULL;
    }
    if (g_ascii_isdigit(first) || first == '.')
        return parse_number(parser);
    if (first == '"' || first == '\'')
        return parse_string(parser);
    if (g_ascii_isalpha(first))
        return parse_path_or_word(parser);
    return fail_to_find(parser, "a path, a number or \"text\"");
}

static Term *parse_chain(Parser *parser, const char *operations, Term *(*parse_part)(Parser *))
{
    const char *start = parser->at;
    Term *term = parse_part(parser);
    while (term && peek(parser) && strchr(operations, *parser->at)) {
        Term next = {.operation = *parser->at++, .left = term};
        next.right = parse_part(parser);
        term = next.right ? add_term(parser, start, next) : NULL;
    }
    return term;
}

static Term *parse_product(Parser *parser)
{
    return parse_chain(parser, "*/", parse_operand);
}

static Term *parse_sum(Parser *parser)
{
    return parse_chain(parser, "+-", parse_product);
}

static bool parse_comparison(Parser *parser)
{
    for (size_t i = 0; i < G_N_ELEMENTS(comparison_signs); i++) {
        parser->expectation->comparison = i;
        if (take(parser, comparison_signs[i]))
            return true;
    }
    return fail_to_find(parser, "one of == != < <= > >= ~=");
}

/* Whether a key in one of the line's paths is `unit`, or ends with "_unit". */
static bool reads_unit(const Expectation *expectation, const char *unit)
{
    for (unsigned i = 0; i < expectation->terms->len; i++) {
        const Term *term = expectation->terms->pdata[i];
        for (unsigned j = 0; term->steps && j < term->steps->len; j++) {
            const char *step = term->steps->pdata[j], *last_word = strrchr(step, '_');
            if (g_ascii_strcasecmp(last_word ? last_word + 1 : step, unit) == 0)
                return true;
        }
    }
    return false;
}

/* Converts 5us, 1MiB or 50Gb/s to the unit that the line's paths carry in their names. */
static bool resolve_quantity(const Expectation *expectation, Term *term, GError **error)
{
    int64_t whole;
    double rate;
    if (reads_unit(expectation, "ns") && parse_time(term->text, &whole, NULL))
        term->literal = json_real(sim_to_ns(whole));
    else if (reads_unit(expectation, "bytes") && parse_size(term->text, &whole, NULL))
        term->literal = json_integer(whole);
    else if (reads_unit(expectation, "gbps") && parse_rate(term->text, &rate, NULL))
        term->literal = json_real(rate / 1e9);
    else
        return fail(error,
                    "cannot use '%s' here: 5us goes with a key in ns, 1MiB with bytes and 50Gb/s "
                    "with gbps; text needs quotes, as in \"%s\"",
                    term->text, term->text);
    return true;
}

static bool parse_right_side(Parser *parser)
{
    return parse_comparison(parser) && (parser->expectation->right = parse_sum(parser));
}

static bool parse_line(Parser *parser, bool compares)
{
    Expectation *expectation = parser->expectation;
    expectation->left = expectation->right = parse_sum(parser);
    if (!expectation->left || (compares && !parse_right_side(parser)))
        return false;
    const Term *tolerance = NULL;
    if (expectation->comparison == NEARLY_EQUAL) {
        if (!take(parser, "within"))
            return fail_to_find(parser, "a tolerance, such as 'within 0.5%',");
        peek(parser);
        tolerance = parse_number(parser);
        if (!tolerance)
            return false;
    }
    if (peek(parser))
        return fail_to_find(parser, "the end of the line");
    for (unsigned i = 0; i < parser->quantities->len; i++)
        if (!resolve_quantity(expectation, parser->quantities->pdata[i], parser->error))
            return false;
    if (tolerance) {
        expectation->tolerance = json_number_value(tolerance->literal);
        expectation->tolerance_is_share = g_str_has_suffix(tolerance->text, "%");
    }
    return expectation_reads(expectation, (const char *[]){NULL}) ||
           fail(parser->error, "'%s' reads nothing from the results", expectation->text);
}

static Expectation *parse(const char *text, bool compares, Place place, GError **error)
{
    if (strlen(text) > EXPECT_MAX_LENGTH) {
        fail_in(error, place, "an expectation is at most %d characters long", EXPECT_MAX_LENGTH);
        return NULL;
    }
    g_autoptr(Expectation) expectation = g_new0(Expectation, 1);
    expectation->text = g_strstrip(g_strdup(text));
    expectation->place = place;
    expectation->terms = g_ptr_array_new_with_free_func(free_term);
    g_autoptr(GPtrArray) quantities = g_ptr_array_new();
    if (parse_line(&(Parser){expectation, expectation->text, quantities, error}, compares))
        return g_steal_pointer(&expectation);
    locate_in(error, place);
    return NULL;
}

Expectation *expectation_parse(const char *text, Place place, GError **error)
{
    return parse(text, true, place, error);
}

Expectation *expectation_parse_sum(const char *text, Place place, GError **error)
{
    return parse(text, false, place, error);
}

void expectation_free(Expectation *expectation)
{
    if (!expectation)
        return;
    g_free(expectation->text);
    g_ptr_array_unref(expectation->terms);
    g_free(expectation);
}

static bool starts_with(const GPtrArray *steps, const char *const *prefix)
{
    for (unsigned i = 0; prefix[i]; i++)
        if (i == steps->len || !g_str_equal(steps->pdata[i], prefix[i]))
            return false;
    return true;
}

bool expectation_reads(const Expectation *expectation, const char *const *prefix)
{
    for (unsigned i = 0; i < expectation->terms->len; i++) {
        const Term *term = expectation->terms->pdata[i];
        if (term->steps && starts_with(term->steps, prefix))
            return true;
    }
    return false;
}
