/* The summary's line on profiles and storage targets. */
#pragma once

#include "tools/summary/parts.h"

/* `profiles` may be NULL. */
void add_profiles(TextTable *facts, json_t *profiles);
