/* Results as JSON text, in one layout for every command. */
#pragma once

#include <jansson.h>

#include "tools/output/output.h"

/* Writes `json`, which stays the caller's, and commits the output. */
bool write_json(json_t *json, Output *output, GError **error);
