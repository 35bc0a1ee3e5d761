/* The JSON Schema of a key's value. It must let through whatever `param_set` does, so it checks
 * the form of a quantity, but the range only of a bare number. */
#pragma once

#include <jansson.h>

#include "sim/params.h"

extern const char *const type_names[]; /* by ParamType */

json_t *reference(const char *definition);
/* A list, for which a lone entry may stand. */
json_t *one_or_many(const char *definition);

/* Adds the types to which the schemas of values refer. */
void define_value_types(json_t *definitions);
json_t *value_schema(const ParamGroup *group, const Param *param);

/* A regular expression for `word` in any letter case, with '-' equal to '_'. */
char *word_pattern(const char *word);
/* "1 to 15", a list of choices, or "". */
char *range_text(const Param *param);
