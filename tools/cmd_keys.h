/* ibfab keys: the keys of a scenario, from their declarations, as Markdown, a list or a schema. */
#pragma once

#include "tools/command.h"

Command cmd_keys;
