#include "tests/soak/exercise.h"

typedef struct Sign Sign;
struct Sign {
    const char *name;
    uint64_t (*count)(const Trial *trial, const Sign *sign);
    const char *path; /* in the results, where `*` stands for every member */
    const char *text; /* count the values that are this, in place of adding numbers up */
    int code;
};

static uint64_t sum_at(const json_t *json, char **keys, const char *text)
{
    if (!*keys)
        return text ? g_strcmp0(json_string_value(json), text) == 0
                    : (uint64_t)json_number_value(json);
    if (!g_str_equal(*keys, "*"))
        return sum_at(json_object_get(json, *keys), keys + 1, text);
    uint64_t sum = 0;
    for (size_t i = 0; i < json_array_size(json); i++)
        sum += sum_at(json_array_get(json, i), keys + 1, text);
    for (void *at = json_object_iter((json_t *)json); at;
         at = json_object_iter_next((json_t *)json, at))
        sum += sum_at(json_object_iter_value(at), keys + 1, text);
    return sum;
}

static uint64_t in_results(const Trial *trial, const Sign *sign)
{
    g_auto(GStrv) keys = g_strsplit(sign->path, ".", -1);
    return sum_at(trial->results, keys, sign->text);
}

static uint64_t at_ports(const Trial *trial, const Sign *sign)
{
    const Topology *topology = trial->scenario->topology;
    uint64_t sum = 0;
    for (uint32_t end = 0; end < 2 * topology->cable_count; end++)
        sum += fabric_port(trial->fabric, topology->cables[end / 2].ends[end % 2])
                   ->cold->errors[sign->code];
    return sum;
}

static uint64_t delivered_where(const Trial *trial, bool (*counts)(const Traffic *, const Sign *),
                                const Sign *sign)
{
    uint64_t sum = 0;
    for (unsigned i = 0; i < trial->scenario->traffic->len; i++) {
        const Traffic *traffic = &g_array_index(trial->scenario->traffic, Traffic, i);
        const json_t *flow =
            json_object_get(json_object_get(trial->results, "flows"), traffic->name);
        sum += counts(traffic, sign) ? number_in(flow, "messages") : 0;
    }
    return sum;
}

static bool has_transport(const Traffic *traffic, const Sign *sign)
{
    return !traffic->kind && (int)traffic->transport == sign->code;
}

static bool has_operation(const Traffic *traffic, const Sign *sign)
{
    return (int)traffic->op == sign->code;
}

static bool has_key(const Traffic *traffic, const Sign *sign)
{
    return traffic_has(traffic, sign->path);
}

static uint64_t by_transport(const Trial *trial, const Sign *sign)
{
    return delivered_where(trial, has_transport, sign);
}

static uint64_t by_operation(const Trial *trial, const Sign *sign)
{
    return delivered_where(trial, has_operation, sign);
}

static uint64_t with_key(const Trial *trial, const Sign *sign)
{
    return delivered_where(trial, has_key, sign);
}

static uint64_t without(const Trial *trial, const Sign *sign)
{
    return !trial_has(trial, sign->code);
}

static uint64_t routes_walked(const Trial *trial, const Sign *sign)
{
    return sign->code && !trial_has(trial, sign->code) ? 0 : trial->routes_walked;
}

static uint64_t runs_compared(const Trial *trial, const Sign *sign)
{
    return trial->repetition >= (Repetition)sign->code;
}

#define SUM(name, where)                                                                           \
    {                                                                                              \
        name, in_results, .path = (where)                                                          \
    }
#define COUNT(name, where, value)                                                                  \
    {                                                                                              \
        name, in_results, .path = (where), .text = (value)                                         \
    }
#define ERRORS(name, counter)                                                                      \
    {                                                                                              \
        name, at_ports, .code = (counter)                                                          \
    }

static const Sign signs[] = {
    {"runs that may lose no packet", without,
     .code = LOSSES | WRONG_QKEYS | UNPLACEABLE | MANY_SMPS | MIGRATION},
    {"runs repeated on other shards", runs_compared, .code = ON_OTHER_SHARDS},
    {"runs repeated on threads and ranks", runs_compared, .code = ON_EVERY_SPLIT},
    {"routes walked", routes_walked, .code = 0},
    {"routes walked after an upset", routes_walked, .code = UPSETS},
    SUM("packet-hops", "totals.packet_hops"),
    SUM("packets dropped", "totals.dropped"),
    SUM("retransmits", "totals.retransmits"),
    {"RC messages", by_transport, .code = TRANSPORT_RC},
    {"UC messages", by_transport, .code = TRANSPORT_UC},
    {"UD messages", by_transport, .code = TRANSPORT_UD},
    {"reads", by_operation, .code = OP_READ},
    {"fetch-and-adds", by_operation, .code = OP_FETCH_ADD},
    {"compare-and-swaps", by_operation, .code = OP_COMPARE_SWAP},
    {"messages after a CM handshake", with_key, .path = "cm"},
    {"messages on a path from the SA", with_key, .path = "ask_sa"},
    SUM("multicast messages", "flows.*.members.*.messages"),
    SUM("RNR NAKs", "flows.*.rnr_naks"),
    SUM("path migrations", "flows.*.migrations"),
    COUNT("flows out of retries", "flows.*.error", "IBV_WC_RETRY_EXC_ERR"),
    COUNT("flows refused access", "flows.*.error", "IBV_WC_REM_ACCESS_ERR"),
    COUNT("collectives", "flows.*.workload", "collective"),
    SUM("aggregation nodes at work", "flows.*.aggregation_nodes"),
    COUNT("IPoIB entries", "flows.*.workload", "ipoib"),
    SUM("TCP timeouts", "flows.*.timeouts"),
    COUNT("NFS entries", "flows.*.workload", "nfs"),
    COUNT("replays", "flows.*.workload", "replay"),
    COUNT("coupling links", "flows.*.workload", "coupling"),
    SUM("packets through routers", "routers.*.forwarded"),
    SUM("adaptive reroutes", "adaptive_routing.rerouted"),
    SUM("local repairs", "adaptive_routing.repaired"),
    SUM("BECNs", "congestion_control.becns"),
    ERRORS("packets received bad", RCV_ERRORS),
    ERRORS("link recoveries", LINK_ERROR_RECOVERIES),
    ERRORS("links downed", LINK_DOWNED),
    ERRORS("discards at outputs", XMIT_DISCARDS),
    ERRORS("packets without a route", RCV_SWITCH_RELAY_ERRORS),
    ERRORS("overruns without flow control", BUFFER_OVERRUNS),
    ERRORS("P_Key violations", PKEY_VIOLATIONS),
    ERRORS("Q_Key violations", QKEY_VIOLATIONS),
    COUNT("routed by minhop", "sm.routing", "minhop"),
    COUNT("routed by ftree", "sm.routing", "ftree"),
    COUNT("routed by updn", "sm.routing", "updn"),
    COUNT("routed by dnup", "sm.routing", "dnup"),
    COUNT("routed by sssp", "sm.routing", "sssp"),
    COUNT("routed by dfsssp", "sm.routing", "dfsssp"),
    COUNT("routed by dor", "sm.routing", "dor"),
    COUNT("reroutes after a trap", "sm.timeline.*.noticed_by", "trap"),
    COUNT("masters stopped", "sm.timeline.*.cause", "master stopped"),
    COUNT("failovers", "sm.timeline.*.noticed_by", "failover"),
    COUNT("handovers", "sm.timeline.*.noticed_by", "handover"),
    COUNT("runs done", "end.reason", "done"),
    COUNT("runs ended by 'until'", "end.reason", "until"),
    COUNT("runs stalled", "end.reason", "stalled"),
    COUNT("runs deadlocked", "end.reason", "deadlock"),
};

_Static_assert(G_N_ELEMENTS(signs) <= MOST_SIGNS, "each sign has its counts");

void exercise_add(Exercise *exercise, const Trial *trial)
{
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        uint64_t count = signs[i].count(trial, &signs[i]);
        exercise->seeds[i] += count > 0;
        exercise->totals[i] += count;
    }
}

void exercise_print(const Exercise *exercise, GString *report)
{
    g_string_append_printf(report, "%-36s %9s %12s\n", "Exercised", "Seeds", "In all");
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        g_string_append_printf(report, "%-36s %9lu %12lu\n", signs[i].name, exercise->seeds[i],
                               exercise->totals[i]);
}

uint64_t exercise_total(const Exercise *exercise, const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (g_str_equal(signs[i].name, name))
            return exercise->totals[i];
    return 0;
}

const char *exercise_gap(const Exercise *exercise)
{
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (exercise->seeds[i] == 0)
            return signs[i].name;
    return NULL;
}
