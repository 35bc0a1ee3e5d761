/* Fabrics with no tiers. In a grid, each dimension has two sets of ports after the hosts': the
 * first leads to the next switch, and the second to the previous one. */
#include "models/topology/builders.h"

enum { MAX_DIMENSIONS = 14 }; /* a hypercube of 15, with its hosts, would not fit a subnet */

typedef struct {
    int64_t sizes[MAX_DIMENSIONS];
    unsigned dimensions;
    bool wraps;
} Grid;

bool build_pair(Topology *topology, const GeneratorKeys *keys G_GNUC_UNUSED,
                GError **error G_GNUC_UNUSED)
{
    uint32_t host = add_row(topology, NODE_CA, "h", 2, 1);
    topology_connect(topology, (PortRef){host, 1}, (PortRef){host + 1, 1});
    return true;
}

bool build_star(Topology *topology, const GeneratorKeys *keys, GError **error)
{
    if (!check_radix(keys->hosts, error))
        return false;
    add_edge(topology, "sw", 1, keys->hosts, 0, 1);
    return true;
}

/* The first dimension counts fastest. */
static bool build_grid(Topology *topology, const Grid *grid, const GeneratorKeys *keys,
                       GError **error)
{
    int64_t cables = keys->cables, grid_ports = 2 * cables * grid->dimensions, count = 1;
    if (!check_radix(keys->hosts + grid_ports, error))
        return false;
    for (unsigned i = 0; i < grid->dimensions && count <= UINT32_MAX; i++)
        count *= grid->sizes[i];
    if (!check_node_count(count * (keys->hosts + 1), error))
        return false;
    uint32_t first = add_edge(topology, "sw", count, keys->hosts, grid_ports, 1);
    for (uint32_t i = 0, stride = 1; i < grid->dimensions; stride *= grid->sizes[i++]) {
        unsigned size = grid->sizes[i], port = keys->hosts + 1 + 2 * cables * i;
        for (uint32_t at = 0; at < count; at++) {
            bool is_last = at / stride % size == size - 1;
            uint32_t next = is_last ? at - (size - 1) * stride : at + stride;
            if (grid->wraps || !is_last)
                join_ports(topology, (PortRef){first + at, port},
                           (PortRef){first + next, port + cables}, cables);
        }
    }
    return true;
}

static bool build_from_dims(Topology *topology, bool wraps, const GeneratorKeys *keys,
                            GError **error)
{
    Grid grid = {.wraps = wraps};
    return parse_factors("dims", keys->dims, 2, MAX_DIMENSIONS, grid.sizes, &grid.dimensions,
                         error) &&
           build_grid(topology, &grid, keys, error);
}

bool build_ring(Topology *topology, const GeneratorKeys *keys, GError **error)
{
    return build_grid(topology, &(Grid){{keys->switches}, 1, true}, keys, error);
}

bool build_torus(Topology *topology, const GeneratorKeys *keys, GError **error)
{
    return build_from_dims(topology, true, keys, error);
}

bool build_mesh(Topology *topology, const GeneratorKeys *keys, GError **error)
{
    return build_from_dims(topology, false, keys, error);
}
