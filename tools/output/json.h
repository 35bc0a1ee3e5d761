/* Results are JSON until they are shown: reading their fields, and one layout for every command. */
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "tools/output/output.h"

/* NULL, 0 and false for a key that is missing. */
const char *text_at(const json_t *object, const char *key);
json_int_t count_at(const json_t *object, const char *key);
double number_at(const json_t *object, const char *key);
bool flag_at(const json_t *object, const char *key);

void add_count(json_t *object, const char *key, uint64_t count);
/* Any bytes as a JSON string: a path or a command need not be UTF-8. */
json_t *json_text(const char *bytes);

/* `json` stays the caller's. */
void json_write(json_t *json, FILE *stream);
