#include "tools/route/router.h"

#include <string.h>

#include "sim/error.h"
#include "tools/route/exec.h"

#define EXEC "exec:"

Router *router_of_engine(const char *spec, GError **error)
{
    g_autoptr(Router) router = g_new0(Router, 1);
    router->name = g_strdup(spec);
    if (g_ascii_strncasecmp(spec, EXEC, strlen(EXEC)) != 0)
        return engine_list_parse(spec, &router->engines, error) ? g_steal_pointer(&router) : NULL;
    router->command = router->name + strlen(EXEC);
    if (*router->command)
        return g_steal_pointer(&router);
    fail(error, "give a command, as in " EXEC "./my-router");
    return NULL;
}

Router *router_of_file(const char *path, GPtrArray *warnings, GError **error)
{
    g_autoptr(Router) router = g_new0(Router, 1);
    router->name = g_strdup(path);
    router->file = table_file_load(path, warnings, error);
    return router->file ? g_steal_pointer(&router) : NULL;
}

void router_free(Router *router)
{
    table_file_free(router->file);
    g_free(router->name);
    g_free(router);
}

static Routes *route_by_command(const Router *router, const Topology *topology, GPtrArray *warnings,
                                bool *refused, GError **error)
{
    g_autoptr(TableFile) tables =
        run_router(router->command, router->name, topology, warnings, refused, error);
    Routes *routes = tables ? table_file_routes(tables, topology, warnings, error) : NULL;
    if (routes)
        routes->engine = "exec";
    return routes;
}

Routes *router_route(const Router *router, RoutingRequest request, Topology *topology,
                     GPtrArray *warnings, bool *refused, GError **error)
{
    *refused = false;
    if (router->file)
        return table_file_routes(router->file, topology, warnings, error);
    if (router->command)
        return route_by_command(router, topology, warnings, refused, error);
    request.engines = router->engines;
    Routes *routes = routes_serve(&request, topology, error);
    *refused = !routes;
    return routes;
}
