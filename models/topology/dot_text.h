/* DOT as it was typed. libcgraph parses it, but remembers no line numbers and lets some slips pass,
 * so the text is also split into tokens, to refuse those slips and to find lines for errors. */
#pragma once

#include <cgraph.h>

#include "models/topology/source.h"

typedef struct {
    Agraph_t *graph;
    GArray *tokens;
    GStringChunk *words;
} DotText;

DotText *dot_text_parse(const Source *source, GError **error);
void dot_text_free(DotText *dot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DotText, dot_text_free)

/* Where a node is first named, an edge is written, or the graph opens. */
int dot_object_line(const DotText *dot, void *object);
/* Where `name=value` is set: the first such line from `object` on, else the last before it. */
int dot_attribute_line(const DotText *dot, void *object, const char *name, const char *value);
