/* What Tab does: completes a command, an option, a key or the name of a node. */
#pragma once

#include "tools/scenario/scenario.h"
#include "tools/shell/editor.h"

/* `before` is the line up to the cursor. */
Completion complete(const Scenario *scenario, const char *before);
