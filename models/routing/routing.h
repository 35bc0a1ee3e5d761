/* Routing engines: pure functions from a graph with LIDs to forwarding tables.
 *
 * An engine sees the switches alone (switch_graph.h), and says which paths it allows (paths.h). The
 * balancer or the leveller then picks among them, and layers.h may deal the result out over VLs.
 * The verdict (verdict.h) walks the tables on a map of its own, and so judges a file's alike. */
#pragma once

#include "models/routing/adaptive_config.h"
#include "models/topology/graph.h"

enum { NO_ROUTE = 255, MAX_ENGINES = 8, MAX_LAYERS = 15, DEFAULT_LAYERS = 8 };

typedef struct PortGroups PortGroups;

typedef struct {
    uint32_t node_count;
    uint16_t top_lid;
    uint8_t **tables;   /* by node, then by LID up to top_lid: the output port. NULL if no switch */
    uint8_t **layers;   /* laid out as `tables`, or NULL with one VL: see routes_path_sl */
    uint8_t vl_count;   /* the data VLs that the routes need; SL n must travel on VL n */
    const char *engine; /* the one that served, or "file" */
    GPtrArray *refusals; /* of strings: why each engine before it refused. Each names its engine */
    PortGroups *groups;  /* NULL unless the request is for adaptive routing */
} Routes;

/* Tables from "file" on one VL, with no route yet, for LIDs up to `top_lid`. */
Routes *routes_new(const Topology *topology, uint16_t top_lid);
void routes_free(Routes *routes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Routes, routes_free)

/* The SL of the path from a port of an adapter, or from a switch, to a LID. */
static inline uint8_t routes_path_sl(const Routes *routes, const Topology *topology, PortRef source,
                                     uint16_t dlid)
{
    if (!routes->layers || dlid > routes->top_lid)
        return 0;
    const TopoPort *port = topology_port(topology, source);
    const uint8_t *layers = routes->layers[source.node];
    if (!layers && port_is_cabled(port))
        layers = routes->layers[port->peer.node];
    return layers ? layers[dlid] : 0;
}

extern const char *const routing_engine_names[]; /* NULL-terminated; the first is the default */

/* Engines to try in order, as indices of routing_engine_names. Empty means the default. */
typedef struct {
    uint8_t count, engines[MAX_ENGINES];
} EngineList;

/* Reads "ftree,updn". */
bool engine_list_parse(const char *text, EngineList *list, GError **error);

/* All zeros ask for the default engine. */
typedef struct {
    EngineList engines;
    const uint64_t *roots; /* GUIDs of the top switches, for updn and ftree, which else find them */
    size_t root_count;
    uint8_t data_vls; /* how many an engine may use; 0 means DEFAULT_LAYERS */
    uint8_t lmc;
    /* Tables to use instead of an engine, and the graph that they were read for, if that is another
     * one. Switches are then matched by GUID, and ports take the LIDs that they have there. */
    const Routes *imported;
    const Topology *imported_for;
    AdaptiveConfig adaptive;
} RoutingRequest;

/* Gives the ports their LIDs (see lids.h), and routes with the first engine that serves the fabric.
 * If none does, the error has each one's cause, with the node that stops it. The tables do not
 * depend on the order of the nodes. */
Routes *routes_serve(const RoutingRequest *request, Topology *topology, GError **error);
