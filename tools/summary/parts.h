/* What the parts of the summary share: wording figures and lists, and tables. */
#pragma once

#include "tools/output/json.h"
#include "tools/output/text_table.h"

enum { MOST_LISTED = 10 };

char *time_at(const json_t *object, const char *key);
char *rate_at(const json_t *object, const char *key);
/* 1,234,567 */
char *grouped(json_int_t count);
char *counted(json_int_t count, const char *one, const char *many);
/* Takes `text`. */
void add_fact(TextTable *facts, const char *label, Style style, char *text);
/* The first few of a list, each as `describe` puts it. */
char *some_of(const json_t *list, const char *separator, char *(*describe)(const json_t *));
char *describe_name(const json_t *name);
/* "20 switches, 16 adapters, 48 cables", with routers where there are any. */
char *describe_fabric(const json_t *fabric);
/* As text_table_headed, below an empty line. */
TextTable titled_table(Screen screen, const char *alignment, const char *const *titles);
void print_remainder(Screen screen, size_t count, size_t shown);
