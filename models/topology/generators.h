/* Regular fabrics from a short description, such as `fat-tree:k=16`. Hosts come first, as h0, h1,
 * ... from left to right. A switch's down ports count from 1, and its up ports follow. Cables
 * state no speed, width or length. */
#pragma once

#include "models/topology/graph.h"

GStrv generator_names(void);
/* Whether `spec`, up to its first colon, is a generator's name. */
bool is_generator(const char *spec);
/* For a `spec` that is not: a hint to append to an error, or "" if it looks like none. */
char *suggest_generator(const char *spec);

/* `spec` must name a generator. Errors give the cause alone. */
Topology *topology_generate(const char *spec, GError **error);
