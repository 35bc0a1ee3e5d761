#include "models/routing/imported.h"

#include <string.h>

#include "models/topology/lids.h"

/* By node of `topology`: the node of `source` with the same GUID, or NULL. */
static const TopoNode **match_nodes(const Topology *topology, const Topology *source)
{
    g_autoptr(GHashTable) by_guid = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (uint32_t node = 0; node < source->node_count; node++)
        g_hash_table_insert(by_guid, &source->nodes[node].guid, &source->nodes[node]);
    const TopoNode **twins = g_new0(const TopoNode *, topology->node_count);
    for (uint32_t node = 0; node < topology->node_count; node++)
        twins[node] = topology == source
                          ? &source->nodes[node]
                          : g_hash_table_lookup(by_guid, &topology->nodes[node].guid);
    return twins;
}

/* Returns the highest LMC among them. */
static uint8_t copy_lids(Topology *topology, const TopoNode **twins)
{
    uint8_t lmc = 0;
    for (uint32_t node = 0; node < topology->node_count; node++)
        for (unsigned port = 0; port <= topology->nodes[node].port_count; port++) {
            bool is_known = twins[node] && port <= twins[node]->port_count;
            topology->nodes[node].ports[port].lid = is_known ? twins[node]->ports[port].lid : 0;
            lmc = MAX(lmc, is_known ? twins[node]->ports[port].lmc : 0);
        }
    return lmc;
}

Routes *routes_adopt(const RoutingRequest *request, Topology *topology, GError **error)
{
    const Routes *imported = request->imported;
    const Topology *source = request->imported_for ? request->imported_for : topology;
    g_autofree const TopoNode **twins = match_nodes(topology, source);
    uint8_t lmc = copy_lids(topology, twins);
    if (!topology_assign_lid_ranges(topology, MAX(lmc, request->lmc), error))
        return NULL;
    Routes *routes = routes_new(topology, MAX(imported->top_lid, topology_top_lid(topology)));
    for (uint32_t node = 0; node < topology->node_count; node++) {
        const uint8_t *table = twins[node] ? imported->tables[twins[node] - source->nodes] : NULL;
        if (table && routes->tables[node])
            memcpy(routes->tables[node], table, imported->top_lid + 1);
    }
    return routes;
}
