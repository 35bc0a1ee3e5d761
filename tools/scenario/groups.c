/* `groups`, and the parts that traffic and events play in them. */
#include "sim/error.h"
#include "tools/scenario/sections.h"

static Group *group_at(const Scenario *scenario, unsigned index)
{
    return &g_array_index(scenario->sm.groups, Group, index);
}

static Audience *audience_named(const Scenario *scenario, const char *name)
{
    for (unsigned i = 0; i < scenario->audiences->len; i++)
        if (g_str_equal(((Audience *)scenario->audiences->pdata[i])->name, name))
            return scenario->audiences->pdata[i];
    return NULL;
}

static Audience *audience_of(const Scenario *scenario, const Group *group)
{
    for (unsigned i = 0; i < scenario->audiences->len; i++)
        if (group_at(scenario, ((Audience *)scenario->audiences->pdata[i])->group) == group)
            return scenario->audiences->pdata[i];
    return NULL;
}

Audience *find_audience(const Loader *loader, const DocNode *name, GError **error)
{
    const GPtrArray *audiences = loader->scenario->audiences;
    Audience *audience = audience_named(loader->scenario, name->text);
    if (audience)
        return audience;
    g_autofree const char **names = g_new0(const char *, audiences->len + 1);
    for (unsigned i = 0; i < audiences->len; i++)
        names[i] = ((const Audience *)audiences->pdata[i])->name;
    g_autofree char *hint = suggest(name->text, names);
    fail_in(error, name->place, "'groups' has no '%s'%s", name->text, hint);
    return NULL;
}

/* The group with that MGID, which is made if it is new. NULL asks for a new MGID. */
static const Group *find_or_add_group(const Scenario *scenario, const char *mgid, GError **error)
{
    GArray *groups = scenario->sm.groups;
    Group group = {.mgid = {UINT64_C(0xFF12) << 48, groups->len + 1},
                   .pkey = DEFAULT_PKEY,
                   .mtu_code = DEFAULT_GROUP_MTU_CODE,
                   .rate_code = DEFAULT_GROUP_RATE_CODE,
                   .qkey = DEFAULT_QKEY};
    if (mgid && !mgid_parse(mgid, &group.mgid, error))
        return NULL;
    if (mgid_is_for_ip(group.mgid) && mgid_pkey(group.mgid)) {
        group.pkey = mgid_pkey(group.mgid);
        group.qkey = IPOIB_QKEY;
    }
    while (!mgid && groups_find(groups, group.mgid))
        group.mgid.low += MULTICAST_TABLE_LIDS;
    const Group *known = groups_find(groups, group.mgid);
    return known ? known : groups_add(groups, group, error);
}

static Audience *add_audience(const Scenario *scenario, const char *name, const char *mgid,
                              GError **error)
{
    if (audience_named(scenario, name)) {
        fail(error, "there is a group called '%s' already", name);
        return NULL;
    }
    const Group *group = find_or_add_group(scenario, mgid, error);
    if (!group)
        return NULL;
    const Audience *other = audience_of(scenario, group);
    if (other) {
        fail(error, "the group '%s' has that MGID already", other->name);
        return NULL;
    }
    Audience *audience = audience_new(name, group->mlid - FIRST_MULTICAST_LID);
    g_ptr_array_add(scenario->audiences, audience);
    return audience;
}

static void add_founders(Audience *audience, const GArray *ports)
{
    for (unsigned i = 0; i < ports->len; i++) {
        AudienceHost *host = audience_host(audience, g_array_index(ports, PortRef, i));
        host->receives = host->is_founder = true;
    }
}

static bool set_group_keys(const Loader *loader, const DocNode *entry, const GroupConfig *config,
                           Group *group, GError **error)
{
    const DocNode *mtu = doc_find(entry, "mtu"), *rate = doc_find(entry, "rate");
    const DocNode *partition = doc_find(entry, "partition");
    unsigned mbps = (unsigned)(config->rate / 1e6);
    if (mtu && config->mtu & (config->mtu - 1))
        return fail_in(error, mtu->place, "mtu must be 256, 512, 1024, 2048 or 4096");
    if (rate && mbps_of_code(code_of_rate(mbps)) != mbps)
        return fail_in(error, rate->place, "no link has the rate %s; the next below is %gGb/s",
                       rate->text, mbps_of_code(code_of_rate(mbps)) / 1e3);
    if (mtu)
        group->mtu_code = code_of_mtu(config->mtu);
    if (rate)
        group->rate_code = code_of_rate(mbps);
    if (doc_find(entry, "sl"))
        group->sl = config->sl;
    return !partition || find_partition(loader, partition, &group->pkey, error);
}

static bool load_entry(const Loader *loader, const DocNode *entry, GroupConfig *config,
                       GError **error)
{
    if (!load_keys(entry, &(Binding){&group_params, config, 0}, 1, error))
        return false;
    if (!config->name || !*config->name)
        return fail_in(error, entry->place, "a group needs 'name'");
    Audience *audience = add_audience(loader->scenario, config->name, config->mgid, error);
    if (!audience)
        return locate_in(error, key_place(loader->root, entry, config->mgid ? "mgid" : "name"));
    const DocNode *members = doc_find(entry, "members");
    g_autoptr(GArray) ports = g_array_new(FALSE, FALSE, sizeof(PortRef));
    if (members && !match_hosts(loader, members, ports, error))
        return false;
    add_founders(audience, ports);
    return set_group_keys(loader, entry, config, group_at(loader->scenario, audience->group),
                          error);
}

bool load_groups(const Loader *loader, GError **error)
{
    const DocNode *list = doc_find(loader->root, "groups");
    bool loaded = true;
    for (unsigned i = 0; loaded && list && i < list->count; i++) {
        GroupConfig config;
        params_init(&group_params, &config);
        loaded = load_entry(loader, list->children[i], &config, error);
        params_clear(&group_params, &config);
    }
    return loaded;
}

static unsigned least_mtu(const Scenario *scenario)
{
    int64_t mtu = MAX_MTU;
    for (uint32_t end = 0; end < 2 * scenario->topology->cable_count; end++)
        mtu = MIN(mtu, scenario->links.ends[end].mtu);
    return mtu;
}

/* A group that every link of the fabric can carry. */
static Audience *add_own_group(const Loader *loader, const DocNode *entry, const Traffic *traffic,
                               GError **error)
{
    const DocNode *hosts = doc_find(entry, "hosts");
    g_autoptr(GArray) ports = hosts ? g_array_new(FALSE, FALSE, sizeof(PortRef))
                                    : topology_hosts(loader->scenario->topology);
    if (hosts && !match_hosts(loader, hosts, ports, error))
        return NULL;
    Audience *audience = add_audience(loader->scenario, traffic->name, NULL, error);
    if (!audience) {
        locate_in(error, entry->place);
        return NULL;
    }
    add_founders(audience, ports);
    Group *group = group_at(loader->scenario, audience->group);
    group->mtu_code = code_of_mtu(least_mtu(loader->scenario));
    group->rate_code = LEAST_RATE_CODE;
    group->sl = traffic->sl;
    group->pkey = traffic->pkey ? traffic->pkey : DEFAULT_PKEY;
    return audience;
}

/* A partition's IPoIB broadcast group, which `groups` or the partition file may have defined. */
static Audience *broadcast_audience(const Scenario *scenario, uint16_t pkey, GError **error)
{
    Gid mgid = mgid_with_pkey(IPOIB_BROADCAST_MGID, pkey);
    Audience *audience = audience_of(scenario, groups_find(scenario->sm.groups, mgid));
    if (audience)
        return audience;
    g_autofree char *address = gid_format(mgid);
    g_autofree char *name =
        pkey == DEFAULT_PKEY ? g_strdup("ipoib") : g_strdup_printf("ipoib-%04x", pkey);
    return add_audience(scenario, name, address, error);
}

/* The clients send to it, and the server only listens. */
static bool join_broadcast_group(const Loader *loader, const DocNode *entry, Traffic *traffic,
                                 GError **error)
{
    Audience *audience =
        broadcast_audience(loader->scenario, traffic->pkey ? traffic->pkey : DEFAULT_PKEY, error);
    if (!audience)
        return locate_in(error, entry->place);
    add_founders(audience, traffic->members);
    for (unsigned i = 0; i < traffic->members->len; i++)
        audience_host(audience, g_array_index(traffic->members, PortRef, i))->sends = true;
    AudienceHost *server = audience_host(audience, traffic->target);
    server->receives = server->is_founder = true;
    traffic->audience = audience;
    return true;
}

bool load_audience(const Loader *loader, const DocNode *entry, Traffic *traffic, GError **error)
{
    if (traffic->broadcasts)
        return join_broadcast_group(loader, entry, traffic, error);
    const DocNode *name = doc_find(entry, "group");
    Audience *audience =
        name ? find_audience(loader, name, error) : add_own_group(loader, entry, traffic, error);
    if (audience)
        audience_host(audience, g_array_index(traffic->members, PortRef, 0))->sends = true;
    traffic->audience = audience;
    return audience;
}

bool check_audiences(const Loader *loader, GError **error)
{
    const GArray *entries = loader->scenario->traffic;
    uint64_t listeners = 0;
    for (unsigned i = 0; i < entries->len; i++) {
        const Traffic *traffic = &g_array_index(entries, Traffic, i);
        if (traffic->broadcasts)
            listeners += (uint64_t)traffic->members->len * traffic->audience->hosts->len;
        if (listeners > MAX_CONNECTIONS)
            return fail_at(error, traffic->origin, 0,
                           "the IPoIB clients times the hosts that hear their broadcasts pass the "
                           "limit of %d",
                           MAX_CONNECTIONS);
        if (traffic->audience && traffic_connections(traffic) == 0)
            return fail_at(error, traffic->origin, 0,
                           "no host but the sender ever joins the group '%s'",
                           traffic->audience->name);
    }
    return true;
}
