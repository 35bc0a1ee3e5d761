#include "models/routing/routing.h"

#include <string.h>

#include "models/routing/engines.h"
#include "models/routing/imported.h"
#include "models/routing/port_groups.h"
#include "models/topology/lids.h"
#include "sim/error.h"
#include "sim/params.h"

#define ENGINES(ROW)                                                                               \
    ROW("minhop", route_minhop)                                                                    \
    ROW("ftree", route_ftree)                                                                      \
    ROW("updn", route_updn)                                                                        \
    ROW("dnup", route_dnup)                                                                        \
    ROW("sssp", route_sssp)                                                                        \
    ROW("dfsssp", route_dfsssp)                                                                    \
    ROW("dor", route_dor)

#define NAME(name, function) name,
#define FUNCTION(name, function) function,

const char *const routing_engine_names[] = {ENGINES(NAME) NULL};
static RoutingEngine *const engines[] = {ENGINES(FUNCTION)};
G_STATIC_ASSERT(G_N_ELEMENTS(engines) <= MAX_ENGINES);

bool engine_list_parse(const char *text, EngineList *list, GError **error)
{
    g_auto(GStrv) names = g_strsplit_set(text, ", \t", -1);
    EngineList parsed = {0};
    for (char **name = names; *name; name++) {
        int engine;
        if (!**name)
            continue;
        if (!find_word(*name, routing_engine_names, "engine", &engine, error))
            return false;
        if (memchr(parsed.engines, engine, parsed.count))
            return fail(error, "%s is given twice", routing_engine_names[engine]);
        parsed.engines[parsed.count++] = engine;
    }
    if (!parsed.count)
        return fail(error, "name an engine, or several to try in order, such as ftree,updn");
    *list = parsed;
    return true;
}

Routes *routes_new(const Topology *topology, uint16_t top_lid)
{
    Routes *routes = g_new(Routes, 1);
    *routes = (Routes){
        .node_count = topology->node_count,
        .top_lid = top_lid,
        .tables = g_new0(uint8_t *, topology->node_count),
        .vl_count = 1,
        .engine = "file",
        .refusals = g_ptr_array_new_with_free_func(g_free),
    };
    size_t size = top_lid + 1;
    for (uint32_t node = 0; node < topology->node_count; node++)
        if (topology->nodes[node].kind == NODE_SWITCH)
            routes->tables[node] = memset(g_malloc(size), NO_ROUTE, size);
    return routes;
}

static void free_by_node(uint8_t **rows, uint32_t node_count)
{
    for (uint32_t node = 0; rows && node < node_count; node++)
        g_free(rows[node]);
    g_free(rows);
}

void routes_free(Routes *routes)
{
    if (!routes)
        return;
    free_by_node(routes->tables, routes->node_count);
    free_by_node(routes->layers, routes->node_count);
    g_clear_pointer(&routes->refusals, g_ptr_array_unref);
    port_groups_free(routes->groups);
    g_free(routes);
}

static Routes *run_engine(int engine, const SwitchGraph *graph, const RoutingRequest *request,
                          GError **error)
{
    g_autoptr(Routes) routes = routes_new(graph->topology, topology_top_lid(graph->topology));
    routes->engine = routing_engine_names[engine];
    if (graph->switch_count && !engines[engine](graph, request, routes, error))
        return NULL;
    if (routes->vl_count == 1)
        free_by_node(g_steal_pointer(&routes->layers), routes->node_count);
    /* Ports that have no LID were routed as LID 0, which is no address. */
    for (uint32_t i = 0; i < graph->switch_count; i++)
        routes->tables[graph->switches[i].node][0] = NO_ROUTE;
    return g_steal_pointer(&routes);
}

static Routes *try_engines(const RoutingRequest *request, Topology *topology, GError **error)
{
    if (!topology_assign_lid_ranges(topology, request->lmc, error))
        return NULL;
    g_autoptr(SwitchGraph) graph = switch_graph_new(topology);
    g_autoptr(GPtrArray) refusals = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < MAX(request->engines.count, 1U); i++) {
        g_autoptr(GError) refusal = NULL;
        Routes *routes = run_engine(request->engines.engines[i], graph, request, &refusal);
        if (routes) {
            g_ptr_array_extend_and_steal(routes->refusals, g_steal_pointer(&refusals));
            return routes;
        }
        g_ptr_array_add(refusals, g_strdup(refusal->message));
    }
    g_ptr_array_add(refusals, NULL);
    g_autofree char *causes = g_strjoinv("; ", (char **)refusals->pdata);
    fail(error, "%s", causes);
    return NULL;
}

Routes *routes_serve(const RoutingRequest *request, Topology *topology, GError **error)
{
    Routes *routes = request->imported ? routes_adopt(request, topology, error)
                                       : try_engines(request, topology, error);
    if (routes && adaptive_needs_groups(&request->adaptive))
        routes->groups = port_groups_new(routes, topology);
    return routes;
}
