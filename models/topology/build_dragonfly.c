/* Dragonfly+: each group is a leaf-spine fabric, and the groups' spines join every group to every
 * other. A group deals its global cables out over its spines in turn. */
#include "models/topology/builders.h"

typedef struct {
    const GeneratorKeys *keys;
    int64_t global; /* cables between two groups */
    uint32_t first_spine;
} Dragonfly;

static PortRef global_port(const Dragonfly *fly, unsigned group, unsigned other, unsigned cable)
{
    unsigned spines = fly->keys->spines, n = (other - (other > group)) * fly->global + cable;
    return (PortRef){fly->first_spine + group * spines + n % spines,
                     fly->keys->leaves + 1 + n / spines};
}

static void join_groups(Topology *topology, const Dragonfly *fly)
{
    for (unsigned a = 0; a < fly->keys->groups; a++)
        for (unsigned b = a + 1; b < fly->keys->groups; b++)
            for (unsigned cable = 0; cable < fly->global; cable++)
                topology_connect(topology, global_port(fly, a, b, cable),
                                 global_port(fly, b, a, cable));
}

bool build_dragonfly_plus(Topology *topology, const GeneratorKeys *keys, GError **error)
{
    int64_t groups = keys->groups, leaves = keys->leaves, spines = keys->spines;
    Dragonfly fly = {.keys = keys, .global = keys->global ? keys->global : spines};
    int64_t spine_ports = leaves + ((groups - 1) * fly.global + spines - 1) / spines;
    if (!check_radix(MAX(keys->hosts + spines, spine_ports), error) ||
        !check_node_count(groups * (leaves * (keys->hosts + 1) + spines), error))
        return false;
    uint32_t first_leaf = add_edge(topology, "leaf", groups * leaves, keys->hosts, spines, 1);
    fly.first_spine = add_row(topology, NODE_SWITCH, "spine", groups * spines, spine_ports);
    for (unsigned leaf = 0; leaf < groups * leaves; leaf++)
        for (unsigned up = 0; up < spines; up++)
            topology_connect(
                topology, (PortRef){first_leaf + leaf, keys->hosts + 1 + up},
                (PortRef){fly.first_spine + leaf / leaves * spines + up, 1 + leaf % leaves});
    join_groups(topology, &fly);
    return true;
}
