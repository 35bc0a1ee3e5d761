/* A YAML document as a tree in which every key and value remembers where it was typed: a line of
 * the file, or a --set. Aliases and merge keys are already expanded. Keys match in any letter
 * case, with '-' equal to '_'. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum {
    DOCUMENT_MAX_MIB = 8, /* of the file, and of its text with aliases expanded */
    DOCUMENT_MAX_VALUES = 1000000,
    DOCUMENT_MAX_DEPTH = 32,
};

typedef struct {
    const char *source; /* a file, or "--set KEY=VALUE" */
    int line;           /* 0 in a --set */
} Place;

/* Both put the place before the cause, and return false. */
bool fail_in(GError **error, Place place, const char *format, ...) G_GNUC_PRINTF(3, 4);
bool locate_in(GError **error, Place place);

typedef enum { DOC_EMPTY, DOC_TEXT, DOC_LIST, DOC_MAP } DocKind;

typedef struct DocNode {
    DocKind kind;
    Place place;
    const char *text;
    struct DocNode **children;
    unsigned count;
    const char *key; /* in a map's child */
    Place key_place;
} DocNode;

/* Owns every node and string made for it. */
typedef struct {
    DocNode *root;
    GPtrArray *nodes;
    GStringChunk *strings;
} Document;

Document *document_new(void);
void document_free(Document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)

const char *document_keep(Document *document, const char *text);
/* `text` is NULL unless `kind` is DOC_TEXT. */
DocNode *document_add(Document *document, DocKind kind, const char *text, Place place);
void doc_append(DocNode *parent, DocNode *child);
/* Adds to a map. The key is placed where the child is, and must outlive the document's use. */
void doc_put(DocNode *map, const char *key, DocNode *child);
/* Turns a node into a list: an empty one, or one that holds what the node was. */
void document_make_list(Document *document, DocNode *node);

/* NULL if `map` is NULL, is no map, or lacks the key. */
DocNode *doc_find(const DocNode *map, const char *key);
/* The spelling under which two keys are the same. */
char *doc_fold_key(const char *key);

Document *document_read(const char *path, GError **error);
/* `start.line` is 1 for a file's text, and 0 for text that has no lines. A NUL follows `text`. */
DocNode *document_parse(Document *document, const char *text, size_t length, Place start,
                        GError **error);

/* Applies one KEY=VALUE. A list's entry is named by its position or its `name`; one past the end
 * appends. An empty VALUE removes the key. */
bool document_set(Document *document, const char *assignment, GError **error);
