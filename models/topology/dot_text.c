#include "models/topology/dot_text.h"

#include <string.h>

#include "models/topology/dot_census.h"
#include "models/topology/readers.h"
#include "models/topology/size_limits.h"
#include "sim/error.h"

typedef struct {
    char *at;
    int line;
    ptrdiff_t word_length; /* of the latest, with those that `+` joins to it */
} Cursor;

static void advance(Cursor *cursor, char *to)
{
    for (; cursor->at < to; cursor->at++)
        cursor->line += *cursor->at == '\n';
}

/* Comments are blanked, as cgraph would take `# 5 leaves` for a line number. */
static void skip_space(Cursor *cursor)
{
    for (;;) {
        while (*cursor->at == ' ' || *cursor->at == '\t' || *cursor->at == '\r' ||
               *cursor->at == '\n')
            cursor->line += *cursor->at++ == '\n';
        char *end = NULL;
        if (*cursor->at == '#' || strncmp(cursor->at, "//", 2) == 0)
            end = cursor->at + strcspn(cursor->at, "\r\n");
        else if (strncmp(cursor->at, "/*", 2) == 0 && (end = strstr(cursor->at + 2, "*/")))
            end += 2;
        if (!end)
            return;
        for (char *at = cursor->at; at < end; at++)
            if (*at != '\n')
                *at = ' ';
    }
}

/* Each takes a token's start, and returns its end, or NULL. */
static char *quoted_end(char *at)
{
    for (at++; *(at += strcspn(at, "\"\\")) == '\\';)
        at += at[1] ? 2 : 1;
    return *at ? at + 1 : NULL;
}

static char *html_end(char *at)
{
    for (int depth = 0; (at = strpbrk(at, "<>")); at++)
        if ((depth += *at == '<' ? 1 : -1) == 0)
            return at + 1;
    return NULL;
}

static bool is_edge_operator(const char *at)
{
    return at[0] == '-' && (at[1] == '-' || at[1] == '>');
}

static char *bare_end(char *at)
{
    while (g_ascii_isalnum(*at) || (!strchr(" \t\r\n{}[];,:=+\"<#/", *at) && !is_edge_operator(at)))
        at++;
    return at;
}

static void unescape_quotes(char *word)
{
    char *to = word;
    for (const char *at = word; *at; *to++ = *at++) {
        if (at[0] == '\\' && at[1] == '\\')
            *to++ = *at++;
        else if (at[0] == '\\' && at[1] == '"')
            at++;
    }
    *to = '\0';
}

/* DOT's bare words are identifiers and numbers. It reads `sw-1` as `sw` and `-1`. */
static bool is_whole_word(const char *word)
{
    const char *digits = word + (*word == '-');
    if (!digits[strspn(digits, "0123456789.")] && strchr(digits, '.') == strrchr(digits, '.'))
        return true;
    for (const char *at = word; *at; at++)
        if (!g_ascii_isalnum(*at) && *at != '_' && (unsigned char)*at < 0x80)
            return false;
    return !g_ascii_isdigit(*word);
}

/* `token` holds the one before. */
static bool take_token(DotText *dot, Cursor *cursor, Token *token, GError **error)
{
    char *start = cursor->at, first = *start;
    bool is_joined = token->kind == '+';
    bool bare = first != '"' && first != '<';
    char *end = (bare ? bare_end : first == '"' ? quoted_end : html_end)(start);
    *token = (Token){"", cursor->line, TOKEN_WORD};
    if (!end)
        return fail(error, "this %c is never closed", first);
    if (end == start) {
        token->kind = first;
        cursor->at += first == TOKEN_EDGE ? 2 : 1;
        return true;
    }
    ptrdiff_t length = end - start - (bare ? 0 : 2);
    cursor->word_length = length + (is_joined ? cursor->word_length : 0);
    if (cursor->word_length > DOT_MAX_WORD_KIB << 10)
        return fail(error, "this word is longer than the limit of %d KiB", DOT_MAX_WORD_KIB);
    char *word = g_string_chunk_insert_len(dot->words, start + !bare, length);
    if (first == '"')
        unescape_quotes(word);
    token->word = word;
    advance(cursor, end);
    return !bare || is_whole_word(word) ||
           fail(error, "DOT would split %s; write \"%s\"", word, word);
}

/* Where the graph opens, or NULL. */
static char *find_opening(char *text)
{
    g_autoptr(GRegex) opening =
        g_regex_new("^[ \t]*(/\\*.*?\\*/\\s*)?(strict\\s+)?(di)?graph\\b"
                    "\\s*(\"[^\"\n]*\"|[^\\s{\\[]*)(\\s|//.*+|#.*+|/\\*.*?\\*/)*+\\{",
                    G_REGEX_MULTILINE | G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    if (!g_regex_match(opening, text, 0, &match))
        return NULL;
    g_match_info_fetch_pos(match, 0, &start, NULL);
    return text + start;
}

bool is_dot(const Source *source)
{
    return strchr(source->text, '{') && find_opening(source->text);
}

/* Warns of the text from the cursor to `end`, and moves past it. */
static void ignore_text(const Source *source, Cursor *cursor, char *end)
{
    Cursor first = *cursor;
    while (end > cursor->at && g_ascii_isspace(end[-1]))
        end--;
    advance(cursor, end);
    if (first.at < end)
        source_warn_ignored(source, first.line, cursor->line, first.at);
    skip_space(cursor);
}

/* What a word is shows only by the token after it. */
static bool count_previous(const DotText *dot, const Source *source, DotCensus *census,
                           GError **error)
{
    if (dot->tokens->len < 3)
        return true;
    const Token *token = &g_array_index(dot->tokens, Token, dot->tokens->len - 2);
    return dot_census_count(census, token, error) || locate_error(error, source->file, token->line);
}

/* Takes the tokens up to the brace that closes the graph, and ends the text there. */
static bool take_graph(DotText *dot, const Source *source, Cursor *cursor, GError **error)
{
    g_autoptr(DotCensus) census = dot_census_new();
    Token token = {0};
    for (int depth = 0; depth > 0 || token.kind != '}';) {
        skip_space(cursor);
        if (!*cursor->at)
            return fail_at(error, source->file, token.line,
                           "the graph has no closing brace; is the file cut short?");
        if (!take_token(dot, cursor, &token, error))
            return locate_error(error, source->file, token.line);
        g_array_append_val(dot->tokens, token);
        if (!count_previous(dot, source, census, error))
            return false;
        depth += (token.kind == '{') - (token.kind == '}');
    }
    char *end = cursor->at;
    skip_space(cursor);
    if (strpbrk(cursor->at, "{}") || strstr(cursor->at, " -- ") || strstr(cursor->at, "type="))
        return fail_at(error, source->file, cursor->line,
                       "more follows the graph, which closes on line %d", token.line);
    ignore_text(source, cursor, cursor->at + strlen(cursor->at));
    *end = '\0';
    return true;
}

/* cgraph's callback for messages takes no context. This is set only while cgraph parses. */
static GString *complaints;

static int collect_complaint(char *text)
{
    g_string_append(complaints, text);
    return 0;
}

static bool parse(DotText *dot, const Source *source, Cursor start, GError **error)
{
    g_autoptr(GString) heard = g_string_new(NULL);
    complaints = heard;
    agusererrf earlier = agseterrf(collect_complaint);
    agsetfile(NULL);
    dot->graph = agmemread(start.at);
    agseterrf(earlier);
    complaints = NULL;
    if (dot->graph && !heard->len)
        return true;
    const char *at = strstr(heard->str, " in line");
    uint64_t line = 1;
    if (!at || !scan_word(&at, "in line") || !scan_decimal(&at, &line))
        return fail_at(error, source->file, start.line, "%s", g_strchomp(heard->str));
    return fail_at(error, source->file, start.line + (int)line - 1, "DOT syntax error%.*s",
                   (int)strcspn(at, "\n"), at);
}

/* A strict graph would merge parallel cables, and arrows leave open whether a -> b and b -> a are
 * one cable or two. */
static bool check_opening(const DotText *dot, const Source *source, GError **error)
{
    const Token *first = &g_array_index(dot->tokens, Token, 0);
    if (g_ascii_strcasecmp(first->word, "strict") == 0)
        return fail_at(error, source->file, first->line,
                       "remove 'strict', which would merge parallel cables");
    if (g_ascii_strcasecmp(first->word, "digraph") == 0)
        return fail_at(error, source->file, first->line,
                       "cables run both ways: write 'graph' and 'a -- b'");
    return true;
}

DotText *dot_text_parse(const Source *source, GError **error)
{
    g_autoptr(DotText) dot = g_new0(DotText, 1);
    dot->tokens = g_array_new(TRUE, FALSE, sizeof(Token));
    dot->words = g_string_chunk_new(4096);
    Cursor cursor = {.at = source->text, .line = source->first_line};
    skip_space(&cursor);
    char *opening = find_opening(cursor.at);
    ignore_text(source, &cursor, opening ? opening : cursor.at);
    Cursor start = cursor;
    if (!take_graph(dot, source, &cursor, error) || !check_opening(dot, source, error) ||
        !parse(dot, source, start, error))
        return NULL;
    return g_steal_pointer(&dot);
}

void dot_text_free(DotText *dot)
{
    if (dot->graph)
        agclose(dot->graph);
    g_array_unref(dot->tokens);
    g_string_chunk_free(dot->words);
    g_free(dot);
}
