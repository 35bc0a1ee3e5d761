/* Parts of `route`'s results in words, for its summary and its checks alike. */
#pragma once

#include <jansson.h>

#include "tools/output/text_table.h"

/* 1,234 or 0.75 or yes, and "-" where there is no value. */
char *figure_at(const json_t *object, const char *key);
/* These add it to a table: plainly, or as bad unless it is 0 or false. */
void add_figure(TextTable *table, const json_t *object, const char *key);
void add_trouble(TextTable *table, const json_t *object, const char *key);
/* Counts what a list left out. Unlike print_remainder it promises nothing of the JSON. */
void print_rest(Screen screen, json_int_t count, size_t shown);

bool is_misdelivery(const json_t *fault);
/* "leaf7 sends LID 36 (h15:1) to h14:1" */
char *describe_fault(const json_t *fault);
/* "switch leaf0 + cable leaf1:3 -- spine0:2" */
char *describe_failure(const json_t *row);
/* These take the results. */
char *describe_engine(const json_t *results);
char *describe_credit_loop(const json_t *results);
