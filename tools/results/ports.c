#include "tools/results/ports.h"

#include "models/link/damage.h"
#include "models/mgmt/performance.h"
#include "tools/results/cables.h"
#include "tools/results/fabric.h"
#include "tools/results/switching.h"

/* Each stops at its width's maximum, as perfquery would show it. */
static const struct {
    const char *name;
    uint64_t max;
} error_counters[ERROR_COUNTERS] = {
    [SYMBOL_ERRORS] = {"SymbolErrorCounter", UINT16_MAX},
    [LINK_ERROR_RECOVERIES] = {"LinkErrorRecoveryCounter", UINT8_MAX},
    [LINK_DOWNED] = {"LinkDownedCounter", UINT8_MAX},
    [RCV_ERRORS] = {"PortRcvErrors", UINT16_MAX},
    [RCV_REMOTE_PHYSICAL_ERRORS] = {"PortRcvRemotePhysicalErrors", UINT16_MAX},
    [RCV_SWITCH_RELAY_ERRORS] = {"PortRcvSwitchRelayErrors", UINT16_MAX},
    [XMIT_DISCARDS] = {"PortXmitDiscards", UINT16_MAX},
    [VL15_DROPPED] = {"VL15Dropped", UINT16_MAX},
    [LOCAL_LINK_INTEGRITY_ERRORS] = {"LocalLinkIntegrityErrors", 15},
    [XMIT_CONSTRAINT_ERRORS] = {"PortXmitConstraintErrors", UINT8_MAX},
    [RCV_CONSTRAINT_ERRORS] = {"PortRcvConstraintErrors", UINT8_MAX},
    [PKEY_VIOLATIONS] = {"PkeyViolations", UINT16_MAX},
    [BUFFER_OVERRUNS] = {"PortBufferOverrunErrors", UINT16_MAX},
    [QKEY_VIOLATIONS] = {"QkeyViolations", UINT16_MAX},
};

/* Steps through the cabled ports, by node and number. Start from all zeros. */
static bool next_cabled_port(const Topology *topology, PortRef *ref)
{
    for (; ref->node < topology->node_count; ref->node++, ref->port = 0)
        while (ref->port < topology->nodes[ref->node].port_count) {
            ref->port++;
            if (port_is_cabled(topology_port(topology, *ref)))
                return true;
        }
    return false;
}

static json_int_t error_count(const Port *port, ErrorCounter counter, SimTime now)
{
    uint64_t count = port_error_count(port, counter, now);
    return MIN(count, error_counters[counter].max);
}

static json_t *counters_json(const Port *port, SimTime now)
{
    SimTime wait = port_wait_time(port, now);
    json_t *counters =
        json_pack("{sI sI sI sI sI}", "PortXmitData", (json_int_t)port->xmit_words, "PortRcvData",
                  (json_int_t)port->rcv_words, "PortXmitPkts", (json_int_t)port->xmit_packets,
                  "PortRcvPkts", (json_int_t)port->rcv_packets, "PortXmitWait",
                  (json_int_t)CLAMP(wait / XMIT_WAIT_TICK, 0, UINT32_MAX));
    for (ErrorCounter counter = 0; counter < ERROR_COUNTERS; counter++)
        json_object_set_new_nocheck(counters, error_counters[counter].name,
                                    json_integer(error_count(port, counter, now)));
    return counters;
}

static json_t *port_json(const Simulation *simulation, PortRef ref)
{
    const Fabric *fabric = simulation->fabric;
    const Port *port = fabric_port(fabric, ref);
    const PortCold *cold = port->cold;
    bool is_switch = fabric->topology->nodes[ref.node].kind == NODE_SWITCH;
    const Port *addressed = is_switch ? fabric_port(fabric, (PortRef){ref.node, 0}) : port;
    json_t *json = json_pack(
        "{ss ss si si si so so}", "state", port_state_name(port->state), "phys_state",
        phys_state_name(cold->phys_state), "lid", addressed->cold->lid, "mtu", port->mtu, "vls",
        (int)MIN(cold->operational_vls, cold->config.vls), "peer",
        port_name_json(simulation->scenario->names, topology_port(fabric->topology, ref)->peer),
        "counters", counters_json(port, simulation->counted_to));
    json_object_set_new(json, "link", json_integer(capture_link(fabric->topology, ref)));
    json_object_set_new(json, "direction", json_integer(capture_direction(fabric->topology, ref)));
    add_physical_layer(json, port, simulation->counted_to);
    json_t *control = port_congestion_control_json(fabric->network, port);
    if (control)
        json_object_set_new(json, "congestion_control", control);
    return json;
}

json_t *ports_json(const Simulation *simulation)
{
    json_t *ports = json_object();
    for (PortRef ref = {0}; next_cabled_port(simulation->fabric->topology, &ref);) {
        g_autofree char *name = port_name(simulation->scenario->names, ref);
        json_object_set_new(ports, name, port_json(simulation, ref));
    }
    return ports;
}

json_t *port_errors_json(const Simulation *simulation)
{
    json_t *errors = json_array();
    for (PortRef ref = {0}; next_cabled_port(simulation->fabric->topology, &ref);) {
        const Port *port = fabric_port(simulation->fabric, ref);
        for (ErrorCounter counter = 0; counter < ERROR_COUNTERS; counter++)
            if (error_count(port, counter, simulation->counted_to))
                json_array_append_new(
                    errors, json_pack("{so ss sI}", "port",
                                      port_name_json(simulation->scenario->names, ref), "counter",
                                      error_counters[counter].name, "count",
                                      error_count(port, counter, simulation->counted_to)));
    }
    return errors;
}

uint64_t packets_dropped(const Simulation *simulation)
{
    uint64_t dropped = 0;
    for (PortRef ref = {0}; next_cabled_port(simulation->fabric->topology, &ref);)
        dropped += fabric_port(simulation->fabric, ref)->cold->dropped;
    return dropped;
}
