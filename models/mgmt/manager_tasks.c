/* What a manager does, and what it turns to when that has ended. */
#include "models/mgmt/discovery.h"
#include "models/mgmt/election.h"
#include "models/mgmt/forwarding.h"
#include "models/mgmt/manager_internal.h"
#include "models/mgmt/multicast_tables.h"
#include "models/mgmt/policing.h"
#include "models/mgmt/qos.h"
#include "models/mgmt/roster.h"
#include "models/mgmt/setup.h"

enum { SWEEP_ATTEMPTS = 4 };

static void finish_discovery(Manager *manager, SimTime now);
static void finish_setup(Manager *manager, SimTime now);
static void finish_light_sweep(Manager *manager, SimTime now);
static void finish_poll(Manager *manager, SimTime now);
static void finish_first_poll(Manager *manager, SimTime now);
static void rest_or_sweep(Manager *manager, SimTime now);

static const Phase setup_phases[] = {
    {qos_begin, qos_plan},
    {NULL, policing_plan_tables},
    {NULL, multicast_note_node},
    {NULL, forwarding_plan_new_switch},
    {NULL, setup_plan_arming},
    {NULL, setup_plan_activation},
    {NULL, forwarding_plan_used_switch},
    {NULL, forwarding_plan_groups},
    {NULL, forwarding_plan_group_change},
    {0},
};

static const Task discovery = {(const Phase[]){{discovery_begin, NULL}, {0}}, finish_discovery};
static const Task setup = {setup_phases, finish_setup};
static const Task light_sweep = {(const Phase[]){{NULL, discovery_plan_check}, {0}},
                                 finish_light_sweep};
static const Task multicast = {multicast_phases, rest_or_sweep};
static const Phase poll_phases[] = {{election_begin_poll, NULL}, {0}};
static const Task first_poll = {poll_phases, finish_first_poll};
static const Task polling = {poll_phases, finish_poll};
static const Task handover = {(const Phase[]){{election_begin_handover, NULL}, {0}}, finish_poll};

static void begin_task(Manager *manager, const Task *task)
{
    manager->task = task;
    manager->routine_time = SIM_NEVER;
    errand_begin(&manager->errand, manager->seen, task->phases);
}

void manager_want_sweep(Manager *manager, SweepTrigger trigger, SimTime now)
{
    manager->sweep_wanted = true;
    manager->attempts = 0;
    errand_call_off(&manager->errand);
    if (manager->sweep_open)
        return;
    manager->sweep_open = true;
    manager->sweep = (SweepReport){.trigger = trigger,
                                   .noticed = now,
                                   .mads = manager->errand.mads,
                                   .blocks = manager->memory.blocks_sent};
}

static void begin_sweep(Manager *manager, SimTime now)
{
    if (manager->memory.self.state == SM_STANDBY)
        manager->memory.self.state = SM_DISCOVERING;
    manager->sweep_wanted = false;
    manager->sweep.last_attempt = now;
    sweep_report_clear(&manager->sweep);
    subnet_hold(&manager->seen, NULL);
    manager->seen = subnet_new(manager->policy, &manager->memory);
    begin_task(manager, &discovery);
}

static void note_error(Manager *manager, const GError *error)
{
    sweep_report_clear(&manager->sweep);
    manager->sweep.error = g_ref_string_new(error->message);
}

static void report_sweep(Manager *manager, SweepResult result, SimTime now)
{
    SweepReport *sweep = &manager->sweep;
    sweep->result = result;
    sweep->ended = now;
    if (result == SWEEP_DONE) {
        sweep->engine = manager->serving->routes->engine;
        sweep->refusals = g_ptr_array_ref(manager->serving->routes->refusals);
    }
    sweep->mads = manager->errand.mads - sweep->mads;
    sweep->blocks = manager->memory.blocks_sent - sweep->blocks;
    g_array_append_vals(manager->reports, sweep, 1);
    *sweep = (SweepReport){0};
    manager->sweep_open = false;
    manager->counts.sweeps++;
    manager->routine_time = now + manager->policy->config.sweep_interval;
}

/* What a sweep that has broken off has seen is no ground for a light sweep. */
static void retry_or_report(Manager *manager, SimTime now)
{
    bool is_disturbed = manager->errand.status == ERRAND_DISTURBED;
    subnet_hold(&manager->seen, NULL);
    note_error(manager, manager->errand.error);
    if (is_disturbed && ++manager->attempts < SWEEP_ATTEMPTS)
        manager->sweep_wanted = true;
    else
        report_sweep(manager, is_disturbed ? SWEEP_GIVEN_UP : SWEEP_REFUSED, now);
}

/* Another manager may write tables from now on. */
void manager_step_back(Manager *manager, SmState state)
{
    manager->memory.self.state = state;
    manager->sweep_open = manager->sweep_wanted = false;
    manager->failed_polls = 0;
    manager->routine_time = SIM_NEVER;
    sweep_report_clear(&manager->sweep);
    subnet_hold(&manager->memory.written, NULL);
    g_clear_pointer(&manager->memory.roster, roster_free);
}

/* Without routes, a subnet that is in use still gets its returning links back. */
static void take_charge(Manager *manager, SimTime now)
{
    Subnet *subnet = manager->seen;
    manager->memory.self.state = SM_MASTER;
    const GArray *groups = manager->policy->groups;
    if (groups && groups->len && !manager->memory.roster)
        manager->memory.roster = roster_new(groups->len);
    g_autoptr(GError) error = NULL;
    if (!forwarding_route(subnet, &error))
        note_error(manager, error);
    if (subnet->routes || field_get(known_port_info(subnet, subnet->home), PORT_INFO_SM_LID))
        begin_task(manager, &setup);
    else
        report_sweep(manager, SWEEP_REFUSED, now);
}

static void finish_discovery(Manager *manager, SimTime now)
{
    if (manager->errand.status != ERRAND_SOUND) {
        retry_or_report(manager, now);
        return;
    }
    Subnet *subnet = manager->seen;
    const KnownManager *winner = election_winner(subnet);
    if (known_port_state(subnet, subnet->home) == PORT_DOWN) {
        manager_step_back(manager, SM_DISCOVERING);
    } else if (winner) {
        subnet->leader = winner->port;
        bool was_master = manager->memory.self.state == SM_MASTER;
        manager_step_back(manager, SM_STANDBY);
        begin_task(manager, was_master ? &handover : &first_poll);
    } else {
        take_charge(manager, now);
    }
}

static void finish_setup(Manager *manager, SimTime now)
{
    if (manager->errand.status != ERRAND_SOUND) {
        retry_or_report(manager, now);
        return;
    }
    if (manager->seen->routes)
        subnet_hold(&manager->serving, manager->seen);
    report_sweep(manager, manager->seen->routes ? SWEEP_DONE : SWEEP_REFUSED, now);
}

static void finish_light_sweep(Manager *manager, SimTime now)
{
    manager->counts.light_sweeps++;
    rest_or_sweep(manager, now);
}

static void rest_or_sweep(Manager *manager, SimTime now)
{
    if (manager->errand.status == ERRAND_SOUND)
        manager->routine_time = now + manager->policy->config.sweep_interval;
    else
        manager_want_sweep(manager, TRIGGER_LIGHT_SWEEP, now);
}

static void finish_poll(Manager *manager, SimTime now)
{
    const SmConfig *config = &manager->policy->config;
    manager->failed_polls = election_leader_leads(manager->seen) ? 0 : manager->failed_polls + 1;
    if (manager->failed_polls > config->poll_retries)
        manager_want_sweep(manager, TRIGGER_FAILOVER, now);
    else
        manager->routine_time = now + config->poll_interval;
}

/* The winner may be a standby that has yet to miss the master. To sweep again at once would only
 * find the same, over and over. */
static void finish_first_poll(Manager *manager, SimTime now)
{
    manager->failed_polls = !election_leader_leads(manager->seen);
    manager->routine_time = now + manager->policy->config.poll_interval;
}

/* Trees wait until the manager has nothing else to do, so that many joins share one round. */
bool manager_wants_trees(const Manager *manager)
{
    const Roster *roster = manager->memory.roster;
    return roster && roster->wants_trees && manager->seen;
}

void manager_advance(Manager *manager, SimTime now)
{
    if (manager->advancing)
        return;
    manager->advancing = true;
    while (manager->task ? errand_advance(&manager->errand, now)
                         : manager->sweep_wanted || manager_wants_trees(manager)) {
        const Task *task = g_steal_pointer(&manager->task);
        if (manager->sweep_wanted)
            begin_sweep(manager, now);
        else if (task)
            task->finish(manager, now);
        else
            begin_task(manager, &multicast);
    }
    manager->advancing = false;
}

void manager_begin_routine(Manager *manager, SimTime now)
{
    if (manager->memory.self.state == SM_STANDBY)
        begin_task(manager, &polling);
    else if (manager->seen)
        begin_task(manager, &light_sweep);
    else
        manager_want_sweep(manager, TRIGGER_LIGHT_SWEEP, now);
}
