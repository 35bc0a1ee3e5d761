#include "tools/results/switching.h"

#include "models/mgmt/station.h"
#include "models/node/adaptive.h"
#include "models/routing/port_groups.h"
#include "tools/explain/port_index.h"
#include "tools/results/fabric.h"
#include "tools/results/flows.h"

enum { MOST_MARKING_PORTS = 100 };

/* Those of each master's last sweep. */
static void add_groups(const Simulation *simulation, json_t *json)
{
    const SmPolicy *policy = &simulation->scenario->sm;
    PortGroups all = {0};
    for (size_t i = 0; i < policy->seat_count; i++) {
        const Manager *manager =
            management_station(simulation->fabric->management, policy->seats[i].port.node)->manager;
        const Subnet *subnet = manager_subnet(manager);
        if (!subnet || (manager_state(manager) != SM_MASTER && policy->seat_count > 1))
            continue;
        const PortGroups *groups = subnet->routes->groups;
        all.count += groups->count;
        all.widest = MAX(all.widest, groups->widest);
        all.refusal = all.refusal ? all.refusal : groups->refusal;
    }
    json_object_update_new(json, json_pack("{sI si ss?}", "groups", (json_int_t)all.count,
                                           "widest_group", all.widest, "refusal", all.refusal));
}

json_t *adaptive_routing_json(const Simulation *simulation)
{
    static const char *const names[ADAPTIVE_COUNTERS] = {"rerouted", "repaired", "notices"};
    const AdaptiveConfig *config = &simulation->scenario->switches.adaptive;
    if (!adaptive_needs_groups(config))
        return NULL;
    json_t *json =
        json_pack("{ss sb}", "mode", adaptive_mode_names[config->mode], "repair", config->repair);
    add_groups(simulation, json);
    const Network *network = simulation->fabric->network;
    for (AdaptiveCounter counter = 0; counter < ADAPTIVE_COUNTERS; counter++) {
        uint64_t sum = 0;
        for (uint32_t id = 0; id < network->node_count; id++)
            if (network->nodes[id].kind == NODE_SWITCH)
                sum += network->nodes[id].adaptive->counts[counter];
        json_object_set_new(json, names[counter], json_integer(sum));
    }
    return json;
}

static json_t *cc_counts_json(const uint64_t counts[CC_COUNTERS])
{
    static const char *const names[CC_COUNTERS] = {
        [CC_MARKED] = "marked",
        [CC_FECNS_RECEIVED] = "fecns",
        [CC_CNPS_SENT] = "cnps",
        [CC_BECNS_RECEIVED] = "becns",
        [CC_PACKETS_DELAYED] = "throttled_packets",
        [CC_DELAY] = "throttled_ns",
        [CC_HIGHEST_CCTI] = "max_ccti",
    };
    json_t *json = json_object();
    for (CcCounter counter = 0; counter < CC_COUNTERS; counter++)
        json_object_set_new(json, names[counter],
                            counter == CC_DELAY ? nanoseconds_json(counts[counter])
                                                : json_integer(counts[counter]));
    return json;
}

json_t *port_congestion_control_json(const Network *network, const Port *port)
{
    return network->cc.enabled ? cc_counts_json(port->cold->cc.counts) : NULL;
}

static uint64_t marks_of(const Port *port)
{
    return port->cold->cc.counts[CC_MARKED];
}

static int by_marks(const void *a, const void *b)
{
    uint64_t left = marks_of(*(const Port *const *)a), right = marks_of(*(const Port *const *)b);
    return (left < right) - (left > right);
}

static json_t *marking_ports_json(const Simulation *simulation, GPtrArray *ports)
{
    g_ptr_array_sort(ports, by_marks);
    json_t *list = json_array();
    for (unsigned i = 0; i < MIN(ports->len, MOST_MARKING_PORTS); i++) {
        const Port *port = ports->pdata[i];
        json_t *name = port_name_json(simulation->scenario->names, port_ref_of(port));
        json_array_append_new(
            list, json_pack("{so sI}", "port", name, "marked", (json_int_t)marks_of(port)));
    }
    return list;
}

static void add_counts(uint64_t totals[CC_COUNTERS], const uint64_t counts[CC_COUNTERS])
{
    for (CcCounter counter = 0; counter < CC_COUNTERS; counter++)
        totals[counter] = counter == CC_HIGHEST_CCTI ? MAX(totals[counter], counts[counter])
                                                     : totals[counter] + counts[counter];
}

json_t *congestion_control_json(const Simulation *simulation)
{
    const Network *network = simulation->fabric->network;
    if (!network->cc.enabled)
        return NULL;
    uint64_t totals[CC_COUNTERS] = {0};
    g_autoptr(GPtrArray) marking = g_ptr_array_new();
    for (uint32_t id = 0; id < network->node_count; id++) {
        for (unsigned number = 1; number <= network->nodes[id].port_count; number++) {
            Port *port = node_port(&network->nodes[id], number);
            add_counts(totals, port->cold->cc.counts);
            if (marks_of(port))
                g_ptr_array_add(marking, port);
        }
    }
    json_t *json = cc_counts_json(totals);
    json_object_set_new(json, "marking_port_count", json_integer(marking->len));
    json_object_set_new(json, "marking_ports", marking_ports_json(simulation, marking));
    return json;
}
