#include "models/mgmt/manager.h"

#include "models/mgmt/discovery.h"
#include "models/mgmt/election.h"
#include "models/mgmt/forwarding.h"
#include "models/mgmt/multicast_tables.h"
#include "models/mgmt/policing.h"
#include "models/mgmt/qos.h"
#include "models/mgmt/roster.h"
#include "models/mgmt/setup.h"

enum { SWEEP_ATTEMPTS = 4 };

/* An errand, and what follows it. */
typedef struct {
    const Phase *phases;
    void (*finish)(Manager *manager, SimTime now);
} Task;

struct Manager {
    const SmPolicy *policy;
    SmMemory memory;
    Subnet *seen;    /* by the latest heavy sweep */
    Subnet *serving; /* see manager_subnet */

    Errand errand;
    const Task *task; /* NULL while idle */
    bool advancing;   /* an answer that comes during a send must not start another */
    SimTime routine_time;
    unsigned failed_polls;

    bool sweep_wanted; /* as soon as the task has ended */
    bool sweep_open;   /* `sweep` is yet to be reported */
    SweepReport sweep; /* while open, its counts are those at its beginning */
    unsigned attempts;
    GArray *reports;
    SmCounts counts;
};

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

static void want_sweep(Manager *manager, SweepTrigger trigger, SimTime now)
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
static void step_back(Manager *manager, SmState state)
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
        step_back(manager, SM_DISCOVERING);
    } else if (winner) {
        subnet->leader = winner->port;
        bool was_master = manager->memory.self.state == SM_MASTER;
        step_back(manager, SM_STANDBY);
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
        want_sweep(manager, TRIGGER_LIGHT_SWEEP, now);
}

static void finish_poll(Manager *manager, SimTime now)
{
    const SmConfig *config = &manager->policy->config;
    manager->failed_polls = election_leader_leads(manager->seen) ? 0 : manager->failed_polls + 1;
    if (manager->failed_polls > config->poll_retries)
        want_sweep(manager, TRIGGER_FAILOVER, now);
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
static bool wants_trees(const Manager *manager)
{
    const Roster *roster = manager->memory.roster;
    return roster && roster->wants_trees && manager->seen;
}

static void advance(Manager *manager, SimTime now)
{
    if (manager->advancing)
        return;
    manager->advancing = true;
    while (manager->task ? errand_advance(&manager->errand, now)
                         : manager->sweep_wanted || wants_trees(manager)) {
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

static uint64_t prefix_for(const SmPolicy *policy, uint64_t port_guid)
{
    const SubnetMap *map = policy->subnets;
    for (size_t i = 0; map && i < policy->seat_count; i++)
        if (topology_port(map->topology, policy->seats[i].port)->guid == port_guid)
            return map->entries[subnet_of(map, policy->seats[i].port)].prefix;
    return DEFAULT_GID_PREFIX;
}

Manager *manager_new(const SmPolicy *policy, uint64_t port_guid, uint8_t priority, SmSend *send,
                     void *transport)
{
    Manager *manager = g_new(Manager, 1);
    *manager = (Manager){
        .policy = policy,
        .memory.self = {.guid = port_guid, .priority = priority},
        .memory.prefix = prefix_for(policy, port_guid),
        .routine_time = SIM_NEVER,
        .reports = g_array_new(FALSE, FALSE, sizeof(SweepReport)),
    };
    g_array_set_clear_func(manager->reports, (GDestroyNotify)sweep_report_clear);
    errand_init(&manager->errand, &policy->config, send, transport);
    return manager;
}

void manager_free(Manager *manager)
{
    manager_stop(manager);
    subnet_hold(&manager->serving, NULL);
    g_free(manager->memory.lid_owners);
    errand_clear(&manager->errand);
    g_array_unref(manager->reports);
    g_free(manager);
}

void manager_start(Manager *manager, SimTime now)
{
    if (manager->memory.self.state != SM_NOT_ACTIVE)
        return;
    manager->memory.self.state = SM_DISCOVERING;
    want_sweep(manager, TRIGGER_START, now);
}

void manager_stop(Manager *manager)
{
    step_back(manager, SM_NOT_ACTIVE);
    manager->task = NULL;
    subnet_hold(&manager->seen, NULL);
}

void manager_own_port_changed(Manager *manager, SimTime now)
{
    if (manager->memory.self.state != SM_NOT_ACTIVE)
        want_sweep(manager, TRIGGER_OWN_PORT, now);
}

/* Both a Get and a Set carry the SMInfo of the manager that asks. sminfo gives no GUID. */
static MadStatus serve_sm_info(Manager *manager, const uint8_t *mad, SimTime now)
{
    KnownManager *self = &manager->memory.self, asker = sm_info_read(mad + SMP_DATA);
    switch (field_get(mad, SMP_METHOD)) {
    case METHOD_GET:
        if (self->state == SM_MASTER && asker.guid && asker.state >= SM_STANDBY &&
            manager_outranks(&asker, self))
            want_sweep(manager, TRIGGER_RIVAL, now);
        return MAD_OK;
    case METHOD_SET:
        if (field_get(mad, SMP_MODIFIER) == SM_INFO_ACKNOWLEDGE) /* as OpenSM does a handover */
            return MAD_OK;
        if (field_get(mad, SMP_MODIFIER) != SM_INFO_HANDOVER)
            return MAD_BAD_VALUE;
        self->state = SM_MASTER;
        want_sweep(manager, TRIGGER_HANDOVER, now);
        return MAD_OK;
    default:
        return MAD_BAD_METHOD;
    }
}

void manager_answer(Manager *manager, uint8_t mad[MAD_BYTES], SimTime now)
{
    if (field_get(mad, SMP_METHOD) == METHOD_TRAP) {
        manager->counts.traps++;
        if (manager->memory.self.state != SM_STANDBY)
            want_sweep(manager, TRIGGER_TRAP, now);
        field_set(mad, SMP_METHOD, METHOD_TRAP_REPRESS);
        return;
    }
    mad_answer(mad, serve_sm_info(manager, mad, now));
    uint8_t *data = memset(mad + SMP_DATA, 0, SMP_DATA_BYTES);
    sm_info_write(&manager->memory.self, data);
    field_set(data, SM_INFO_ACTIVITY, manager->errand.mads);
}

bool manager_receive(Manager *manager, const uint8_t mad[MAD_BYTES], SimTime now)
{
    if (manager->task) {
        errand_receive(&manager->errand, mad);
        advance(manager, now);
    }
    return manager->task;
}

SimTime manager_deadline(const Manager *manager)
{
    if (manager->task)
        return errand_deadline(&manager->errand);
    return manager->sweep_wanted ? manager->sweep.noticed : wants_trees(manager) ? 0 : SIM_NEVER;
}

SimTime manager_routine_time(const Manager *manager)
{
    return manager->routine_time;
}

static void begin_routine(Manager *manager, SimTime now)
{
    if (manager->memory.self.state == SM_STANDBY)
        begin_task(manager, &polling);
    else if (manager->seen)
        begin_task(manager, &light_sweep);
    else
        want_sweep(manager, TRIGGER_LIGHT_SWEEP, now);
}

void manager_step(Manager *manager, SimTime now)
{
    manager->advancing = true;
    if (manager->task)
        errand_expire(&manager->errand, now);
    else if (!manager->sweep_wanted && manager->routine_time <= now)
        begin_routine(manager, now);
    manager->advancing = false;
    advance(manager, now);
}

bool manager_take_report(Manager *manager, SweepReport *report)
{
    if (manager->reports->len == 0)
        return false;
    *report = sweep_report_copy(&g_array_index(manager->reports, SweepReport, 0));
    g_array_remove_index(manager->reports, 0);
    return true;
}

SmState manager_state(const Manager *manager)
{
    return manager->memory.self.state;
}

SmCounts manager_counts(const Manager *manager)
{
    SmCounts counts = manager->counts;
    counts.mads = manager->errand.mads;
    return counts;
}

const Subnet *manager_subnet(const Manager *manager)
{
    return manager->serving;
}
