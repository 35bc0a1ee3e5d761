#include "tools/results/sm.h"

#include "tools/results/blame.h"
#include "tools/results/fabric.h"
#include "tools/results/flows.h"

static json_t *unreached_json(const Simulation *simulation)
{
    const Fabric *fabric = simulation->fabric;
    const Names *names = simulation->scenario->names;
    json_t *unreached = json_array();
    for (uint32_t id = 0; fabric->is_running && id < fabric->topology->node_count; id++) {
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

static json_t *time_json(bool is_known, SimTime time)
{
    return is_known ? nanoseconds_json(time) : json_null();
}

static json_t *refusals_json(const GPtrArray *refusals)
{
    json_t *list = json_array();
    for (unsigned i = 0; refusals && i < refusals->len; i++)
        json_array_append_new(list, json_string(refusals->pdata[i]));
    return list;
}

static json_t *change_json(const Simulation *simulation, const SubnetChange *change)
{
    static const char *const causes[] = {
        [LINK_WENT_DOWN] = "link down",
        [LINK_CAME_UP] = "link up",
        [MASTER_STOPPED] = "master stopped",
        [MANAGER_TOOK_OVER] = "new master",
    };
    static const char *const triggers[] = {
        [TRIGGER_START] = "start",       [TRIGGER_TRAP] = "trap",
        [TRIGGER_OWN_PORT] = "own port", [TRIGGER_LIGHT_SWEEP] = "light sweep",
        [TRIGGER_RIVAL] = "poll",        [TRIGGER_HANDOVER] = "handover",
        [TRIGGER_FAILOVER] = "failover",
    };
    const Names *names = simulation->scenario->names;
    const SweepReport *sweep = &change->sweep;
    SimTime zero = simulation->fabric->time_zero;
    bool is_swept = change->is_swept, is_routed = is_swept && sweep->result == SWEEP_DONE;
    json_t *ports = json_array();
    for (unsigned i = 0; i < change->ports->len; i++)
        json_array_append_new(ports,
                              port_name_json(names, g_array_index(change->ports, PortRef, i)));
    return json_pack(
        "{ss so so ss? ss? so so so ss? so sI sI sI ss?}", "cause", causes[change->kind], "ports",
        ports, "at_ns", nanoseconds_json(change->at - zero), "manager",
        is_swept ? node_name(names, change->manager) : NULL, "noticed_by",
        is_swept ? triggers[sweep->trigger] : NULL, "noticed_ns",
        time_json(is_swept, sweep->noticed - zero), "routed_ns",
        time_json(is_routed, sweep->ended - zero), "outage_ns",
        time_json(is_routed, sweep->ended - change->at), "routing", sweep->engine, "refusals",
        refusals_json(sweep->refusals), "blocks", (json_int_t)sweep->blocks, "mads",
        (json_int_t)sweep->mads, "dropped",
        (json_int_t)history_dropped(management_history(simulation->fabric->management), change),
        "error", sweep->error);
}

static json_t *timeline_json(const Simulation *simulation)
{
    const GArray *changes = management_history(simulation->fabric->management)->changes;
    json_t *timeline = json_array();
    for (unsigned i = 0; i < changes->len; i++)
        json_array_append_new(timeline,
                              change_json(simulation, &g_array_index(changes, SubnetChange, i)));
    return timeline;
}

static json_t *managers_json(const Simulation *simulation)
{
    static const char *const states[] = {"stopped", "discovering", "standby", "master"};
    const Scenario *scenario = simulation->scenario;
    json_t *managers = json_object();
    for (size_t i = 0; i < scenario->sm.seat_count; i++) {
        const ManagerSeat *seat = &scenario->sm.seats[i];
        SmState state = management_state(simulation->fabric->management, seat->port.node);
        json_object_set_new(
            managers, node_name(scenario->names, seat->port.node),
            json_pack("{ss si}", "state", states[state], "priority", seat->priority));
    }
    return managers;
}

/* The first that is in `state`, or NULL. */
static const char *manager_in(const Simulation *simulation, SmState state)
{
    const Scenario *scenario = simulation->scenario;
    for (size_t i = 0; i < scenario->sm.seat_count; i++) {
        uint32_t node = scenario->sm.seats[i].port.node;
        if (management_state(simulation->fabric->management, node) == state)
            return node_name(scenario->names, node);
    }
    return NULL;
}

json_t *sm_json(const Simulation *simulation)
{
    SmOutcome outcome = management_outcome(simulation->fabric->management);
    SmTransport transport = simulation->scenario->sm.config.transport;
    const char *master = outcome.outside_seat
                             ? node_name(simulation->scenario->names, outcome.outside_seat->node)
                             : manager_in(simulation, SM_MASTER);
    return json_pack(
        "{ss? so ss? so ss so sI sI sI sI sI ss? so so}", "routing", outcome.engine, "refusals",
        refusals_json(outcome.refusals), "node", master, "managers", managers_json(simulation),
        "transport", params_find(&sm_params, "transport", NULL)->choices[transport], "subnet_up_ns",
        time_json(outcome.is_up, outcome.up_after), "subnet_up_mads", (json_int_t)outcome.up_mads,
        "mads", (json_int_t)outcome.counts.mads, "sweeps", (json_int_t)outcome.counts.sweeps,
        "light_sweeps", (json_int_t)outcome.counts.light_sweeps, "traps",
        (json_int_t)outcome.counts.traps, "error", outcome.error, "unreached",
        unreached_json(simulation), "timeline", timeline_json(simulation));
}

json_t *no_subnet_json(const Simulation *simulation)
{
    const char *error = management_outcome(simulation->fabric->management).error;
    if (error)
        return json_string(error);
    if (!manager_in(simulation, SM_DISCOVERING) && !manager_in(simulation, SM_MASTER))
        return json_string("no subnet manager is running, so ports stay in Init and no data moves");
    g_autofree char *blame = blame_no_path(simulation, (PortRef){0}, (PortRef){0});
    return json_sprintf("no subnet manager has finished a sweep%s", blame);
}
