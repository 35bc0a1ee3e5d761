#include "tools/capture/local_route.h"

#include "models/mgmt/groups.h"

static void *key_of(uint32_t subnet, uint16_t lid)
{
    return GUINT_TO_POINTER(subnet << 16 | lid);
}

static GHashTable *index_guids(const Fabric *fabric)
{
    GHashTable *guids = g_hash_table_new(NULL, NULL);
    for (uint32_t id = 0; id < fabric->topology->node_count; id++) {
        const TopoNode *node = &fabric->topology->nodes[id];
        for (PortRef ref = {id, 1}; node->kind == NODE_CA && ref.port <= node->port_count;
             ref.port++) {
            const PortCold *cold = fabric_port(fabric, ref)->cold;
            for (unsigned i = 0; cold->lid && i < 1U << cold->lmc; i++)
                g_hash_table_insert(guids,
                                    key_of(subnet_of(fabric->policy->subnets, ref), cold->lid + i),
                                    &node->ports[ref.port].guid);
        }
    }
    return guids;
}

static uint64_t guid_at(const LocalRoutes *routes, uint32_t subnet, uint16_t lid)
{
    const uint64_t *guid = g_hash_table_lookup(routes->guids, key_of(subnet, lid));
    return guid ? *guid : 0;
}

GlobalRoute local_route(LocalRoutes *routes, PortRef port, const Packet *packet)
{
    if ((packet->flags & (PACKET_GRH | PACKET_ROUTED)) != PACKET_GRH)
        return (GlobalRoute){0};
    const SmPolicy *policy = routes->fabric->policy;
    uint32_t subnet = subnet_of(policy->subnets, port);
    /* A subnet may come up after another has sent. */
    if (routes->guids && !guid_at(routes, subnet, packet->slid))
        local_routes_clear(routes);
    if (!routes->guids)
        routes->guids = index_guids(routes->fabric);
    uint64_t prefix = policy->subnets ? policy->subnets->entries[subnet].prefix : 0;
    GlobalRoute route = {.source_guid = guid_at(routes, subnet, packet->slid),
                         .destination_guid = guid_at(routes, subnet, packet->dlid),
                         .destination_prefix = prefix};
    groups_complete_route(policy->groups, packet, &route);
    route.source_prefix = prefix;
    return route;
}

void local_routes_clear(LocalRoutes *routes)
{
    g_clear_pointer(&routes->guids, g_hash_table_unref);
}
