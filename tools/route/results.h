/* The verdict on one set of tables as JSON, from which the summary, the checks and a baseline are
 * all made. */
#pragma once

#include <jansson.h>

#include "models/routing/verdict_moves.h"
#include "models/topology/names.h"

/* The fabric in hand, and what it is routed with. */
typedef struct {
    Topology *topology;
    const Names *names;
    RoutingRequest request;
    uint64_t seed;
    unsigned threads;
} RouteStudy;

void add_verdict(json_t *results, const RouteStudy *study, const Routes *routes);
json_t *moves_json(const RouteStudy *study, const Moves *moves);
/* A port's name. A switch's port 0 is the switch. */
json_t *port_json(const Names *names, PortRef port);
