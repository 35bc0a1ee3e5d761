/* Finds, among the tokens, the line on which something in the graph was typed. */
#include "models/topology/dot_census.h"
#include "models/topology/dot_text.h"

/* A word is a node's name unless it is a port, or either side of an attribute. */
static bool names_node(const Token *token, Agnode_t *node)
{
    return token->kind == TOKEN_WORD && g_str_equal(token->word, agnameof(node)) &&
           token[-1].kind != ':' && token[-1].kind != '=' && token[1].kind != '=';
}

/* Whether `node` is on one side of an edge operator: alone, in a list or within braces. */
static bool operand_has(const Token *edge, int step, Agnode_t *node)
{
    int depth = 0;
    for (const Token *token = edge + step;; token += step) {
        if (names_node(token, node))
            return true;
        depth += step * ((token->kind == '{') - (token->kind == '}'));
        if (depth > 0)
            continue;
        if (token[step].kind != ':' && token[step].kind != ',')
            return false;
        token += step;
    }
}

static int earlier_parallel_edges(const DotText *dot, Agedge_t *edge)
{
    int count = 0;
    for (Agedge_t *other = agfstout(dot->graph, agtail(edge)); other;
         other = agnxtout(dot->graph, other))
        count += aghead(other) == aghead(edge) && AGSEQ(other) < AGSEQ(edge);
    return count;
}

static const Token *find_object(const DotText *dot, void *object)
{
    const Token *opening = &g_array_index(dot->tokens, Token, 0);
    if (agobjkind(object) == AGRAPH)
        return opening;
    bool is_node = agobjkind(object) == AGNODE;
    Agedge_t *edge = object;
    int skip = is_node ? 0 : earlier_parallel_edges(dot, edge);
    for (const Token *token = opening + 1; token->kind != TOKEN_END; token++) {
        if (is_node && names_node(token, object))
            return token;
        if (!is_node && token->kind == TOKEN_EDGE && operand_has(token, -1, agtail(edge)) &&
            operand_has(token, 1, aghead(edge)) && skip-- == 0)
            return token;
    }
    return is_node ? opening : find_object(dot, agtail(edge));
}

int dot_object_line(const DotText *dot, void *object)
{
    return find_object(dot, object)->line;
}

int dot_attribute_line(const DotText *dot, void *object, const char *name, const char *value)
{
    const Token *anchor = find_object(dot, object);
    int line = anchor->line;
    bool in_list = false; /* of a node's or an edge's attributes */
    for (const Token *token = &g_array_index(dot->tokens, Token, 0); token->kind != TOKEN_END;
         token++) {
        if (token->kind == '[' || token->kind == ']')
            in_list = token->kind == '[' && g_ascii_strcasecmp(token[-1].word, "graph") != 0;
        if (token->kind != '=' || in_list == (agobjkind(object) == AGRAPH) ||
            !g_str_equal(token[-1].word, name) || !g_str_equal(token[1].word, value))
            continue;
        line = token->line;
        if (token > anchor)
            break;
    }
    return line;
}
