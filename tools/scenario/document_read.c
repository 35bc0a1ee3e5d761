/* Builds a document from libyaml's events, within the limits that document.h states. */
#include <yaml.h>

#include "sim/error.h"
#include "sim/text_file.h"
#include "tools/scenario/document.h"

enum { MAX_BYTES = DOCUMENT_MAX_MIB << 20, MOST_DIRECTIVES = 1000 };

typedef struct {
    Document *document;
    yaml_parser_t parser;
    yaml_event_t event; /* the current one */
    const char *text;
    Place start;
    GHashTable *anchors; /* name -> finished DocNode */
    size_t values, bytes;
    GError **error;
} Reader;

static DocNode *read_node(Reader *reader, int depth);

static Place place_of(const Reader *reader, size_t lines_before)
{
    return (Place){reader->start.source, reader->start.line ? (int)lines_before + 1 : 0};
}

static Place here(const Reader *reader)
{
    return place_of(reader, reader->event.start_mark.line);
}

static Place place_of_byte(const Reader *reader, size_t offset)
{
    size_t lines = 0;
    for (size_t i = 0; i < offset; i++)
        lines += reader->text[i] == '\n';
    return place_of(reader, lines);
}

static const char *syntax_hint(const yaml_parser_t *parser)
{
    if (parser->error == YAML_SCANNER_ERROR && *parser->buffer.pointer == '\t')
        return "; indent with spaces, not tabs";
    if (parser->error == YAML_SCANNER_ERROR && *parser->buffer.pointer == '`')
        return "; remove the ``` lines of Markdown";
    const char *context = parser->context ? parser->context : "";
    if (strstr(context, "flow") || strstr(context, "alias"))
        return "; close every bracket, and quote a value that holds [ ] { } * or a comma";
    return "";
}

static bool advance(Reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(&reader->parser, &reader->event))
        return true;
    if (parser->error == YAML_READER_ERROR)
        return fail_in(reader->error, place_of_byte(reader, parser->problem_offset),
                       "%s; save the file as UTF-8 text", parser->problem);
    const char *pasted = strstr(reader->text, ":\u00a0");
    if (pasted)
        return fail_in(reader->error, place_of_byte(reader, pasted - reader->text),
                       "a no-break space follows a colon; use a plain space");
    Place place = place_of(reader, parser->problem_mark.line);
    if (!parser->context || parser->context_mark.line == parser->problem_mark.line)
        return fail_in(reader->error, place, "bad YAML: %s%s", parser->problem,
                       syntax_hint(parser));
    return fail_in(reader->error, place, "bad YAML: %s, %s from line %zu%s", parser->problem,
                   parser->context, parser->context_mark.line + 1, syntax_hint(parser));
}

static DocNode *add_node(Reader *reader, DocKind kind, const char *text, Place place, int depth)
{
    reader->bytes += text ? strlen(text) : 0;
    if (depth > DOCUMENT_MAX_DEPTH)
        fail_in(reader->error, here(reader), "nested more than %d deep, which is the limit",
                DOCUMENT_MAX_DEPTH);
    else if (++reader->values > DOCUMENT_MAX_VALUES || reader->bytes > MAX_BYTES)
        fail_in(reader->error, here(reader),
                "more than %d values or %d MiB, which is the limit with aliases expanded",
                DOCUMENT_MAX_VALUES, DOCUMENT_MAX_MIB);
    else
        return document_add(reader->document, kind, text, place);
    return NULL;
}

/* A copy, so that a --set changes one use of an anchor and leaves the others. */
static DocNode *copy_node(Reader *reader, const DocNode *original, int depth)
{
    DocNode *copy = add_node(reader, original->kind, original->text, original->place, depth);
    for (unsigned i = 0; copy && i < original->count; i++) {
        DocNode *child = copy_node(reader, original->children[i], depth + 1);
        if (!child)
            return NULL;
        child->key = original->children[i]->key;
        child->key_place = original->children[i]->key_place;
        reader->bytes += child->key ? strlen(child->key) : 0;
        doc_append(copy, child);
    }
    return copy;
}

static DocNode *read_alias(Reader *reader, int depth)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    const DocNode *original = g_hash_table_lookup(reader->anchors, name);
    if (!original) {
        fail_in(reader->error, here(reader),
                "'*%s' names no earlier anchor; quote it if it is text", name);
        return NULL;
    }
    return copy_node(reader, original, depth);
}

static DocNode *read_scalar(Reader *reader, int depth)
{
    static const char *const nulls[] = {"", "~", "null", "Null", "NULL", NULL};
    const char *text = (const char *)reader->event.data.scalar.value;
    yaml_scalar_style_t style = reader->event.data.scalar.style;
    if (strlen(text) != reader->event.data.scalar.length) {
        fail_in(reader->error, here(reader), "a value holds a NUL character");
        return NULL;
    }
    if (style == YAML_PLAIN_SCALAR_STYLE && g_strv_contains(nulls, text))
        return add_node(reader, DOC_EMPTY, NULL, here(reader), depth);
    bool starts_below = style == YAML_LITERAL_SCALAR_STYLE || style == YAML_FOLDED_SCALAR_STYLE;
    Place place = place_of(reader, reader->event.start_mark.line + starts_below);
    return add_node(reader, DOC_TEXT, text, place, depth);
}

static DocNode *read_list(Reader *reader, int depth)
{
    DocNode *list = add_node(reader, DOC_LIST, NULL, here(reader), depth);
    while (list && advance(reader)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return list;
        DocNode *entry = read_node(reader, depth + 1);
        if (!entry)
            break;
        doc_append(list, entry);
    }
    return NULL;
}

/* Reads a key and its value, and returns the value. `seen` maps folded keys to earlier values. */
static DocNode *read_pair(Reader *reader, GHashTable *seen, int depth)
{
    const DocNode *key = read_node(reader, depth);
    if (!key)
        return NULL;
    if (key->kind != DOC_TEXT) {
        fail_in(reader->error, key->place, "a key must be a word");
        return NULL;
    }
    DocNode *value = advance(reader) ? read_node(reader, depth) : NULL;
    if (!value)
        return NULL;
    value->key = key->text;
    value->key_place = key->place;
    g_autofree char *folded = doc_fold_key(key->text);
    const DocNode *earlier = g_hash_table_lookup(seen, folded);
    if (earlier) {
        g_autofree char *first = g_strdup_printf(", first on line %d", earlier->key_place.line);
        fail_in(reader->error, key->place, "'%s' is given twice%s", key->text,
                key->place.line ? first : "");
        return NULL;
    }
    g_hash_table_insert(seen, g_steal_pointer(&folded), value);
    return value;
}

/* A map's own keys win over merged ones, and an earlier merge over a later. */
static bool merge(Reader *reader, DocNode *map, const DocNode *source, GHashTable *seen)
{
    if (source->kind != DOC_MAP && source->kind != DOC_LIST)
        return fail_in(reader->error, source->place, "'<<' takes a map, such as *defaults");
    for (unsigned i = 0; i < source->count; i++) {
        DocNode *child = source->children[i];
        if (source->kind == DOC_LIST && !merge(reader, map, child, seen))
            return false;
        if (source->kind == DOC_MAP && g_hash_table_insert(seen, doc_fold_key(child->key), child))
            doc_append(map, child);
    }
    return true;
}

static DocNode *read_map(Reader *reader, int depth)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    DocNode *map = add_node(reader, DOC_MAP, NULL, here(reader), depth);
    const DocNode *merged = NULL;
    while (map && advance(reader)) {
        if (reader->event.type == YAML_MAPPING_END_EVENT)
            return !merged || merge(reader, map, merged, seen) ? map : NULL;
        DocNode *value = read_pair(reader, seen, depth + 1);
        if (!value)
            break;
        if (g_str_equal(value->key, "<<"))
            merged = value;
        else
            doc_append(map, value);
    }
    return NULL;
}

static DocNode *read_labelled(Reader *reader, DocNode *(*read)(Reader *, int), int depth,
                              const yaml_char_t *anchor, const yaml_char_t *tag)
{
    if (tag && !g_str_has_prefix((const char *)tag, "tag:yaml.org,")) {
        fail_in(reader->error, here(reader), "unknown tag '%s'; quote it if it is text", tag);
        return NULL;
    }
    const char *name = document_keep(reader->document, (const char *)anchor);
    DocNode *node = read(reader, depth);
    if (node && name)
        g_hash_table_insert(reader->anchors, (char *)name, node);
    return node;
}

/* Reads the node that the current event opens, and stops on its last event. */
static DocNode *read_node(Reader *reader, int depth)
{
    const yaml_event_t *event = &reader->event;
    switch (event->type) {
    case YAML_ALIAS_EVENT:
        return read_alias(reader, depth);
    case YAML_SEQUENCE_START_EVENT:
        return read_labelled(reader, read_list, depth, event->data.sequence_start.anchor,
                             event->data.sequence_start.tag);
    case YAML_MAPPING_START_EVENT:
        return read_labelled(reader, read_map, depth, event->data.mapping_start.anchor,
                             event->data.mapping_start.tag);
    default:
        return read_labelled(reader, read_scalar, depth, event->data.scalar.anchor,
                             event->data.scalar.tag);
    }
}

/* Empty documents, such as a closing "---" makes, do not count. */
static DocNode *read_stream(Reader *reader)
{
    DocNode *root = document_add(reader->document, DOC_EMPTY, NULL, reader->start);
    while (advance(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT)
            return root;
        if (reader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        Place start = here(reader);
        DocNode *node = advance(reader) ? read_node(reader, 1) : NULL;
        if (!node)
            break;
        if (node->kind == DOC_EMPTY)
            continue;
        if (root->kind != DOC_EMPTY) {
            fail_in(reader->error, start, "a second document starts here; a file holds one");
            break;
        }
        root = node;
    }
    return NULL;
}

/* libyaml compares each %TAG with all before it, and nothing here has a use for one. */
static bool check_directives(const Reader *reader)
{
    const char *at = reader->text;
    for (int count = 0; (at = strstr(at, "%TAG")); at++)
        if (++count > MOST_DIRECTIVES)
            return fail_in(reader->error, place_of_byte(reader, at - reader->text),
                           "more than the limit of %d %%TAG lines", MOST_DIRECTIVES);
    return true;
}

DocNode *document_parse(Document *document, const char *text, size_t length, Place start,
                        GError **error)
{
    g_autoptr(GHashTable) anchors = g_hash_table_new(g_str_hash, g_str_equal);
    Reader reader = {
        .document = document, .text = text, .start = start, .anchors = anchors, .error = error};
    if (!check_directives(&reader))
        return NULL;
    yaml_parser_initialize(&reader.parser);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text, length);
    DocNode *root = read_stream(&reader);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return root;
}

/* Bytes with a NUL among them are no terminal's log, and go to libyaml as they are. */
static bool clean_log(GString *text, GError **error)
{
    if (strlen(text->str) < text->len)
        return true;
    if (!text_clean(text->str, error))
        return false;
    g_string_truncate(text, strlen(text->str));
    return true;
}

Document *document_read(const char *path, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (!file_read_bytes(path, DOCUMENT_MAX_MIB, text, error) || !clean_log(text, error)) {
        locate_error(error, path, 0);
        return NULL;
    }
    g_autoptr(Document) document = document_new();
    Place start = {document_keep(document, path), 1};
    document->root = document_parse(document, text->str, text->len, start, error);
    return document->root ? g_steal_pointer(&document) : NULL;
}
