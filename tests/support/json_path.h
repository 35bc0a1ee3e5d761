/* Reaches into the JSON that a command wrote. A path that leads nowhere fails the test. */
#pragma once

#include <jansson.h>

/* `path` is keys and indices between dots: "failures.cases.0.lost". Borrowed. */
json_t *value_at(json_t *json, const char *path);
