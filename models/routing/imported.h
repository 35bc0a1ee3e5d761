/* Carries tables that were read for one graph over to another graph of the same fabric, such as the
 * one that a subnet manager has discovered. */
#pragma once

#include "models/routing/routing.h"

/* Serves a request that has `imported` tables. A switch that they lack gets no route. */
Routes *routes_adopt(const RoutingRequest *request, Topology *topology, GError **error);
