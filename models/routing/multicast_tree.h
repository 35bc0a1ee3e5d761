/* Multicast trees: pure functions from a graph and a group's members to the ports on which each
 * switch sends the group's packets.
 *
 * Every group has a spanning tree of shortest paths, whose root is one of the switches most central
 * to the hosts. That tree does not depend on the members, and the group uses the part of it that
 * leads from a member to a receiver. So a join or a leave moves no other member's branch. */
#pragma once

#include "models/topology/graph.h"

typedef struct {
    PortRef port; /* of an adapter */
    bool receives;
} TreeMember;

typedef struct TreePlanner TreePlanner;

/* `is_weak`, by cable, marks those that a tree takes only where there is no other way. The topology
 * must outlive the planner. */
TreePlanner *tree_planner_new(const Topology *topology, const bool *is_weak);
void tree_planner_free(TreePlanner *planner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TreePlanner, tree_planner_free)

/* The output ports of all switches, as PortRef. Where trees are equally good, `mlid` picks one, so
 * that groups spread over roots and cables. Members that the root cannot reach are left out. */
GArray *multicast_tree(const TreePlanner *planner, uint16_t mlid, const TreeMember *members,
                       size_t member_count);
