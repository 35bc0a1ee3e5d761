/* Turns what a user calls a TOPOLOGY into a graph. A source is read whole or refused. */
#pragma once

#include "models/topology/graph.h"

/* Where `spec` was typed, so that paths resolve and errors point there. */
typedef struct {
    const char *directory; /* NULL: the working directory */
    const char *file;      /* NULL: the command line */
    int line;              /* of the first line of `spec` */
} TopologyOrigin;

/* `spec` is a generator, a path or DOT text. Warnings are appended as owned strings. */
Topology *topology_load(const char *spec, TopologyOrigin origin, GPtrArray *warnings,
                        GError **error);
