#include "tools/results/groups.h"

#include "tools/results/flows.h"

static json_t *members_json(const Simulation *simulation, const Audience *audience)
{
    static const char *const states[] = {
        [SUBSCRIPTION_ABSENT] = "absent",
        [SUBSCRIPTION_JOINED] = "joined",
        [SUBSCRIPTION_LEFT] = "left",
        [SUBSCRIPTION_REFUSED] = "refused",
        [SUBSCRIPTION_UNANSWERED] = "unanswered",
    };
    json_t *members = json_object();
    for (unsigned i = 0; i < audience->hosts->len; i++) {
        const AudienceHost *host = audience_at(audience, i);
        if (!host->receives)
            continue;
        const Subscription *subscription =
            audience_subscription(audience, simulation->fabric, host->port, JOIN_FULL);
        json_auto_t *name = host_json(simulation, host->port);
        g_autofree char *fault = subscription_fault(subscription);
        json_object_set_new(
            members, json_string_value(name),
            json_pack("{ss ss?}", "status", states[subscription->state], "error", fault));
    }
    return members;
}

json_t *groups_json(const Simulation *simulation)
{
    const Scenario *scenario = simulation->scenario;
    json_t *groups = json_object();
    for (unsigned i = 0; i < scenario->audiences->len; i++) {
        const Audience *audience = scenario->audiences->pdata[i];
        const Group *group = &g_array_index(scenario->sm.groups, Group, audience->group);
        g_autofree char *mgid = gid_format(group->mgid);
        json_object_set_new(groups, audience->name,
                            json_pack("{ss si si si sf si so}", "mgid", mgid, "mlid", group->mlid,
                                      "pkey", group->pkey, "mtu", mtu_of_code(group->mtu_code),
                                      "gbps", mbps_of_code(group->rate_code) / 1e3, "sl", group->sl,
                                      "members", members_json(simulation, audience)));
    }
    return groups;
}
