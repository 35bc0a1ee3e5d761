/* Fabrics for the routing tests, and plain walks through their tables. */
#pragma once

#include "models/routing/verdict.h"
#include "sim/random.h"

enum { MINHOP, FTREE, UPDN, DNUP, SSSP, DFSSSP, DOR, ENGINE_COUNT };

/* Both give LIDs. The second takes cables as `a:1 -- b:2;`. Names that begin with h are hosts. */
Topology *load_fabric(const char *spec);
Topology *cable_fabric(const char *cables);

uint32_t node_called(const Topology *topology, const char *description);

/* Chances are in percent. */
typedef struct {
    unsigned lose_cable, lose_host, gain_host, gain_cable;
    bool aggregation_nodes; /* on every switch */
} Damage;

/* A copy with its nodes in a random order, and with the damage done. */
Topology *disturb_fabric(const Topology *topology, Damage damage, Random *random);

/* NULL if the engine refuses the fabric. */
Routes *try_engine(int engine, const Topology *topology, GError **error);

/* Both must succeed. */
Routes *serve_fabric(RoutingRequest request, Topology *topology);
Routes *route_fabric(int engine, const Topology *topology);
Verdict *judge_engine(int engine, const Topology *topology);

/* Every pair that cables connect is delivered, and no VL has a credit loop. */
void assert_sound(const Topology *topology, const Routes *routes);

/* The ports by which a packet leaves switches, from `node` until it is delivered to `lid`. Fails
 * the test if it is not. */
GArray *trace_route(const Topology *topology, const Routes *routes, uint32_t node, uint16_t lid);

/* The most flows on one direction of a cable, over all shifts of the hosts h0, h1, ... */
unsigned worst_shift(const Topology *topology, const Routes *routes);
