#include "tools/results/fabric.h"

json_t *fabric_json(const Topology *topology)
{
    int kinds[NODE_ROUTER + 1] = {0};
    for (uint32_t i = 0; i < topology->node_count; i++)
        kinds[topology->nodes[i].kind]++;
    return json_pack("{si si si si}", "switches", kinds[NODE_SWITCH], "cas", kinds[NODE_CA],
                     "routers", kinds[NODE_ROUTER], "cables", (int)topology->cable_count);
}

json_t *subnet_size_json(const SubnetEntry *subnet)
{
    return json_pack("{si si si}", "hosts", (int)subnet->hosts, "switches", (int)subnet->switches,
                     "routers", (int)subnet->routers);
}

json_t *port_name_json(const Names *names, PortRef port)
{
    return json_sprintf("%s:%u", node_name(names, port.node), port.port);
}
