#include "tests/soak/premises.h"

#include "models/wire/sa.h"

static bool changes_noise(const FabricEvent *event)
{
    return event->action == ACTION_CHANGE &&
           event->keys & (params_bit(&link_params, "ber") | params_bit(&link_params, "raw_ber"));
}

static Hazard hazard_of_event(const FabricEvent *event)
{
    switch (event->action) {
    case ACTION_JOIN:
    case ACTION_LEAVE:
        return GROUP_GAPS;
    case ACTION_STOP_SM:
    case ACTION_START_SM:
        return LOST_MANAGERS;
    default:
        return changes_noise(event) ? NOISE : CUTS;
    }
}

static bool is_below_a_group(const GArray *groups, LinkRate rate, unsigned mtu)
{
    double mbps = MAX(1000 * link_data_gbps(rate.speed, rate.width), mbps_of_code(LEAST_RATE_CODE));
    for (unsigned i = 0; i < groups->len; i++) {
        const Group *group = &g_array_index(groups, Group, i);
        if (mtu < mtu_of_code(group->mtu_code) || mbps < mbps_of_code(group->rate_code))
            return true;
    }
    return false;
}

static void add_cables(Premises *premises, const Scenario *scenario)
{
    for (uint32_t end = 0; end < 2 * scenario->topology->cable_count; end++) {
        const LinkConfig *own = &scenario->links.ends[end], *far = &scenario->links.ends[end ^ 1];
        LinkRate rate;
        if (noise_is_configured(&own->noise))
            premises->of_cable[end / 2] |= NOISE;
        if (!own->plugged || !training_agree(link_config_rate(own), link_config_rate(far),
                                             link_medium(own, far), &rate))
            premises->of_cable[end / 2] |= CUTS;
        else if (is_below_a_group(scenario->sm.groups, rate, own->mtu))
            premises->hazards |= GROUP_GAPS;
        premises->hazards |= premises->of_cable[end / 2] | (own->flow_control ? 0 : LOSSY_LINKS);
    }
}

static void add_events(Premises *premises, const Scenario *scenario)
{
    for (unsigned i = 0; i < scenario->events->len; i++) {
        const FabricEvent *event = &g_array_index(scenario->events, FabricEvent, i);
        Hazard hazard = hazard_of_event(event);
        premises->hazards |= hazard;
        if (hazard == CUTS && event->action == ACTION_CHANGE) /* which may slow the link */
            premises->hazards |= scenario->sm.groups->len > 0 ? GROUP_GAPS : 0;
        if (hazard & (NOISE | CUTS))
            premises->of_cable[topology_port(scenario->topology, event->port)->cable] |= hazard;
    }
}

bool traffic_may_be_refused(const Traffic *traffic)
{
    static const char *const keys[] = {"rkey",   "region_size",  "region_access",
                                       "offset", "receive_size", "responder_reads"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (traffic_has(traffic, keys[i]))
            return true;
    return false;
}

static unsigned hazards_of_traffic(const Traffic *traffic)
{
    bool is_unplaceable = traffic->transport != TRANSPORT_RC &&
                          (traffic_counts_receives(traffic) || traffic_may_be_refused(traffic));
    return (traffic->migrate ? MIGRATION : 0) | (traffic_has(traffic, "qkey") ? WRONG_QKEYS : 0) |
           (is_unplaceable ? UNPLACEABLE : 0);
}

static uint32_t root_of(const uint32_t *parents, uint32_t node)
{
    while (parents[node] != node)
        node = parents[node];
    return node;
}

/* Parallel cables make no ring: no route goes back the way it came. */
static bool has_ring(const Topology *topology)
{
    g_autofree uint32_t *parents = g_new(uint32_t, topology->node_count);
    for (uint32_t id = 0; id < topology->node_count; id++)
        parents[id] = id;
    g_autoptr(GHashTable) joined = g_hash_table_new(NULL, NULL);
    for (uint32_t cable = 0; cable < topology->cable_count; cable++) {
        size_t a = topology->cables[cable].ends[0].node, b = topology->cables[cable].ends[1].node;
        if (topology->nodes[a].kind == NODE_CA || topology->nodes[b].kind == NODE_CA ||
            !g_hash_table_add(joined, GSIZE_TO_POINTER(MIN(a, b) << 32 | MAX(a, b))))
            continue;
        if (root_of(parents, a) == root_of(parents, b))
            return true;
        parents[root_of(parents, a)] = root_of(parents, b);
    }
    return false;
}

static bool sls_keep_their_vls(const Scenario *scenario)
{
    for (unsigned i = 0; i < scenario->traffic->len; i++)
        if (traffic_has(&g_array_index(scenario->traffic, Traffic, i), "sl"))
            return false;
    for (unsigned vl = 0; vl < scenario->sm.vls; vl++)
        if (scenario->sm.qos.sl2vl[vl] != vl)
            return false;
    return scenario->sm.override_count == 0;
}

static bool engines_avoid_loops(const Scenario *scenario)
{
    static const char *const on_one_vl[] = {"updn", "dnup", "ftree", NULL};
    static const char *const on_layers[] = {"dfsssp", "dor", NULL};
    const EngineList *list = &scenario->sm.routing.engines;
    for (unsigned i = 0; i < list->count; i++) {
        const char *name = routing_engine_names[list->engines[i]];
        if (!g_strv_contains(on_one_vl, name) &&
            !(g_strv_contains(on_layers, name) && sls_keep_their_vls(scenario)))
            return false;
    }
    return list->count > 0;
}

/* The engines' promise holds for unicast within a subnet, while its tables stand still. */
static bool may_loop(const Premises *premises, const Scenario *scenario)
{
    bool is_promised = engines_avoid_loops(scenario) && scenario->sm.groups->len == 0 &&
                       !scenario->sm.subnets && !(premises->hazards & UPSETS);
    return !is_promised && has_ring(scenario->topology);
}

static bool stays_noisy(const Scenario *scenario, uint32_t end)
{
    NoiseConfig noise = scenario->links.ends[end].noise;
    SimTime latest = 0;
    for (unsigned i = 0; i < scenario->events->len; i++) {
        const FabricEvent *event = &g_array_index(scenario->events, FabricEvent, i);
        if (changes_noise(event) && event->at >= latest &&
            topology_port(scenario->topology, event->port)->cable == end / 2) {
            latest = event->at;
            noise.ber = event->values.noise.ber;
            noise.raw_ber = event->values.noise.raw_ber;
        }
    }
    return noise_is_configured(&noise);
}

/* Time for a standby to give its master up, and for three sweeps to fail and come again. */
static SimTime settling_time(const Premises *premises, const Scenario *scenario)
{
    if (!(premises->hazards & UPSETS))
        return 0;
    for (uint32_t end = 0; end < 2 * scenario->topology->cable_count; end++)
        if (stays_noisy(scenario, end))
            return SIM_NEVER;
    SimTime last = 0;
    for (unsigned i = 0; i < scenario->events->len; i++)
        last = MAX(last, g_array_index(scenario->events, FabricEvent, i).at);
    const SmConfig *sm = &scenario->sm.config;
    SimTime silence = (sm->retries + 1) * sm->timeout;
    return last + (sm->poll_retries + 1) * (sm->poll_interval + silence) +
           3 * (sm->sweep_interval + 4 * silence);
}

Premises premises_of(const Scenario *scenario)
{
    const SmPolicy *sm = &scenario->sm;
    Premises premises = {.of_cable = g_new0(uint8_t, scenario->topology->cable_count)};
    add_cables(&premises, scenario);
    add_events(&premises, scenario);
    for (unsigned i = 0; i < scenario->traffic->len; i++)
        premises.hazards |= hazards_of_traffic(&g_array_index(scenario->traffic, Traffic, i));
    for (unsigned vl = 0; vl < sm->vls; vl++)
        premises.hazards |= qos_serves_vl(&sm->qos, vl) ? 0 : UNSERVED_VLS;
    premises.hazards |= sm->config.hoq_lifetime || sm->config.leaf_hoq_lifetime ? LIFETIMES : 0;
    premises.hazards |=
        sm->seat_count * sm->config.outstanding > VL15_BUFFER_PACKETS ? MANY_SMPS : 0;
    premises.hazards |= sm->partitions ? PARTITIONS : 0;
    premises.hazards |= may_loop(&premises, scenario) ? CREDIT_LOOPS : 0;
    premises.settled_at = settling_time(&premises, scenario);
    return premises;
}

void premises_clear(Premises *premises)
{
    g_free(premises->of_cable);
}
