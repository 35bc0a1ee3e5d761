/* The values to offer someone who is typing a key's value, in an editor or in a shell. */
#pragma once

#include "sim/params.h"

/* A key's choices, or the built-in names that it takes among other text. Empty if there are none.
 */
GStrv offered_values(const ParamGroup *group, const Param *param);
