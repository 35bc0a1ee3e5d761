#include "tools/scenario/profile_sections.h"

#include <string.h>

#include "sim/error.h"

static const DocNode *profile_key(const DocNode *map)
{
    const DocNode *node = doc_find(map, "profile");
    return node && node->kind == DOC_TEXT ? node : NULL;
}

static void set_name(const ProfileKind *kind, void *settings, const char *name)
{
    param_set(params_find(kind->params, "profile", NULL), settings, name, NULL);
}

/* Each loader returns the profile's name, or NULL. */
static char *load_built_in(const ProfileKind *kind, const DocNode *name, void *settings,
                           GError **error)
{
    const EmbeddedFile *file = profile_find(kind, name->text, error);
    if (!file) {
        locate_in(error, name->place);
        return NULL;
    }
    g_autoptr(Document) document = document_new();
    const char *text = (const char *)file->text;
    const DocNode *keys =
        document_parse(document, text, strlen(text), (Place){file->name, 1}, error);
    bool loaded = keys && load_keys(keys, &(Binding){kind->params, settings, 0}, 1, error);
    return loaded ? profile_name(file) : NULL;
}

static bool names_a_file(const DocNode *name)
{
    return strpbrk(name->text, "./");
}

/* A file may start from a built-in profile, but not from another file. */
static bool load_file_keys(const ProfileKind *kind, const DocNode *keys, void *settings,
                           GError **error)
{
    if (keys->kind == DOC_EMPTY || (keys->kind == DOC_MAP && keys->count == 0))
        return fail_in(error, keys->place, "no keys here; 'ibfab profiles' has a %s to start from",
                       kind->noun);
    const DocNode *heading = doc_find(keys, kind->section);
    if (heading)
        return fail_in(error, heading->key_place, "a profile's keys stand alone, without '%s:'",
                       kind->section);
    const DocNode *base = profile_key(keys);
    if (base && names_a_file(base))
        return fail_in(error, base->place,
                       "a profile can start from a built-in one, but not from a file");
    g_autofree char *base_name = base ? load_built_in(kind, base, settings, error) : NULL;
    return (!base || base_name) && load_keys(keys, &(Binding){kind->params, settings, 0}, 1, error);
}

static char *load_file(const Loader *loader, const ProfileKind *kind, const DocNode *name,
                       void *settings, GError **error)
{
    const char *path = input_path(loader, name);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        fail_in(error, name->place, "there is no file '%s' to read a %s from", path, kind->noun);
        return NULL;
    }
    g_autoptr(Document) document = document_read(path, error);
    bool loaded = document && load_file_keys(kind, document->root, settings, error);
    return loaded ? g_strdup(name->text) : NULL;
}

bool load_with_profile(const Loader *loader, const ProfileKind *kind, const DocNode *entry,
                       Binding *bindings, size_t count, GError **error)
{
    const DocNode *key = profile_key(entry);
    if (!key)
        return load_keys(entry, bindings, count, error);
    void *settings = bindings[0].settings;
    g_autofree char *name = names_a_file(key) ? load_file(loader, kind, key, settings, error)
                                              : load_built_in(kind, key, settings, error);
    if (!name || !load_keys(entry, bindings, count, error))
        return false;
    set_name(kind, settings, name);
    bindings[0].given = ~(ParamMask)0;
    return true;
}
