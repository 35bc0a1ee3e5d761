/* Results as JSON text, in one layout for every command. */
#pragma once

#include <jansson.h>

#include "tools/output/output.h"

/* `json` stays the caller's. */
void json_write(json_t *json, FILE *stream);
bool write_json(json_t *json, Output *output, GError **error);
