/* What the tests of topologies share. */
#pragma once

#include "models/topology/graph.h"
#include "tests/support/test.h"

/* Loads `spec`, which must succeed. `warnings` may be NULL. */
Topology *load_spec(const char *spec, GPtrArray *warnings);
/* Saves `text` as a file called `f`, and loads that. */
Topology *load_saved(const char *text, GPtrArray *warnings);
/* The same, but it must fail. Returns the message, from `f` on. */
char *refusal_of(const char *text);

/* Sorted lines such as `a:1 sw:2 4xEDR`. */
char *cabling_of(const Topology *topology, bool with_rates);
/* The cabling, with every node's kind, radix, description and identifiers. */
char *everything_in(const Topology *topology);

/* Shows the first line that differs. */
void assert_same_lines(const char *got, const char *expected);
