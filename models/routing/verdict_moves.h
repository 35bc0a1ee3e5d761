/* What differs between two sets of tables for one topology. */
#pragma once

#include "models/routing/routing.h"

enum { MOST_MOVES = 100 };

/* A changed entry. Either port may be NO_ROUTE. */
typedef struct {
    uint32_t node;
    uint16_t lid;
    PortRef target;
    uint8_t from, to;
    uint64_t routes; /* those that meet no changed entry before this one */
} Move;

/* Routes start at adapters, and end at each LID of another adapter. */
typedef struct {
    uint64_t entries, switches; /* that changed, whether or not a route uses them */
    uint64_t routes;            /* that take another path */
    uint64_t broken;            /* that the old tables deliver, and the new ones do not */
    GArray *examples;           /* of Move: at most MOST_MOVES, those with the most routes first */
} Moves;

Moves *routes_compare(const Routes *before, const Routes *after, const Topology *topology);
void moves_free(Moves *moves);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Moves, moves_free)
