#include "tests/soak/draw/random_scenario.h"

#include "tests/soak/draw/draft.h"

/* In how many seeds of 100. */
static const unsigned shares[FEATURE_COUNT] = {
    [WITH_GENERATOR] = 45,
    [WITH_RING] = 6,
    [WITH_ROUTERS] = 10,
    [WITH_COUPLING] = 2,
    [WITH_ENGINES] = 70,
    [WITH_MANAGERS] = 25,
    [WITH_LIFETIMES] = 8,
    [WITH_LOSSY_LINKS] = 5,
    [WITH_ADAPTIVE_ROUTING] = 30,
    [WITH_CONGESTION_CONTROL] = 25,
    [WITH_REAL_HOSTS] = 25,
    [WITH_PARTITIONS] = 12,
    [WITH_MULTICAST] = 20,
    [WITH_ALL_VERBS] = 70,
    [WITH_MISTAKES] = 8,
    [WITH_WORKLOADS] = 35,
    [WITH_AGGREGATION] = 15,
    [WITH_FLOOD] = 8,
    [WITH_NOISE] = 25,
    [WITH_FAILURES] = 35,
    [WITH_UNTIL] = 6,
    [WITH_EXPLANATION] = 10,
};

static RandomScenario draw(Draft *draft, uint64_t seed)
{
    draft->text = g_string_new(NULL);
    draft->vls = one_in(draft, 4) ? 1 : 1 + below(draft, 15);
    draft->extended_credits = one_in(draft, 5);
    put("seed: %" G_GUINT64_FORMAT "\n", seed);
    draw_topology(draft);
    if (draft->has[WITH_UNTIL])
        put("until: %s\n", one_of(draft, "1ns|700ns|5us|40us|3ms|150ms|30s"));
    if (draft->has[WITH_EXPLANATION])
        put("explain: true\n");
    draw_links(draft);
    draw_nodes(draft);
    draw_management(draft);
    draw_traffic(draft);
    draw_events(draft);
    g_string_replace(draft->text, ", }", "}", 0);

    GPtrArray *lists[] = {draft->hosts,         draft->host_ports,   draft->nodes,
                          draft->ports,         draft->switch_ports, draft->neighbours,
                          draft->two_port_hosts};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    return (RandomScenario){g_string_free(draft->text, FALSE),
                            draft->trace ? g_string_free(draft->trace, FALSE) : NULL};
}

RandomScenario random_scenario(uint64_t seed)
{
    Draft draft = {.random = random_stream(seed, 0)};
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
        draft.has[feature] = below(&draft, 100) < shares[feature];
    draft.has[WITH_ROUTERS] &= !draft.has[WITH_COUPLING] && !draft.has[WITH_RING];
    draft.has[WITH_FLOOD] |= draft.has[WITH_RING];
    draft.has[WITH_AGGREGATION] &= draft.has[WITH_WORKLOADS];
    return draw(&draft, seed);
}

void random_scenario_clear(RandomScenario *scenario)
{
    g_free(scenario->text);
    g_free(scenario->trace);
}

char *plain_random_scenario(uint64_t seed)
{
    return draw(&(Draft){.random = random_stream(seed, 0)}, seed).text;
}
