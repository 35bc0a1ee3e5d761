/* Checks as the JUnit XML that CI servers read. Users' text cannot make it ill-formed. */
#pragma once

#include "tools/output/json.h"

/* A check is {"name", "ok", "detail"}. Takes `detail`. */
void add_check(json_t *checks, const char *name, bool ok, char *detail);
/* It then neither holds nor fails: `ok` is false, and `skipped` true. */
void skip_check(json_t *check, const char *why);
bool check_has_failed(const json_t *check);
/* `suites` is an array of {"name", "checks"}. */
void junit_write(const json_t *suites, FILE *stream);
