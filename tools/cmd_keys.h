/* ibfab keys: the reference of scenario keys, as Markdown, from their declarations. */
#pragma once

#include "tools/command.h"

Command cmd_keys;
