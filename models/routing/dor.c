/* Dimension-order routing: of the shortest paths, a switch takes the one by its lowest port. That
 * has no credit loop on a mesh or a hypercube whose ports are cabled dimension by dimension. Where
 * there is one, as around the rings of a torus, layers break it. Given a second VL, a port's odd
 * LIDs take the dimensions in the opposite order. */
#include "models/routing/balancer.h"
#include "models/routing/engines.h"
#include "models/routing/layers.h"

static void keep_one_trunk(Paths *paths, uint32_t at, bool highest)
{
    const GraphSwitch *sw = &paths->graph->switches[at];
    TargetSet served = 0;
    for (uint32_t i = 0; i < sw->end_trunk - sw->first_trunk; i++) {
        TargetSet *targets =
            &paths->leads_to[highest ? sw->end_trunk - 1 - i : sw->first_trunk + i];
        *targets &= ~served;
        served |= *targets;
    }
}

bool route_dor(const SwitchGraph *graph, const RoutingRequest *request, Routes *routes,
               GError **error)
{
    bool has_two_orders = graph->lids_per_endpoint > 1 && layers_allowed(request) > 1;
    g_autofree uint32_t *order = switches_with_hosts_first(graph);
    g_autoptr(Balancer) balancer = balancer_new(graph, order, routes);
    while (balancer_next_batch(balancer)) {
        paths_extend(balancer->paths);
        for (uint32_t at = 0; at < graph->switch_count; at++)
            keep_one_trunk(balancer->paths, at, has_two_orders && balancer->lid_offset % 2);
        balancer_write_batch(balancer);
    }
    return routes_split_into_layers(routes, graph, request, error);
}
