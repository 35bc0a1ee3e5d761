/* A line of `expect`: two sums over the results, and a comparison between them. It is parsed once
 * and evaluated twice: before the run, to refuse a path that cannot exist, and after it. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

#include "tools/scenario/document.h"

enum { EXPECT_MAX_LENGTH = 2000 };

typedef enum {
    EQUAL,
    NEARLY_EQUAL,
    UNEQUAL,
    AT_MOST,
    AT_LEAST,
    BELOW,
    ABOVE,
} Comparison;

/* A literal, a path, or an operation on two terms. */
typedef struct Term {
    char *text; /* as typed */
    json_t *literal;
    GPtrArray *steps; /* of strings */
    char operation;   /* one of + - * and / */
    struct Term *left, *right;
} Term;

typedef struct {
    char *text;
    Place place;
    GPtrArray *terms; /* owns them all */
    Term *left, *right;
    Comparison comparison;
    double tolerance;
    bool tolerance_is_share; /* of the right side */
} Expectation;

/* `place.source` must outlive the expectation. */
Expectation *expectation_parse(const char *text, Place place, GError **error);
/* One side alone, which is compared with itself: it is of use for its row's `value`. */
Expectation *expectation_parse_sum(const char *text, Place place, GError **error);
void expectation_free(Expectation *expectation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Expectation, expectation_free)

/* Whether one of the line's paths starts with the steps of `prefix`, which ends with NULL. */
bool expectation_reads(const Expectation *expectation, const char *const *prefix);

/* The line's row in the results: `check`, `value`, `ok` and, unless the right side is a literal,
 * `against`. A line fails if it reads what this run lacks: under a null, past the end of a list,
 * or an optional key. A key that no run has, or values of unlike types, are an error. */
json_t *expectation_evaluate(const Expectation *expectation, json_t *results, GError **error);
