#include "models/topology/dot_census.h"

#include "models/topology/size_limits.h"
#include "sim/error.h"

/* Within one pair of braces. A node that is named twice may count twice. */
typedef struct {
    const char *name;
    uint64_t members;
    uint64_t left, right; /* the nodes on the two sides of the latest `--` */
    bool goes_on;         /* after `--` or a comma, the next operand is of the same statement */
} Scope;

struct DotCensus {
    GHashTable *nodes, *attributes;
    GHashTable *members_by_name; /* a subgraph that is opened again keeps its nodes */
    Scope scopes[DOT_MAX_DEPTH + 1];
    unsigned depth, subgraphs, tokens;
    uint64_t cables;
    bool in_list; /* of attributes */
};

DotCensus *dot_census_new(void)
{
    DotCensus *census = g_new0(DotCensus, 1);
    census->nodes = g_hash_table_new(g_str_hash, g_str_equal);
    census->attributes = g_hash_table_new(g_str_hash, g_str_equal);
    census->members_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    return census;
}

void dot_census_free(DotCensus *census)
{
    g_hash_table_unref(census->nodes);
    g_hash_table_unref(census->attributes);
    g_hash_table_unref(census->members_by_name);
    g_free(census);
}

static bool is_keyword(const Token *token, const char *keyword)
{
    return g_ascii_tolower(*token->word) == *keyword &&
           g_ascii_strcasecmp(token->word, keyword) == 0;
}

static bool is_node(const Token *word)
{
    return word[-1].kind != ':' && word[-1].kind != '=' && word[-1].kind != '+' &&
           word[1].kind != '=' && !is_keyword(word - 1, "subgraph") &&
           !is_keyword(word, "subgraph") && !is_keyword(word, "graph") &&
           !is_keyword(word, "node") && !is_keyword(word, "edge");
}

static bool add_operand(DotCensus *census, uint64_t nodes, GError **error)
{
    Scope *scope = &census->scopes[census->depth];
    if (!scope->goes_on)
        scope->left = scope->right = 0;
    scope->goes_on = false;
    scope->right += nodes;
    scope->members += nodes;
    census->cables += scope->left * nodes;
    return census->cables <= DOT_MAX_CABLES ||
           fail(error, "more than the limit of %d cables", DOT_MAX_CABLES);
}

static bool count_word(DotCensus *census, const Token *word, GError **error)
{
    if (word[1].kind == '=' && g_hash_table_add(census->attributes, (char *)word->word) &&
        g_hash_table_size(census->attributes) > DOT_MAX_ATTRIBUTES)
        return fail(error, "more than the limit of %d different attributes", DOT_MAX_ATTRIBUTES);
    if (census->depth == 0 || census->in_list || !is_node(word))
        return true;
    g_hash_table_add(census->nodes, (char *)word->word);
    return check_graph_size(g_hash_table_size(census->nodes), 0, error) &&
           add_operand(census, 1, error);
}

static bool open_scope(DotCensus *census, const Token *brace, GError **error)
{
    if (census->depth == DOT_MAX_DEPTH)
        return fail(error, "nested more than %d deep, which is the limit", DOT_MAX_DEPTH);
    if (census->depth > 0 && ++census->subgraphs > DOT_MAX_SUBGRAPHS)
        return fail(error, "more than the limit of %d subgraphs", DOT_MAX_SUBGRAPHS);
    const char *name =
        census->depth > 0 && is_keyword(brace - 2, "subgraph") ? brace[-1].word : NULL;
    void *earlier = name ? g_hash_table_lookup(census->members_by_name, name) : NULL;
    census->scopes[++census->depth] = (Scope){name, .members = GPOINTER_TO_UINT(earlier)};
    return true;
}

static bool close_scope(DotCensus *census, GError **error)
{
    const Scope *scope = &census->scopes[census->depth--];
    unsigned members = MIN(scope->members, g_hash_table_size(census->nodes));
    if (scope->name)
        g_hash_table_insert(census->members_by_name, (char *)scope->name,
                            GUINT_TO_POINTER(members));
    return add_operand(census, members, error);
}

bool dot_census_count(DotCensus *census, const Token *token, GError **error)
{
    Scope *scope = &census->scopes[census->depth];
    if (++census->tokens > DOT_MAX_TOKENS)
        return fail(error, "more than the limit of %d words and marks", DOT_MAX_TOKENS);
    switch (token->kind) {
    case TOKEN_WORD:
        return count_word(census, token, error);
    case '{':
        return open_scope(census, token, error);
    case '}':
        return census->depth == 0 || close_scope(census, error);
    case TOKEN_EDGE:
        scope->left = scope->right;
        scope->right = 0;
        scope->goes_on = true;
        return true;
    case ',':
        scope->goes_on = !census->in_list;
        return true;
    case '[':
    case ']':
        census->in_list = token->kind == '[';
        return true;
    default:
        return true;
    }
}
