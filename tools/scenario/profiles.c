#include "tools/scenario/profiles.h"

#include <string.h>

#include "models/node/config.h"
#include "models/transport/host.h"

const ProfileKind profile_kinds[PROFILE_KIND_COUNT] = {
    [HOST_PROFILES] = {"host profile", "hosts", &host_params, host_profile_files},
    [SWITCH_PROFILES] = {"switch profile", "switches", &switch_params, switch_profile_files},
};

char *profile_name(const EmbeddedFile *file)
{
    return g_strndup(file->name, strlen(file->name) - strlen(".yaml"));
}

const EmbeddedFile *profile_find(const ProfileKind *kind, const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const EmbeddedFile *file = kind->files; file->name; file++)
        g_ptr_array_add(names, profile_name(file));
    g_ptr_array_add(names, NULL);
    g_autofree char *word = g_strdelimit(g_strstrip(g_strdup(name)), " ", '-');
    int index = 0;
    bool found = find_word(word, (const char *const *)names->pdata, kind->noun, &index, error);
    return found ? &kind->files[index] : NULL;
}
