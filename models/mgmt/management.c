#include "models/mgmt/management_internal.h"
#include "sim/error.h"
#include "sim/halt.h"

static PortRef port_of_manager(const Station *station)
{
    return (PortRef){station->agent.node->id, station->manager_port};
}

static void receive_mad(void *context, Node *node, Packet *packet)
{
    station_receive(&((Management *)context)->stations[node->id], packet);
}

/* The training at power-on is no news to anyone. */
static void note_port_change(void *context, Node *node, unsigned number)
{
    Management *management = context;
    if (!management->is_powered)
        return;
    if (node->kind == NODE_SWITCH)
        agent_note_port_change(&management->stations[node->id].agent);
    PortChange change = {
        node->shard->now, {node->id, number}, node_port(node, number)->state != PORT_DOWN};
    g_array_append_val(management->port_changes[node->shard->index], change);
    shard_pause(node->shard);
}

static void install_manager(Management *management, ManagerSeat place)
{
    Station *station = &management->stations[place.port.node];
    station->manager_port = place.port.port;
    station->manager =
        manager_new(management->policy, topology_port(management->hardware, place.port)->guid,
                    place.priority, station_send_directed, station);
}

Management *management_new(Network *network, const Topology *hardware, const SmPolicy *policy)
{
    Management *management = g_new(Management, 1);
    *management = (Management){
        .network = network,
        .hardware = hardware,
        .policy = policy,
        .stations = g_new(Station, network->node_count),
        .port_changes = g_new(GArray *, engine_shard_count(network->engine)),
        .cable_is_up = g_array_new(FALSE, TRUE, sizeof(bool)),
        .traps = g_array_new(FALSE, FALSE, sizeof(PendingTrap)),
    };
    for (uint32_t node = 0; node < network->node_count; node++) {
        Station *station = &management->stations[node];
        *station =
            (Station){.all = management->stations, .config = &policy->config, .losses = {node}};
        agent_init(&station->agent, network, node, &hardware->nodes[node]);
        if (policy->seat_count)
            agent_recall_lids(&station->agent);
    }
    for (size_t i = 0; i < policy->seat_count; i++)
        install_manager(management, policy->seats[i]);
    for (unsigned shard = 0; shard < engine_shard_count(network->engine); shard++)
        management->port_changes[shard] = g_array_new(FALSE, FALSE, sizeof(PortChange));
    history_init(&management->history, network);
    network->on_smp = receive_mad;
    network->on_link_change = note_port_change;
    network->smp_context = management;
    return management;
}

void management_free(Management *management)
{
    if (!management)
        return;
    for (uint32_t node = 0; node < management->network->node_count; node++) {
        agent_clear(&management->stations[node].agent);
        g_slist_free(management->stations[node].clients);
        g_clear_pointer(&management->stations[node].manager, manager_free);
        g_clear_pointer(&management->stations[node].queries, g_hash_table_unref);
        g_clear_pointer(&management->stations[node].subscriptions, g_ptr_array_unref);
    }
    for (unsigned shard = 0; shard < engine_shard_count(management->network->engine); shard++)
        g_array_unref(management->port_changes[shard]);
    ledger_free(management->ledger);
    history_clear(&management->history);
    sweep_report_clear(&management->last_sweep);
    sweep_report_clear(&management->bring_up);
    g_array_unref(management->traps);
    g_array_unref(management->cable_is_up);
    outside_clear(&management->outside);
    g_free(management->port_changes);
    g_free(management->stations);
    g_free(management);
}

void management_spread(Management *management)
{
    management->ledger = ledger_new(management->stations);
    for (uint32_t node = 0; node < management->network->node_count; node++)
        management->stations[node].ledger = management->ledger;
}

void management_mirror(Mirror *mirror, Management *management)
{
    const Network *network = management->network;
    for (unsigned shard = 0; shard < engine_shard_count(network->engine); shard++) {
        if (!mirror_turn_to(mirror, engine_shard(network->engine, shard)))
            continue;
        ledger_mirror(mirror, management->ledger);
        mirror_array(mirror, management->port_changes[shard]);
    }
    for (uint32_t node = 0; node < network->node_count; node++)
        if (mirror_turn_to(mirror, network->nodes[node].shard))
            station_mirror(mirror, &management->stations[node]);
}

static void start_or_stop(Management *management, Station *station)
{
    if (station->manager_is_wanted && !station->is_off) {
        station->agent.manager_port = node_port(station->agent.node, station->manager_port);
        manager_start(station->manager, now_of(management));
        return;
    }
    if (manager_state(station->manager) == SM_MASTER)
        history_add_change(&management->history, MASTER_STOPPED, port_of_manager(station),
                           now_of(management));
    station->agent.manager_port = NULL;
    manager_stop(station->manager);
}

void management_set_running(Management *management, uint32_t node, bool running)
{
    management->stations[node].manager_is_wanted = running;
    start_or_stop(management, &management->stations[node]);
}

void management_set_powered(Management *management, uint32_t node, bool powered)
{
    Station *station = &management->stations[node];
    station->is_off = !powered;
    if (!powered && station->agent.node->kind == NODE_SWITCH)
        agent_reset_switch(&station->agent);
    if (station->manager)
        start_or_stop(management, station);
}

/* Takes the report over. */
static void take_report(Management *management, const Station *station, SweepReport report)
{
    if (report.result == SWEEP_DONE) {
        if (!management->latest || (management->is_booting && management->policy->subnets)) {
            sweep_report_clear(&management->bring_up);
            management->bring_up = sweep_report_copy(&report);
            management->bring_up.mads = management_counts(management).mads;
        }
        management->latest = station->manager;
    }
    if (report.result != SWEEP_GIVEN_UP && !management->is_booting)
        history_add_sweep(&management->history, &report, port_of_manager(station));
    sweep_report_clear(&management->last_sweep);
    management->last_sweep = report;
    if (management->on_sweep)
        management->on_sweep(management->sweep_context, station->manager, port_of_manager(station),
                             &report);
}

void management_listen(Management *management, SweepListener *listener, void *context)
{
    management->on_sweep = listener;
    management->sweep_context = context;
}

static bool groups_are_forming(const Management *management)
{
    const GArray *groups = management->policy->groups;
    if (!groups || groups->len == 0)
        return false;
    bool is_busy = management_deadline(management) != SIM_NEVER;
    for (uint32_t node = 0; !is_busy && node < management->network->node_count; node++)
        is_busy = management->stations[node].has_open_queries;
    return is_busy;
}

void management_step(Management *management)
{
    bool links_changed = management_ports_have_changed(management);
    if (links_changed)
        management_take_port_changes(management);
    outside_step(&management->outside, links_changed);
    management_send_traps(management);
    do {
        for (size_t i = 0; i < management->policy->seat_count; i++) {
            const Station *station = seat(management, i);
            manager_step(station->manager, now_of(management));
            for (SweepReport report; manager_take_report(station->manager, &report);)
                take_report(management, station, report);
        }
    } while (management_deadline(management) <= now_of(management));
    if (!management->is_ready)
        management->is_ready = management_is_up(management) && !groups_are_forming(management);
}

SimTime management_deadline(const Management *management)
{
    SimTime next = SIM_NEVER;
    for (size_t i = 0; i < management->policy->seat_count; i++)
        next = MIN(next, manager_deadline(seat(management, i)->manager));
    return next;
}

SimTime management_routine_time(const Management *management)
{
    SimTime next = SIM_NEVER;
    for (size_t i = 0; i < management->policy->seat_count; i++)
        next = MIN(next, manager_routine_time(seat(management, i)->manager));
    for (unsigned i = 0; i < management->traps->len; i++)
        next = MIN(next, g_array_index(management->traps, PendingTrap, i).due);
    return next;
}

static void run_until_rest(Management *management)
{
    Engine *engine = management->network->engine;
    while (!engine_is_halted(engine)) {
        management_step(management);
        SimTime deadline = management_deadline(management);
        if (engine_next_time(engine) != SIM_NEVER)
            engine_run(engine, deadline);
        else if (deadline != SIM_NEVER)
            engine_skip_to(engine, deadline);
        else
            return;
    }
}

/* Side by side, the tables of a large fabric share a few huge pages. */
static void pack_tables(const Management *management)
{
    Network *network = management->network;
    size_t size = 0;
    for (uint32_t node = 0; node < network->node_count; node++)
        size += management->stations[node].agent.lft_stored;
    if (size == 0)
        return;
    uint8_t *place = network->packed_lfts = pages_alloc(size);
    for (uint32_t node = 0; node < network->node_count; node++) {
        agent_move_table(&management->stations[node].agent, place);
        place += management->stations[node].agent.lft_stored;
    }
}

bool management_power_on(Management *management, GError **error)
{
    Network *network = management->network;
    for (uint32_t cable = 0; cable < management->hardware->cable_count; cable++)
        *management_cable_is_up(management, cable) =
            network_port(network, management->hardware->cables[cable].ends[0])->state != PORT_DOWN;
    management->is_powered = management->is_booting = true;
    for (size_t i = 0; i < management->policy->seat_count; i++)
        management_set_running(management, management->policy->seats[i].port.node,
                               management->policy->seats[i].running);
    run_until_rest(management);
    pack_tables(management);
    management->is_booting = false;
    return management->latest || management->last_sweep.result != SWEEP_REFUSED ||
           fail(error, "%s", management->last_sweep.error);
}

void management_answer_pings(Management *management)
{
    for (uint32_t node = 0; node < management->network->node_count; node++)
        management->stations[node].answers_pings = true;
}
