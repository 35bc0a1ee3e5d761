#include "models/routing/routing.h"

#include <string.h>

#include "models/routing/engines.h"

#define ENGINES(ROW)                                                                               \
    ROW("minhop", route_minhop)                                                                    \
    ROW("ftree", route_ftree)

#define NAME(name, function) name,
#define FUNCTION(name, function) function,

const char *const routing_engine_names[] = {ENGINES(NAME) NULL};
static RoutingEngine *const engines[] = {ENGINES(FUNCTION)};

static uint16_t highest_lid(const Topology *topology)
{
    uint16_t top = 0;
    for (uint32_t node = 0; node < topology->node_count; node++)
        for (unsigned port = 0; port <= topology->nodes[node].port_count; port++)
            top = MAX(top, topology->nodes[node].ports[port].lid);
    return top;
}

static Routes *routes_new(const Topology *topology)
{
    Routes *routes = g_new(Routes, 1);
    *routes = (Routes){
        .node_count = topology->node_count,
        .top_lid = highest_lid(topology),
        .tables = g_new0(uint8_t *, topology->node_count),
    };
    size_t size = routes->top_lid + 1;
    for (uint32_t node = 0; node < topology->node_count; node++)
        if (topology->nodes[node].kind == NODE_SWITCH)
            routes->tables[node] = memset(g_malloc(size), NO_ROUTE, size);
    return routes;
}

void routes_free(Routes *routes)
{
    if (!routes)
        return;
    for (uint32_t node = 0; node < routes->node_count; node++)
        g_free(routes->tables[node]);
    g_free(routes->tables);
    g_free(routes);
}

Routes *routes_compute(int engine, const Topology *topology, GError **error)
{
    g_autoptr(SwitchGraph) graph = switch_graph_new(topology);
    g_autoptr(Routes) routes = routes_new(topology);
    if (!engines[engine](graph, routes, error))
        return NULL;
    /* Ports that have no LID were routed as LID 0, which is no address. */
    for (uint32_t i = 0; i < graph->switch_count; i++)
        routes->tables[graph->switches[i].node][0] = NO_ROUTE;
    return g_steal_pointer(&routes);
}
