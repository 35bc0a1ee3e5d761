#include "models/mgmt/subnet.h"

/* A key of both indexes. */
typedef struct {
    uint64_t guid;
    PortRef port;
} GuidEntry;

static GHashTable *index_new(void)
{
    return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
}

static void index_add(GHashTable *index, uint64_t guid, PortRef port)
{
    g_hash_table_add(index, g_memdup2(&(GuidEntry){guid, port}, sizeof(GuidEntry)));
}

static void known_node_clear(void *element)
{
    KnownNode *node = element;
    g_free(node->ports);
    g_free(node->block_in_place);
    g_clear_pointer(&node->overrides, g_ptr_array_unref);
}

Subnet *subnet_new(const SmPolicy *policy, SmMemory *memory)
{
    Subnet *subnet = g_rc_box_new(Subnet);
    *subnet = (Subnet){
        .policy = policy,
        .memory = memory,
        .graph = topology_new(),
        .nodes = g_array_new(FALSE, FALSE, sizeof(KnownNode)),
        .nodes_by_guid = index_new(),
        .ports_by_guid = index_new(),
        .home = LOCAL_PORT,
        .managers = g_array_new(FALSE, FALSE, sizeof(KnownManager)),
        .planned = g_array_new(FALSE, FALSE, sizeof(Request)),
    };
    g_array_set_clear_func(subnet->nodes, known_node_clear);
    return subnet;
}

static void subnet_clear(void *box)
{
    Subnet *subnet = box;
    topology_free(subnet->graph);
    g_array_unref(subnet->nodes);
    g_hash_table_unref(subnet->nodes_by_guid);
    g_hash_table_unref(subnet->ports_by_guid);
    g_clear_pointer(&subnet->routes, routes_free);
    g_array_unref(subnet->managers);
    g_array_unref(subnet->planned);
    g_clear_pointer(&subnet->tree_planners, g_hash_table_unref);
}

void subnet_hold(Subnet **holder, Subnet *subnet)
{
    Subnet *former = *holder;
    *holder = subnet ? g_rc_box_acquire(subnet) : NULL;
    if (former)
        g_rc_box_release_full(former, subnet_clear);
}

static unsigned hops_via(const Subnet *subnet, PortRef via)
{
    return via.node == TOPO_NONE ? 0 : known_node(subnet, via.node)->hops + 1;
}

uint32_t subnet_add_node(Subnet *subnet, const uint8_t *node_info, PortRef via)
{
    uint32_t index = topology_add_node(subnet->graph, field_get(node_info, NODE_INFO_TYPE),
                                       field_get(node_info, NODE_INFO_PORTS),
                                       field_get(node_info, NODE_INFO_GUID), "");
    TopoNode *node = &subnet->graph->nodes[index];
    node->system_guid = field_get(node_info, NODE_INFO_SYSTEM_GUID);
    node->vendor_id = field_get(node_info, NODE_INFO_VENDOR);
    node->device_id = field_get(node_info, NODE_INFO_DEVICE);
    KnownNode known = {
        .via = via,
        .hops = hops_via(subnet, via),
        .ports = g_new0(KnownPort, node->port_count + 1),
    };
    g_array_append_val(subnet->nodes, known);
    index_add(subnet->nodes_by_guid, node->guid, (PortRef){index, 0});
    return index;
}

void subnet_set_port_guid(Subnet *subnet, PortRef port, uint64_t guid)
{
    topology_port(subnet->graph, port)->guid = guid;
    index_add(subnet->ports_by_guid, guid, port);
}

uint32_t subnet_find_node(const Subnet *subnet, uint64_t guid)
{
    const GuidEntry *entry = g_hash_table_lookup(subnet->nodes_by_guid, &guid);
    return entry ? entry->port.node : TOPO_NONE;
}

const PortRef *subnet_find_port(const Subnet *subnet, uint64_t guid)
{
    const GuidEntry *entry = g_hash_table_lookup(subnet->ports_by_guid, &guid);
    return entry ? &entry->port : NULL;
}

void subnet_plan(Subnet *subnet, const RequestKind *kind, PortRef target, uint32_t modifier)
{
    Request request = {kind, target, modifier};
    g_array_append_val(subnet->planned, request);
}

/* One route serves a whole switch. A port of any other node is reached through its own cable. */
static PortRef last_hop(const Subnet *subnet, const Request *request)
{
    PortRef target = request->target;
    if (request->kind->crosses_cable)
        return target;
    if (port_ref_equal(target, subnet->home))
        return LOCAL_PORT;
    if (known_as_switch(subnet, target.node))
        return known_node(subnet, target.node)->via;
    return topology_port(subnet->graph, target)->peer;
}

void subnet_route(const Subnet *subnet, const Request *request, uint8_t mad[MAD_BYTES])
{
    PortRef via = last_hop(subnet, request);
    unsigned hops = hops_via(subnet, via);
    field_set(mad, SMP_HOP_COUNT, hops);
    for (; hops > 0; hops--) {
        mad[SMP_INITIAL_PATH + hops] = via.port;
        via = known_node(subnet, via.node)->via;
    }
}

bool subnet_learn_port(Subnet *subnet, const Request *request, const uint8_t *data,
                       G_GNUC_UNUSED GError **error)
{
    memcpy(known_port_info(subnet, request->target), data, SMP_DATA_BYTES);
    return true;
}

unsigned subnet_link_minimum(const Subnet *subnet, PortRef port, Field field)
{
    PortRef peer = topology_port(subnet->graph, port)->peer;
    return MIN(field_get(known_port_info(subnet, port), field),
               field_get(known_port_info(subnet, peer), field));
}
