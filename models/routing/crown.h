/* Chooses, for each island of a tree that needs turns, the pivot and its crown (see tree.h). */
#pragma once

#include "models/routing/tree.h"

/* Marks the crowns in the tree's slopes. A switch that is neither in nor under a crown is moved
 * below its neighbours, where it carries no transit; if that would be the fate of most top
 * switches, the graph is no tree. */
bool tree_add_crowns(Tree *tree, GError **error);
