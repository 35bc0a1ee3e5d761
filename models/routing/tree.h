/* Reads a switch graph as a fat tree: which way is up on each trunk, with or without a list of
 * roots.
 *
 * Paths that go up and then down cannot form a credit loop. Some pairs have no such path, such as
 * adapters on two spines. They go down, turn and go up again, but only inside the pivot's crown:
 * switches above one chosen switch that are cabled as a plain tree. A packet that has left the
 * crown downwards never returns to it, and a plain tree holds no cycle, so turns close no loop. */
#pragma once

#include "models/routing/paths.h"
#include "models/routing/routing.h"

typedef enum {
    SLOPE_UP,
    SLOPE_DOWN,
    SLOPE_UP_BESIDE_CROWN, /* from the pivot, and so not for a packet that has turned there */
    SLOPE_DOWN_IN_CROWN,   /* the only kind after which a packet may turn */
    SLOPE_COUNT,
} Slope;

typedef struct {
    const SwitchGraph *graph;
    uint8_t *slopes;     /* by trunk: a Slope */
    uint32_t *turning;   /* by switch: the endpoints that its own reach only by a turn */
    bool *is_pivot;      /* by switch */
    uint32_t *turn_load; /* by switch above a pivot: the most turning routes that it could pass */
} Tree;

/* Fails, and names a switch, where the graph is no tree. */
Tree *tree_new(const SwitchGraph *graph, const RoutingRequest *request, GError **error);
void tree_free(Tree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tree, tree_free)

/* Extends freshly started paths to every switch that is connected to their targets. */
void tree_extend_paths(const Tree *tree, Paths *paths);

static inline bool tree_goes_up(const Tree *tree, uint32_t trunk)
{
    return tree->slopes[trunk] == SLOPE_UP || tree->slopes[trunk] == SLOPE_UP_BESIDE_CROWN;
}

bool tree_is_top(const Tree *tree, uint32_t at);
