#include "models/fabric/audience.h"

#define FIELD(member) offsetof(GroupConfig, member)

static const Param params[] = {
    {"name", PARAM_TEXT, FIELD(name), .help = "How traffic, events and results name it. Required."},
    {"members", PARAM_LIST, FIELD(members),
     .help = "The hosts that join as soon as the subnet is up."},
    {"mtu", PARAM_SIZE, FIELD(mtu), "2048", "256", "4096",
     .help = "Largest payload of its packets. A port whose link takes less is refused."},
    {"rate", PARAM_RATE, FIELD(rate), "10Gb/s", "2.5Gb/s", "1200Gb/s",
     .help = "A port whose link has a lower nominal rate is refused. 4x QDR counts as 40Gb/s."},
    {"sl", PARAM_COUNT, FIELD(sl), "0", "0", "15", .help = "Service level of its packets."},
    {"partition", PARAM_TEXT, FIELD(partition), "Default",
     .help = "By name or P_Key. A port outside it is refused."},
    {"mgid", PARAM_TEXT, FIELD(mgid),
     .help = "Its address; by default one is made up. That of a group in `sm.partition_file` takes "
             "its defaults from there."},
};

const ParamGroup group_params = {params, G_N_ELEMENTS(params)};

Audience *audience_new(const char *name, unsigned group)
{
    Audience *audience = g_new(Audience, 1);
    *audience = (Audience){g_strdup(name), group, g_array_new(FALSE, FALSE, sizeof(AudienceHost)),
                           g_hash_table_new(NULL, NULL)};
    return audience;
}

void audience_free(Audience *audience)
{
    g_hash_table_unref(audience->places);
    g_array_unref(audience->hosts);
    g_free(audience->name);
    g_free(audience);
}

AudienceHost *audience_host(Audience *audience, PortRef port)
{
    void *key = GUINT_TO_POINTER(port.node << 8 | port.port);
    void *place = GUINT_TO_POINTER(audience->hosts->len);
    if (!g_hash_table_contains(audience->places, key)) {
        g_hash_table_insert(audience->places, key, place);
        g_array_append_vals(audience->hosts, &(AudienceHost){.port = port}, 1);
    }
    return &g_array_index(audience->hosts, AudienceHost,
                          GPOINTER_TO_UINT(g_hash_table_lookup(audience->places, key)));
}

Subscription *audience_subscription(const Audience *audience, const Fabric *fabric, PortRef port,
                                    JoinState role)
{
    return subscription_of(management_station(fabric->management, port.node), port.port,
                           &g_array_index(fabric->policy->groups, Group, audience->group), role);
}

void audience_gather(const Audience *audience, const Fabric *fabric)
{
    for (unsigned i = 0; i < audience->hosts->len; i++) {
        const AudienceHost *host = audience_at(audience, i);
        if (host->is_founder)
            subscription_want(audience_subscription(audience, fabric, host->port, JOIN_FULL), true);
        if (host->sends)
            subscription_want(audience_subscription(audience, fabric, host->port, JOIN_SEND_ONLY),
                              true);
    }
}
