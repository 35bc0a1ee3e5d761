/* The built-in profiles: YAML files whose first line is a comment that says what they describe. */
#pragma once

#include "sim/params.h"
#include "tools/embedded.h"

typedef struct {
    const char *noun, *section;
    const ParamGroup *params;
    const EmbeddedFile *files;
} ProfileKind;

enum { HOST_PROFILES, SWITCH_PROFILES, PROFILE_KIND_COUNT };
extern const ProfileKind profile_kinds[PROFILE_KIND_COUNT];

/* An unknown name is an error that lists the known ones. */
const EmbeddedFile *profile_find(const ProfileKind *kind, const char *name, GError **error);
char *profile_name(const EmbeddedFile *file);
