#include "models/topology/survey.h"

#include "models/topology/names.h"
#include "models/topology/shape.h"

static char *cable_rate_name(const TopoCable *cable)
{
    if (cable->has_width && cable->has_speed)
        return g_strjoin(" ", width_names[cable->width], speed_names[cable->speed], NULL);
    if (cable->has_width)
        return g_strdup(width_names[cable->width]);
    return g_strdup(cable->has_speed ? speed_names[cable->speed] : RATE_UNSTATED);
}

unsigned survey_rate_index(const Survey *survey, const TopoCable *cable)
{
    g_autofree char *name = cable_rate_name(cable);
    unsigned index = 0;
    while (index < survey->rates->len &&
           !g_str_equal(name, g_array_index(survey->rates, RateCount, index).name))
        index++;
    return index;
}

static int commonest_first(const void *a, const void *b)
{
    return (int)((const RateCount *)b)->cables - (int)((const RateCount *)a)->cables;
}

static void count_rates(Survey *survey, const Topology *topology)
{
    for (uint32_t i = 0; i < topology->cable_count; i++) {
        unsigned index = survey_rate_index(survey, &topology->cables[i]);
        if (index == survey->rates->len)
            g_array_append_vals(survey->rates,
                                &(RateCount){.name = cable_rate_name(&topology->cables[i])}, 1);
        g_array_index(survey->rates, RateCount, index).cables++;
    }
    g_array_sort(survey->rates, commonest_first);
}

static void count_nodes(Survey *survey, const Topology *topology)
{
    uint32_t top_tier;
    g_autofree uint32_t *tiers = topology_tiers(topology, &top_tier);
    g_array_set_size(survey->tiers, top_tier);
    for (uint32_t i = 0; i < topology->node_count; i++) {
        const TopoNode *node = &topology->nodes[i];
        survey->hosts += node_is_host(node);
        survey->aggregation_nodes += node_is_aggregation_node(node);
        survey->routers += node->kind == NODE_ROUTER;
        if (node->kind != NODE_SWITCH)
            continue;
        survey->switches++;
        TierCount *tier = &g_array_index(survey->tiers, TierCount, tiers[i] - 1);
        uint32_t hosts = switch_host_count(topology, i);
        tier->fewest_hosts = tier->switches++ ? MIN(tier->fewest_hosts, hosts) : hosts;
        tier->most_hosts = MAX(tier->most_hosts, hosts);
    }
}

/* Takes `example`. Notes nothing if `count` is 0. */
static void note(Survey *survey, const char *what, uint32_t count, char *example)
{
    if (count)
        g_ptr_array_add(survey->oddities, g_strdup_printf("%s: %u (%s%s)", what, count,
                                                          count > 1 ? "such as " : "", example));
    g_free(example);
}

static void note_islands(Survey *survey, const Topology *topology, const Names *names)
{
    g_autofree uint32_t *islands = topology_islands(topology, &survey->islands);
    g_autofree uint32_t *sizes = g_new0(uint32_t, survey->islands);
    uint32_t largest = 0, outside = 0;
    for (uint32_t i = 0; i < topology->node_count; i++)
        if (++sizes[islands[i]] > sizes[largest])
            largest = islands[i];
    if (survey->islands < 2)
        return;
    while (islands[outside] == largest)
        outside++;
    g_autofree char *what =
        g_strdup_printf("nodes cut off from the largest of %u islands", survey->islands);
    note(survey, what, topology->node_count - sizes[largest], g_strdup(node_name(names, outside)));
}

static bool is_loop_back(const TopoCable *cable)
{
    return cable->ends[0].node == cable->ends[1].node;
}

/* Most often a wider link that has lost a lane. */
static bool is_on_one_lane(const TopoCable *cable)
{
    return cable->has_width && cable->width == WIDTH_1X;
}

static void note_cables(Survey *survey, const Topology *topology, const Names *names,
                        const char *what, bool (*is_odd)(const TopoCable *cable))
{
    uint32_t count = 0;
    char *example = NULL;
    for (uint32_t i = 0; i < topology->cable_count; i++) {
        if (!is_odd(&topology->cables[i]) || count++)
            continue;
        g_autofree char *from = port_name(names, topology->cables[i].ends[0]);
        g_autofree char *to = port_name(names, topology->cables[i].ends[1]);
        example = g_strjoin(" to ", from, to, NULL);
    }
    note(survey, what, count, example);
}

/* Aggregation nodes all share one by design. */
static void note_shared_descriptions(Survey *survey, const Topology *topology, const Names *names)
{
    uint32_t count = 0;
    char *example = NULL;
    for (uint32_t i = 0; i < topology->node_count; i++) {
        const TopoNode *node = &topology->nodes[i];
        if (node_is_aggregation_node(node) || g_str_equal(node_name(names, i), node->description))
            continue;
        if (!count++)
            example = g_strdup_printf("\"%s\"", node->description);
    }
    note(survey, "nodes named by GUID, for want of a unique description", count, example);
}

static void clear_rate(void *rate)
{
    g_free(((RateCount *)rate)->name);
}

Survey *survey_new(const Topology *topology)
{
    Survey *survey = g_new0(Survey, 1);
    survey->rates = g_array_new(FALSE, FALSE, sizeof(RateCount));
    g_array_set_clear_func(survey->rates, clear_rate);
    survey->tiers = g_array_new(FALSE, TRUE, sizeof(TierCount));
    survey->oddities = g_ptr_array_new_with_free_func(g_free);
    count_nodes(survey, topology);
    count_rates(survey, topology);
    g_autoptr(Names) names = names_new(topology);
    note_islands(survey, topology, names);
    note_cables(survey, topology, names, "loop-back cables", is_loop_back);
    note_cables(survey, topology, names, "cables on one lane", is_on_one_lane);
    note_shared_descriptions(survey, topology, names);
    return survey;
}

void survey_free(Survey *survey)
{
    g_array_unref(survey->rates);
    g_array_unref(survey->tiers);
    g_ptr_array_unref(survey->oddities);
    g_free(survey);
}
