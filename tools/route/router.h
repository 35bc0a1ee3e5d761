/* Whatever gives `ibfab route` tables to judge: a list of engines, a file, or a command. */
#pragma once

#include "models/routing/table_file.h"

typedef struct {
    char *name;          /* as the user gave it */
    EngineList engines;  /* tried in order, where there is neither of these: */
    const char *command; /* within `name` */
    TableFile *file;
} Router;

/* `spec` is "ftree,updn" or "exec:COMMAND". */
Router *router_of_engine(const char *spec, GError **error);
Router *router_of_file(const char *path, GPtrArray *warnings, GError **error);
void router_free(Router *router);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Router, router_free)

/* The topology must have its LIDs. On an error, `refused` tells a router that cannot serve the
 * fabric from bad input. */
Routes *router_route(const Router *router, RoutingRequest request, Topology *topology,
                     GPtrArray *warnings, bool *refused, GError **error);
