/* The engines behind routes_serve. Each fills tables that start as NO_ROUTE. */
#pragma once

#include "models/routing/routing.h"
#include "models/routing/switch_graph.h"

typedef bool RoutingEngine(const SwitchGraph *graph, const RoutingRequest *request, Routes *routes,
                           GError **error);

RoutingEngine route_minhop, route_updn, route_dnup, route_ftree, route_sssp, route_dfsssp,
    route_dor;
