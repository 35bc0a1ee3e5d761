#include "models/mgmt/roster.h"

#include "models/mgmt/path_lookup.h"
#include "models/mgmt/policing.h"

static GHashTable *guid_set_new(void)
{
    return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
}

Roster *roster_new(unsigned group_count)
{
    Roster *roster = g_new(Roster, 1);
    *roster = (Roster){
        .group_count = group_count,
        .members = g_new(GHashTable *, group_count),
        .is_stale = g_new0(bool, group_count),
        .invited = guid_set_new(),
        .tables = guid_set_new(),
    };
    for (unsigned i = 0; i < group_count; i++)
        roster->members[i] = guid_set_new();
    return roster;
}

void roster_free(Roster *roster)
{
    for (unsigned i = 0; i < roster->group_count; i++)
        g_hash_table_unref(roster->members[i]);
    g_hash_table_unref(roster->tables);
    g_hash_table_unref(roster->invited);
    g_free(roster->is_stale);
    g_free(roster->members);
    g_free(roster);
}

static unsigned link_mtu_code(const Subnet *subnet, PortRef port)
{
    return subnet_link_minimum(subnet, port, PORT_INFO_MTU_CAP);
}

bool roster_link_carries(const Subnet *subnet, PortRef port, const Group *group)
{
    return link_mtu_code(subnet, port) >= group->mtu_code &&
           nominal_mbps(known_port_info(subnet, port)) >= mbps_of_code(group->rate_code);
}

/* What a request is about. */
typedef struct {
    const Group *group;
    PortRef port;
    RosterEntry asked;
} Petition;

static unsigned read_petition(const Subnet *subnet, uint64_t components, const uint8_t *record,
                              Petition *petition)
{
    if ((components & MEMBER_COMPONENTS) != MEMBER_COMPONENTS)
        return SA_INSUFFICIENT_COMPONENTS;
    if (!subnet->memory->roster)
        return SA_REQUEST_INVALID;
    Gid mgid = {field_get(record, MEMBER_RECORD_MGID_HIGH),
                field_get(record, MEMBER_RECORD_MGID_LOW)};
    petition->group = groups_find(subnet->policy->groups, mgid);
    petition->asked = (RosterEntry){field_get(record, MEMBER_RECORD_PORT_GUID),
                                    field_get(record, MEMBER_RECORD_JOIN_STATE)};
    const PortRef *port = subnet_find_port(subnet, petition->asked.guid);
    if (!petition->group || !port || known_as_switch(subnet, port->node) ||
        !petition->asked.join_state)
        return SA_REQUEST_INVALID;
    petition->port = *port;
    return MAD_OK;
}

static void write_group(const Group *group, uint8_t *record)
{
    field_set(record, MEMBER_RECORD_QKEY, group->qkey);
    field_set(record, MEMBER_RECORD_MLID, group->mlid);
    field_set(record, MEMBER_RECORD_MTU_SELECTOR, SELECTOR_EXACTLY);
    field_set(record, MEMBER_RECORD_MTU, group->mtu_code);
    field_set(record, MEMBER_RECORD_TCLASS, group->traffic_class);
    field_set(record, MEMBER_RECORD_PKEY, group->pkey);
    field_set(record, MEMBER_RECORD_RATE_SELECTOR, SELECTOR_EXACTLY);
    field_set(record, MEMBER_RECORD_RATE, group->rate_code);
    field_set(record, MEMBER_RECORD_LIFETIME_SELECTOR, SELECTOR_EXACTLY);
    field_set(record, MEMBER_RECORD_LIFETIME, SUBNET_TIMEOUT);
    field_set(record, MEMBER_RECORD_SL, group->sl);
    field_set(record, MEMBER_RECORD_FLOW_LABEL, group->flow_label);
    field_set(record, MEMBER_RECORD_SCOPE, mgid_scope(group->mgid));
}

/* Returns the state that the port is left with. */
static unsigned change_state(Roster *roster, const Petition *petition, bool joins)
{
    unsigned index = petition->group->mlid - FIRST_MULTICAST_LID;
    RosterEntry entry = petition->asked;
    const RosterEntry *known = g_hash_table_lookup(roster->members[index], &entry.guid);
    unsigned before = known ? known->join_state : 0;
    entry.join_state = joins ? before | entry.join_state : before & ~entry.join_state;
    if (entry.join_state)
        g_hash_table_add(roster->members[index], g_memdup2(&entry, sizeof entry));
    else
        g_hash_table_remove(roster->members[index], &entry.guid);
    if (entry.join_state != before)
        roster->wants_trees = roster->is_stale[index] = true;
    return entry.join_state;
}

unsigned roster_join(const Subnet *subnet, uint64_t components, uint8_t *record)
{
    Petition petition;
    unsigned status = read_petition(subnet, components, record, &petition);
    if (status != MAD_OK)
        return status;
    uint16_t pkey = policing_key(subnet, petition.port, petition.group->pkey);
    if (!pkey || !roster_link_carries(subnet, petition.port, petition.group)) {
        change_state(subnet->memory->roster, &petition, false);
        field_set(record, MEMBER_RECORD_PKEY, pkey);
        field_set(record, MEMBER_RECORD_MTU, link_mtu_code(subnet, petition.port));
        field_set(record, MEMBER_RECORD_RATE,
                  code_of_rate(nominal_mbps(known_port_info(subnet, petition.port))));
        return SA_REQUEST_INVALID;
    }
    write_group(petition.group, record);
    field_set(record, MEMBER_RECORD_JOIN_STATE,
              change_state(subnet->memory->roster, &petition, true));
    return MAD_OK;
}

/* A port that is no member may leave too, as it does when the first answer was lost. */
unsigned roster_leave(const Subnet *subnet, uint64_t components, uint8_t *record)
{
    Petition petition;
    unsigned status = read_petition(subnet, components, record, &petition);
    if (status == MAD_OK) {
        write_group(petition.group, record);
        change_state(subnet->memory->roster, &petition, false);
    }
    return status;
}
