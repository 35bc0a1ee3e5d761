#include "tools/results_sm.h"

#include "models/routing/routing.h"
#include "tools/results_flows.h"
#include "tools/results_ports.h"

static json_t *unreached_json(const Simulation *simulation)
{
    const Fabric *fabric = simulation->fabric;
    const Names *names = simulation->scenario->names;
    json_t *unreached = json_array();
    for (uint32_t id = 0; fabric->is_up && id < fabric->topology->node_count; id++) {
        const TopoNode *node = &fabric->topology->nodes[id];
        if (node->kind == NODE_SWITCH ? !fabric_reached(fabric, (PortRef){id, 0})
                                      : !node_first_cabled_port(node))
            json_array_append_new(unreached, json_string(node_name(names, id)));
        for (unsigned number = 1; node->kind != NODE_SWITCH && number <= node->port_count; number++)
            if (port_is_cabled(&node->ports[number]) &&
                !fabric_reached(fabric, (PortRef){id, number}))
                json_array_append_new(unreached, port_name_json(names, (PortRef){id, number}));
    }
    return unreached;
}

json_t *sm_json(const Simulation *simulation)
{
    const Scenario *scenario = simulation->scenario;
    const Fabric *fabric = simulation->fabric;
    return json_pack(
        "{ss ss ss so sI si so}", "routing", routing_engine_names[scenario->sm.config.routing],
        "node", node_name(scenario->names, scenario->manager.node), "transport",
        params_find(&sm_params, "transport", NULL)->choices[scenario->sm.config.transport],
        "subnet_up_ns", nanoseconds_json(fabric->outcome.up_time - fabric->manager_start), "mads",
        (json_int_t)fabric->outcome.mads, "sweeps", (int)fabric->outcome.sweeps, "unreached",
        unreached_json(simulation));
}
