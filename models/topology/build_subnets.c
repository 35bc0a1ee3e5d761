/* A chain of subnets, with routers side by side between each two. A subnet is one switch, or leaves
 * under spines. Its routers are dealt out to its leaves, on the ports after the hosts'. */
#include "models/topology/builders.h"
#include "models/topology/size_limits.h"
#include "models/topology/subnets.h"
#include "sim/error.h"

static unsigned router_ports_of_leaf(const GeneratorKeys *keys)
{
    int64_t routers = keys->routers * MIN(keys->count - 1, 2);
    return (routers + keys->leaves - 1) / keys->leaves;
}

static void add_spines(Topology *topology, const GeneratorKeys *keys, uint32_t first_leaf)
{
    uint32_t spine =
        add_row(topology, NODE_SWITCH, "spine", keys->count * keys->spines, keys->leaves);
    unsigned first_up = keys->hosts + router_ports_of_leaf(keys) + 1;
    for (uint32_t subnet = 0; subnet < keys->count; subnet++)
        for (unsigned way = 0; way < keys->spines; way++, spine++)
            for (unsigned leaf = 0; leaf < keys->leaves; leaf++)
                topology_connect(
                    topology, (PortRef){first_leaf + subnet * keys->leaves + leaf, first_up + way},
                    (PortRef){spine, leaf + 1});
}

static void add_routers(Topology *topology, const GeneratorKeys *keys, uint32_t first_leaf)
{
    uint32_t router = add_row(topology, NODE_ROUTER, "r", (keys->count - 1) * keys->routers, 2);
    unsigned dealt[MOST_SUBNETS] = {0};
    for (unsigned gap = 0; gap + 1 < keys->count; gap++) {
        for (unsigned i = 0; i < keys->routers; i++, router++) {
            for (unsigned side = 0; side < 2; side++) {
                unsigned place = dealt[gap + side]++;
                PortRef leaf = {first_leaf + (gap + side) * keys->leaves + place % keys->leaves,
                                keys->hosts + 1 + place / keys->leaves};
                topology_connect(topology, (PortRef){router, side + 1}, leaf);
            }
        }
    }
}

bool build_subnets(Topology *topology, const GeneratorKeys *keys, GError **error)
{
    if (keys->count > MOST_SUBNETS)
        return fail(error, "a fabric has at most %d subnets", MOST_SUBNETS);
    int64_t spines = keys->leaves > 1 ? keys->spines : 0;
    int64_t other_ports = router_ports_of_leaf(keys) + spines;
    int64_t nodes = keys->leaves * (keys->hosts + 1) + spines + keys->routers;
    if (!check_radix(MAX(keys->hosts + other_ports, keys->leaves), error) ||
        !check_node_count(nodes + keys->routers, error) ||
        !check_graph_size(nodes * keys->count, 0, error))
        return false;
    uint32_t first_leaf = add_edge(topology, spines ? "leaf" : "sw", keys->count * keys->leaves,
                                   keys->hosts, other_ports, 1);
    if (spines)
        add_spines(topology, keys, first_leaf);
    add_routers(topology, keys, first_leaf);
    return true;
}
