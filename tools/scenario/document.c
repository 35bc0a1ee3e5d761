#include "tools/scenario/document.h"

#include "sim/error.h"
#include "sim/params.h"

bool locate_in(GError **error, Place place)
{
    return locate_error(error, place.source, place.line);
}

bool fail_in(GError **error, Place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(IBFAB_ERROR, 0, format, arguments));
    va_end(arguments);
    return locate_in(error, place);
}

static void free_node(void *data)
{
    DocNode *node = data;
    g_free(node->children);
    g_free(node);
}

Document *document_new(void)
{
    Document *document = g_new0(Document, 1);
    document->nodes = g_ptr_array_new_with_free_func(free_node);
    document->strings = g_string_chunk_new(4096);
    return document;
}

void document_free(Document *document)
{
    if (!document)
        return;
    g_ptr_array_unref(document->nodes);
    g_string_chunk_free(document->strings);
    g_free(document);
}

const char *document_keep(Document *document, const char *text)
{
    return text ? g_string_chunk_insert(document->strings, text) : NULL;
}

DocNode *document_add(Document *document, DocKind kind, const char *text, Place place)
{
    DocNode *node = g_new(DocNode, 1);
    *node = (DocNode){.kind = kind, .place = place, .text = document_keep(document, text)};
    g_ptr_array_add(document->nodes, node);
    return node;
}

void doc_append(DocNode *parent, DocNode *child)
{
    bool full = (parent->count & (parent->count - 1)) == 0; /* room doubles at each power of 2 */
    if (full)
        parent->children = g_renew(DocNode *, parent->children, MAX(2 * parent->count, 1));
    parent->children[parent->count++] = child;
}

void doc_put(DocNode *map, const char *key, DocNode *child)
{
    child->key = key;
    child->key_place = child->place;
    doc_append(map, child);
}

void document_make_list(Document *document, DocNode *node)
{
    if (node->kind == DOC_TEXT || node->kind == DOC_MAP) {
        DocNode *entry = document_add(document, node->kind, node->text, node->place);
        entry->children = g_steal_pointer(&node->children);
        entry->count = node->count;
        node->count = 0;
        node->text = NULL;
        doc_append(node, entry);
    }
    node->kind = DOC_LIST;
}

char *doc_fold_key(const char *key)
{
    return g_strdelimit(g_ascii_strdown(key, -1), "-", '_');
}

DocNode *doc_find(const DocNode *map, const char *key)
{
    for (unsigned i = 0; map && map->kind == DOC_MAP && i < map->count; i++)
        if (same_word(map->children[i]->key, key))
            return map->children[i];
    return NULL;
}
