#include "models/routing/layers.h"

#include <string.h>

#include "models/routing/dependencies.h"
#include "sim/error.h"

/* Whether the layer holds the path from a switch to the LID in hand. */
typedef enum { FIT_UNKNOWN, FITS, DOES_NOT_FIT } Fit;

typedef struct {
    const SwitchGraph *graph;
    Routes *routes;
    uint8_t layer;  /* the one being filled. Paths that do not fit move on to the next */
    uint32_t stuck; /* the start of one that has, or TOPO_NONE */
    Dependencies *dependencies;
    uint8_t *fits;              /* of Fit, by switch */
    uint32_t *switches, *exits; /* along the path in hand */
} Layering;

static void add_layers(Routes *routes)
{
    routes->layers = g_new0(uint8_t *, routes->node_count);
    for (uint32_t node = 0; node < routes->node_count; node++)
        if (routes->tables[node])
            routes->layers[node] = g_malloc0(routes->top_lid + 1);
}

/* Follows a path only until it has joined one that was tried. */
static void try_path(Layering *layering, uint32_t at, uint32_t target, uint16_t lid)
{
    const SwitchGraph *graph = layering->graph;
    uint32_t length = 0;
    Fit fit = FIT_UNKNOWN;
    while (at != target && fit == FIT_UNKNOWN) {
        const uint8_t *table = layering->routes->tables[graph->switches[at].node];
        uint32_t exit = switch_exit(graph, at, table[lid]);
        fit = layering->fits[at];
        layering->switches[length] = at;
        layering->exits[length++] = exit;
        at = graph->exits[exit].peer;
    }
    uint32_t barred = length - 1;
    if (fit != DOES_NOT_FIT &&
        dependencies_add_path(layering->dependencies, layering->exits, length, &barred))
        for (uint32_t i = 0; i < length; i++)
            layering->fits[layering->switches[i]] = FITS;
    else
        for (uint32_t i = 0; i <= barred; i++)
            layering->fits[layering->switches[i]] = DOES_NOT_FIT;
}

static void try_paths_to(Layering *layering, uint32_t target, uint16_t lid)
{
    const SwitchGraph *graph = layering->graph;
    memset(layering->fits, FIT_UNKNOWN, graph->switch_count);
    for (uint32_t at = 0; at < graph->switch_count; at++) {
        const GraphSwitch *sw = &graph->switches[at];
        if (!sw->endpoint_count || sw->island != graph->switches[target].island)
            continue;
        uint8_t *layer = &layering->routes->layers[sw->node][lid];
        if (*layer != layering->layer)
            continue;
        try_path(layering, at, target, lid);
        if (layering->fits[at] == DOES_NOT_FIT) {
            ++*layer;
            layering->stuck = at;
        }
    }
}

static void fill_layer(Layering *layering)
{
    const SwitchGraph *graph = layering->graph;
    g_autofree uint32_t *order = switches_with_hosts_first(graph);
    g_autoptr(Dependencies) dependencies = dependencies_new(graph);
    layering->dependencies = dependencies;
    layering->stuck = TOPO_NONE;
    for (unsigned offset = 0; offset < graph->lids_per_endpoint; offset++)
        for (uint32_t i = 0; i < graph->switch_count; i++) {
            const GraphSwitch *target = &graph->switches[order[i]];
            for (uint32_t port = 0; port < target->endpoint_count; port++)
                try_paths_to(layering, order[i], target->endpoints[port].lid + offset);
        }
}

bool routes_split_into_layers(Routes *routes, const SwitchGraph *graph,
                              const RoutingRequest *request, GError **error)
{
    unsigned allowed = layers_allowed(request);
    g_autofree uint8_t *fits = g_new(uint8_t, graph->switch_count);
    g_autofree uint32_t *switches = g_new0(uint32_t, graph->switch_count);
    g_autofree uint32_t *exits = g_new(uint32_t, graph->switch_count);
    Layering layering = {
        .graph = graph, .routes = routes, .fits = fits, .switches = switches, .exits = exits};
    add_layers(routes);
    do
        fill_layer(&layering);
    while (++layering.layer < allowed && layering.stuck != TOPO_NONE);
    routes->vl_count = layering.layer;
    if (layering.stuck == TOPO_NONE)
        return true;
    g_autofree char *name = describe_switch(graph, layering.stuck);
    return fail(error,
                "%s needs more than %u data VL%s here, or a path from %s closes a credit loop; "
                "updn needs only one",
                routes->engine, allowed, allowed == 1 ? "" : "s", name);
}
