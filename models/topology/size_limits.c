#include "models/topology/size_limits.h"

#include "sim/error.h"

bool check_graph_size(uint64_t nodes, uint64_t ports, GError **error)
{
    if (nodes > TOPO_MAX_NODES)
        return fail(error, "more than the limit of %d nodes", TOPO_MAX_NODES);
    return ports <= TOPO_MAX_ALL_PORTS ||
           fail(error, "more than the limit of %d ports in all", TOPO_MAX_ALL_PORTS);
}
