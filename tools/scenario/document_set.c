/* --set KEY=VALUE: edits a document before it is loaded. */
#include <string.h>

#include "sim/error.h"
#include "tools/scenario/document.h"
#include "tools/scenario/path.h"

static bool find_entry(const DocNode *list, const char *step, unsigned *index, GError **error)
{
    if (path_step_index(step, index))
        return *index <= list->count ||
               fail(error, "there is no entry %s: the list has %u, counted from 0", step,
                    list->count);
    g_autofree const char **names = g_new0(const char *, list->count + 1);
    unsigned named = 0;
    for (*index = 0; *index < list->count; ++*index) {
        const DocNode *name = doc_find(list->children[*index], "name");
        if (!name || !name->text)
            continue;
        if (g_str_equal(name->text, step))
            return true;
        names[named++] = name->text;
    }
    g_autofree char *hint = suggest(step, names);
    return fail(error, "no entry is named '%s'%s", step,
                *hint ? hint : "; give an entry's name, or its position from 0");
}

/* The position of the child that `step` names. One that is not there yet is added, empty. */
static bool reach_child(Document *document, DocNode *parent, const char *step, Place place,
                        unsigned *index, GError **error)
{
    if (path_step_index(step, index) && parent != document->root)
        document_make_list(document, parent);
    if (parent->kind == DOC_TEXT)
        return fail(error, "'%s' is a single value, with no '%s' inside",
                    parent->key ? parent->key : parent->text, step);
    if (parent->kind == DOC_LIST) {
        if (!find_entry(parent, step, index, error))
            return false;
        if (*index == parent->count)
            doc_append(parent, document_add(document, DOC_EMPTY, NULL, place));
        return true;
    }
    parent->kind = DOC_MAP;
    const DocNode *child = doc_find(parent, step);
    for (*index = 0; *index < parent->count; ++*index)
        if (parent->children[*index] == child)
            return true;
    doc_put(parent, document_keep(document, step), document_add(document, DOC_EMPTY, NULL, place));
    return true;
}

/* Only what opens like a YAML list, map or quoted string is read as YAML. */
static DocNode *parse_value(Document *document, const char *text, Place place, GError **error)
{
    if (*text && strchr("[{\"'", *text))
        return document_parse(document, text, strlen(text), place, error);
    return document_add(document, DOC_TEXT, text, place);
}

static bool replace_child(Document *document, DocNode *parent, unsigned index, const char *text,
                          Place place, GError **error)
{
    DocNode **slot = &parent->children[index];
    bool was_just_made = (*slot)->kind == DOC_EMPTY && !(*slot)->place.line;
    if (!*text && was_just_made)
        return fail_in(error, place, "no value given, and none there to remove");
    if (!*text) {
        memmove(slot, slot + 1, (--parent->count - index) * sizeof *slot);
        return true;
    }
    DocNode *value = parse_value(document, text, place, error);
    if (!value)
        return false;
    value->key = (*slot)->key;
    value->key_place = place;
    *slot = value;
    return true;
}

bool document_set(Document *document, const char *assignment, GError **error)
{
    g_autofree char *source = g_strconcat("--set ", assignment, NULL);
    Place place = {document_keep(document, source), 0};
    if (!g_utf8_validate(assignment, -1, NULL))
        return fail_in(error, place, "not UTF-8 text");
    const char *rest = assignment;
    g_autoptr(GPtrArray) steps = path_scan(&rest, NULL);
    rest += strspn(rest, " ");
    if (!steps || *rest != '=')
        return fail_in(error, place, "expected KEY=VALUE, such as links.speed=HDR");
    DocNode *parent = document->root;
    unsigned index = 0;
    for (unsigned i = 0; i < steps->len; i++) {
        if (i > 0)
            parent = parent->children[index];
        if (!reach_child(document, parent, steps->pdata[i], place, &index, error))
            return locate_in(error, place);
    }
    g_autofree char *text = g_strstrip(g_strdup(rest + 1));
    return replace_child(document, parent, index, text, place, error);
}
