/* libcgraph cannot be stopped once it parses, and a short text can stand for a huge graph:
 * `{a b c} -- {d e f}` is nine cables. So the tokens are counted first, against size_limits.h. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { TOKEN_END = '\0', TOKEN_WORD = 'w', TOKEN_EDGE = '-' }; /* or a punctuation mark itself */

typedef struct {
    const char *word;
    int line;
    char kind;
} Token;

typedef struct DotCensus DotCensus;

DotCensus *dot_census_new(void);
void dot_census_free(DotCensus *census);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DotCensus, dot_census_free)

/* Counts a token that has one on each side in its array. Its word must outlive the census. The
 * error gives the cause alone. */
bool dot_census_count(DotCensus *census, const Token *token, GError **error);
