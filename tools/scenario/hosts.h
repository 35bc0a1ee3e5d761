/* `switches`, `hosts`, `host_overrides` and `storage`. */
#pragma once

#include "tools/scenario/sections.h"

extern const ParamGroup host_choice_params; /* the `hosts` key of an entry */

bool load_nodes(const Loader *loader, GError **error);
