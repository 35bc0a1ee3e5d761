/* OpenSM's opensm.conf, as the text of each of its keys. The last line that gives a key wins. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define OPENSM_UNSET "(null)"

typedef struct {
    char *key, *value;
    const char *fallback; /* OpenSM's default */
    int line;             /* 0 if the file leaves it at that */
    bool is_taken;        /* for the caller to mark */
} OpensmSetting;

typedef struct {
    GPtrArray *settings; /* every key that OpenSM has */
    GHashTable *by_key;
} OpensmFile;

/* Unknown keys draw warnings, which are appended as owned strings. */
OpensmFile *opensm_file_read(const char *path, GPtrArray *warnings, GError **error);
void opensm_file_free(OpensmFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OpensmFile, opensm_file_free)

bool opensm_is_default(const OpensmSetting *setting);
