#include "models/workload/traffic.h"

#include "sim/error.h"

#define FIELD(member) offsetof(Traffic, member)

static const char *const pattern_names[] = {"single",    "permutation", "shift",
                                            "uniform",   "incast",      "all-to-all",
                                            "ping-pong", "multicast",   NULL};
static const char *const op_names[] = {"write", "send", NULL};
static const char *const transport_names[] = {"rc", "ud", NULL};

static const Param params[] = {
    {"name", PARAM_TEXT, FIELD(name),
     .help = "Its key in the results; by default flow0, flow1, ..."},
    {"pattern", PARAM_CHOICE, FIELD(pattern), "single", .choices = pattern_names,
     .help = "Who sends to whom."},
    {"from", PARAM_TEXT, FIELD(from),
     .help = "The sender of a single flow, a ping-pong or a multicast."},
    {"to", PARAM_TEXT, FIELD(to),
     .help = "The receiver of a single flow, a ping-pong or an incast."},
    {"hosts", PARAM_LIST, FIELD(hosts), .help = "The hosts of a pattern; by default all."},
    {"group", PARAM_TEXT, FIELD(group),
     .help = "The group that a multicast sends to; by default one of its own, which `hosts` join."},
    {"by", PARAM_COUNT, FIELD(by), "1", "-1000000", "1000000",
     .help = "How many hosts further on a shift sends."},
    {"op", PARAM_CHOICE, FIELD(op), "write", .choices = op_names,
     .help = "RDMA write or send. UD only sends."},
    {"transport", PARAM_CHOICE, FIELD(transport), "rc", .choices = transport_names,
     .help = "Reliable connection or unreliable datagram."},
    {"size", PARAM_SIZE, FIELD(size), "64KiB", "0", "2GiB",
     .help = "Bytes in each message. On UD the default, and the limit, is the path's MTU."},
    {"count", PARAM_COUNT, FIELD(count), "1", "1", "1000000000000",
     .help = "Messages that each flow sends; round trips in a ping-pong."},
    {"duration", PARAM_TIME, FIELD(duration), NULL, "1ps", "86400s",
     .help = "Send for this long instead. A message that has begun by then is finished."},
    {"start", PARAM_TIME, FIELD(start), "0s", "0s", "86400s",
     .help = "When to begin, after the subnet is up."},
    {"depth", PARAM_COUNT, FIELD(depth), "128", "1", "65536",
     .help = "Most messages that a flow has outstanding."},
    {"rate", PARAM_RATE, FIELD(rate), NULL, "1Mb/s", "10000Gb/s",
     .help = "Payload rate of each flow; by default as fast as it can."},
    {"sl", PARAM_COUNT, FIELD(sl), NULL, "0", "15",
     .help = "Service level; by default that of the path, which is 0 unless routing has layers."},
    {"path", PARAM_COUNT, FIELD(path), NULL, "0", "127",
     .help = "With `sm.lmc`, which of the paths to take; by default flows take them in turn."},
    {"ask_sa", PARAM_FLAG, FIELD(ask_sa), "false",
     .help = "Ask the subnet administrator for the path, over the wire, before sending."},
    {"partition", PARAM_TEXT, FIELD(partition),
     .help = "By name or P_Key; by default one in which the two ends can talk, the default "
             "partition first."},
    {"grh", PARAM_FLAG, FIELD(grh), "false", .help = "Put a global route header on each packet."},
    {"immediate", PARAM_FLAG, FIELD(immediate), "false",
     .help = "End each message with immediate data."},
    {"ack_every", PARAM_COUNT, FIELD(ack_every), "16", "1", "65536",
     .help = "RC asks for an ACK after this many packets, and at the end of each message."},
    {"timeout", PARAM_COUNT, FIELD(timeout), "14", "0", "31",
     .help = "RC waits 4.096 us times 2 to this power for an ACK; 0 waits for ever."},
    {"retries", PARAM_COUNT, FIELD(retries), "7", "0", "7",
     .help = "Times that RC sends again without progress before it fails."},
    {"per_flow", PARAM_FLAG, FIELD(per_flow), "false",
     .help = "List each flow of a pattern in the results."},
};

const ParamGroup traffic_params = {params, G_N_ELEMENTS(params)};

/* Of the keys that say who takes part, those that each pattern needs and those that it may have. */
static const struct {
    const char *needed[3], *optional[3];
} pattern_keys[] = {
    [PATTERN_SINGLE] = {.needed = {"from", "to"}},
    [PATTERN_PERMUTATION] = {.optional = {"hosts"}},
    [PATTERN_SHIFT] = {.optional = {"hosts", "by"}},
    [PATTERN_UNIFORM] = {.optional = {"hosts"}},
    [PATTERN_INCAST] = {.needed = {"to"}, .optional = {"hosts", "from"}},
    [PATTERN_ALL_TO_ALL] = {.optional = {"hosts"}},
    [PATTERN_PING_PONG] = {.needed = {"from", "to"}},
    [PATTERN_MULTICAST] = {.needed = {"from"}, .optional = {"hosts", "group"}},
};

static bool check_pattern_keys(const Traffic *traffic, const char **key, GError **error)
{
    static const char *const keys[] = {"hosts", "by", "from", "to", "group"};
    g_autofree char *what = traffic->pattern == PATTERN_SINGLE
                                ? g_strdup("a flow without a 'pattern'")
                                : g_strdup_printf("pattern %s", pattern_names[traffic->pattern]);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        *key = keys[i];
        bool needed = g_strv_contains(pattern_keys[traffic->pattern].needed, *key);
        bool allowed = needed || g_strv_contains(pattern_keys[traffic->pattern].optional, *key);
        if (traffic_has(traffic, *key) ? !allowed : needed)
            return fail(error, "%s %s '%s'", what, needed ? "needs" : "has no use for", *key);
    }
    *key = "from";
    if (traffic->pattern == PATTERN_INCAST && traffic->from && traffic->hosts)
        return fail(error, "name the senders of an incast in 'hosts' or in 'from', not in both");
    return true;
}

static bool check_multicast_keys(Traffic *traffic, const char **key, GError **error)
{
    static const char *const of_paths[] = {"path", "ask_sa", "per_flow"};
    static const char *const of_groups[] = {"hosts", "sl", "partition"};
    if (traffic->pattern != PATTERN_MULTICAST)
        return true;
    if (traffic_has(traffic, *key = "transport") && traffic->transport != TRANSPORT_UD)
        return fail(error, "only UD can multicast");
    if (traffic_has(traffic, *key = "grh") && !traffic->grh)
        return fail(error, "a multicast packet always has a GRH");
    for (size_t i = 0; i < G_N_ELEMENTS(of_paths); i++)
        if (traffic_has(traffic, *key = of_paths[i]))
            return fail(error, "pattern multicast has no use for '%s'", *key);
    for (size_t i = 0; i < G_N_ELEMENTS(of_groups); i++)
        if (traffic->group && traffic_has(traffic, *key = of_groups[i]))
            return fail(error, "give '%s' or 'group', not both: the group has its own", *key);
    traffic->transport = TRANSPORT_UD;
    traffic->grh = true;
    return true;
}

static bool check_transport_keys(Traffic *traffic, const char **key, GError **error)
{
    static const char *const rc_only[] = {"ack_every", "timeout", "retries"};
    *key = "rate";
    if (traffic->pattern == PATTERN_PING_PONG && traffic->rate > 0)
        return fail(error, "a ping-pong has no use for 'rate': each message waits for the last");
    if (traffic->transport != TRANSPORT_UD)
        return true;
    *key = "op";
    if (traffic_has(traffic, "op") && traffic->op != OP_SEND)
        return fail(error, "UD cannot %s: it only sends", op_names[traffic->op]);
    traffic->op = OP_SEND;
    *key = "size";
    if (traffic_has(traffic, "size") && traffic->size > MAX_MTU)
        return fail(error, "a UD message is one packet, so its size cannot pass the MTU, which is "
                           "4096 bytes at most");
    for (size_t i = 0; i < G_N_ELEMENTS(rc_only); i++)
        if (traffic_has(traffic, *key = rc_only[i]))
            return fail(error, "UD has no use for '%s': nothing acknowledges it", *key);
    return true;
}

/* Lists may overlap, and an incast's may hold its receiver. */
static void drop_repeats(GArray *members, const PortRef *excluded)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    unsigned kept = 0;
    for (unsigned i = 0; i < members->len; i++) {
        PortRef member = g_array_index(members, PortRef, i);
        if (!(excluded && port_ref_equal(member, *excluded)) &&
            g_hash_table_add(seen, GUINT_TO_POINTER(member.node << 8 | member.port)))
            g_array_index(members, PortRef, kept++) = member;
    }
    g_array_set_size(members, kept);
}

static bool find_members(Traffic *traffic, const Topology *topology, const Names *names,
                         const char **key, GError **error)
{
    *key = traffic->from ? "from" : "hosts";
    if (!traffic->from && !traffic->hosts) {
        traffic->members = topology_hosts(topology);
        return true;
    }
    traffic->members = g_array_new(FALSE, TRUE, sizeof(PortRef));
    if (traffic->from && traffic->pattern != PATTERN_INCAST)
        return names_find_host(names, traffic->from,
                               (PortRef *)g_array_set_size(traffic->members, 1)->data, error);
    char *only_from[] = {traffic->from, NULL};
    for (char **pattern = traffic->from ? only_from : traffic->hosts; *pattern; pattern++)
        if (!names_match_hosts(names, *pattern, traffic->members, error))
            return false;
    return true;
}

bool traffic_reaches(const Traffic *traffic, const AudienceHost *host)
{
    return host->receives &&
           !port_ref_equal(host->port, g_array_index(traffic->members, PortRef, 0));
}

static uint64_t count_listeners(const Traffic *traffic)
{
    uint64_t count = 0;
    for (unsigned i = 0; i < traffic->audience->hosts->len; i++)
        count += traffic_reaches(traffic, audience_at(traffic->audience, i));
    return count;
}

uint64_t traffic_connections(const Traffic *traffic)
{
    uint64_t hosts = traffic->members->len;
    if (traffic->audience)
        return count_listeners(traffic);
    if (traffic->pattern == PATTERN_UNIFORM && !traffic->duration)
        return hosts * MIN(hosts - 1, (uint64_t)traffic->count);
    if (traffic->pattern == PATTERN_UNIFORM || traffic->pattern == PATTERN_ALL_TO_ALL)
        return hosts * (hosts - 1);
    return hosts;
}

static bool check_members(const Traffic *traffic, const char **key, GError **error)
{
    unsigned hosts = traffic->members->len;
    if (traffic->to && hosts == 0) {
        *key = "to";
        return fail(error, "'%s' would only send to itself", traffic->to);
    }
    if (!traffic->to && hosts < 2 && traffic->pattern != PATTERN_MULTICAST)
        return fail(error, "pattern %s needs at least two hosts, and has %u",
                    pattern_names[traffic->pattern], hosts);
    *key = "by";
    if (traffic->pattern == PATTERN_SHIFT && traffic->by % hosts == 0)
        return fail(error, "a shift by %d over %u hosts makes each send to itself",
                    (int)traffic->by, hosts);
    return true;
}

bool traffic_resolve(Traffic *traffic, const Topology *topology, const Names *names,
                     const char **key, GError **error)
{
    if (!check_pattern_keys(traffic, key, error) || !check_multicast_keys(traffic, key, error) ||
        !check_transport_keys(traffic, key, error))
        return false;
    *key = "duration";
    if (traffic->duration && traffic_has(traffic, "count"))
        return fail(error, "give 'count' or 'duration', not both");
    *key = "to";
    if (traffic->to && !names_find_host(names, traffic->to, &traffic->target, error))
        return false;
    if (!find_members(traffic, topology, names, key, error))
        return false;
    drop_repeats(traffic->members, traffic->to ? &traffic->target : NULL);
    return check_members(traffic, key, error);
}

void traffic_clear(Traffic *traffic)
{
    params_clear(&traffic_params, traffic);
    g_clear_pointer(&traffic->origin, g_free);
    g_clear_pointer(&traffic->members, g_array_unref);
}
