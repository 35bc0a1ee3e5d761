#include "models/mgmt/election.h"
#include "models/mgmt/manager_internal.h"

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
    manager_want_sweep(manager, TRIGGER_START, now);
}

void manager_stop(Manager *manager)
{
    manager_step_back(manager, SM_NOT_ACTIVE);
    manager->task = NULL;
    subnet_hold(&manager->seen, NULL);
}

void manager_own_port_changed(Manager *manager, SimTime now)
{
    if (manager->memory.self.state != SM_NOT_ACTIVE)
        manager_want_sweep(manager, TRIGGER_OWN_PORT, now);
}

/* Both a Get and a Set carry the SMInfo of the manager that asks. sminfo gives no GUID. */
static MadStatus serve_sm_info(Manager *manager, const uint8_t *mad, SimTime now)
{
    KnownManager *self = &manager->memory.self, asker = sm_info_read(mad + SMP_DATA);
    switch (field_get(mad, SMP_METHOD)) {
    case METHOD_GET:
        if (self->state == SM_MASTER && asker.guid && asker.state >= SM_STANDBY &&
            manager_outranks(&asker, self))
            manager_want_sweep(manager, TRIGGER_RIVAL, now);
        return MAD_OK;
    case METHOD_SET:
        if (field_get(mad, SMP_MODIFIER) == SM_INFO_ACKNOWLEDGE) /* as OpenSM does a handover */
            return MAD_OK;
        if (field_get(mad, SMP_MODIFIER) != SM_INFO_HANDOVER)
            return MAD_BAD_VALUE;
        self->state = SM_MASTER;
        manager_want_sweep(manager, TRIGGER_HANDOVER, now);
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
            manager_want_sweep(manager, TRIGGER_TRAP, now);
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
        manager_advance(manager, now);
    }
    return manager->task;
}

SimTime manager_deadline(const Manager *manager)
{
    if (manager->task)
        return errand_deadline(&manager->errand);
    return manager->sweep_wanted          ? manager->sweep.noticed
           : manager_wants_trees(manager) ? 0
                                          : SIM_NEVER;
}

SimTime manager_routine_time(const Manager *manager)
{
    return manager->routine_time;
}

void manager_step(Manager *manager, SimTime now)
{
    manager->advancing = true;
    if (manager->task)
        errand_expire(&manager->errand, now);
    else if (!manager->sweep_wanted && manager->routine_time <= now)
        manager_begin_routine(manager, now);
    manager->advancing = false;
    manager_advance(manager, now);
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
