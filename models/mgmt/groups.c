#include "models/mgmt/groups.h"

#include "sim/error.h"

const Group *groups_add(GArray *groups, Group group, GError **error)
{
    if (groups->len == MULTICAST_TABLE_LIDS) {
        fail(error, "more than %d multicast groups, which is all that a switch can hold",
             MULTICAST_TABLE_LIDS);
        return NULL;
    }
    group.mlid = FIRST_MULTICAST_LID + groups->len;
    g_array_append_val(groups, group);
    return &g_array_index(groups, Group, groups->len - 1);
}

const Group *groups_find(const GArray *groups, Gid mgid)
{
    for (unsigned i = 0; i < groups->len; i++) {
        const Group *group = &g_array_index(groups, Group, i);
        if (group->mgid.high == mgid.high && group->mgid.low == mgid.low)
            return group;
    }
    return NULL;
}

void groups_complete_route(const GArray *groups, const Packet *packet, GlobalRoute *route)
{
    unsigned dlid = packet->flags & PACKET_DAMAGED ? packet->annex->damage.dlid : packet->dlid;
    if (dlid - FIRST_MULTICAST_LID >= groups->len)
        return;
    const Group *group = &g_array_index(groups, Group, dlid - FIRST_MULTICAST_LID);
    *route = (GlobalRoute){.source_guid = route->source_guid,
                           .destination_guid = group->mgid.low,
                           .destination_prefix = group->mgid.high,
                           .flow_label = group->flow_label,
                           .traffic_class = group->traffic_class};
}

bool mgid_parse(const char *text, Gid *mgid, GError **error)
{
    return (gid_parse(text, mgid) && mgid->high >> 56 == 0xFF) ||
           fail(error, "'%s' is not a multicast GID, such as ff12::1", text);
}
