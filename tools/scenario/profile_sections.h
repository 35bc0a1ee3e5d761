/* Sections whose `profile` key names a set of values for their other keys. */
#pragma once

#include "tools/scenario/profiles.h"
#include "tools/scenario/sections.h"

/* Loads an entry's profile into the first binding, and then its other keys into all of them. A
 * profile counts as giving every key. */
bool load_with_profile(const Loader *loader, const ProfileKind *kind, const DocNode *entry,
                       Binding *bindings, size_t count, GError **error);
