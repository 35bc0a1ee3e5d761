/* Runs of `ibfab route`, and questions about their results. */
#pragma once

#include "tests/support/json_path.h"
#include "tests/support/test.h"

/* The results of `ibfab ARGUMENTS --json -`, which must exit with `status`. */
json_t *results_of(int status, const char *const *argv);
#define ROUTE(status, ...)                                                                         \
    results_of(status, (const char *[]){ibfab_path(), "route", __VA_ARGS__, "--json", "-", NULL})

/* `expected` is compact JSON, with ' for ". */
void assert_json(json_t *json, const char *path, const char *expected);

/* Saves ftree's tables for fat-tree:k=4, with one entry of one switch changed. */
char *spoiled_tables(const char *switch_name, const char *host, unsigned port);
