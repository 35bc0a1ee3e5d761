#include "tools/topo/draw.h"

enum { GRAPHVIZ_MOST_NODES = 48, GRAPHVIZ_MOST_CABLES = 96 };

/* Grey-blue for the commonest, then Okabe and Ito's colours, which the colour-blind can tell
 * apart. */
const char *rate_colour(unsigned index)
{
    static const char *const colours[] = {"#5b7083", "#d55e00", "#0072b2", "#009e73",
                                          "#cc79a7", "#e69f00", "#56b4e9"};
    return colours[MIN(index, G_N_ELEMENTS(colours) - 1)];
}

const char *endpoint_colour(const TopoNode *node)
{
    return node->kind == NODE_ROUTER ? "#f6c98a" : node_is_host(node) ? "#bfe3c6" : "#eeeeee";
}

static void append_count(GString *text, uint32_t count, const char *one, const char *many)
{
    if (count)
        g_string_append_printf(text, "%s%u %s", text->len ? ", " : "", count,
                               count == 1 ? one : many);
}

char *fabric_caption(const Topology *topology, const Survey *survey)
{
    GString *text = g_string_new(NULL);
    append_count(text, survey->switches, "switch", "switches");
    append_count(text, survey->hosts, "host", "hosts");
    append_count(text, survey->aggregation_nodes, "aggregation node", "aggregation nodes");
    append_count(text, survey->routers, "router", "routers");
    append_count(text, topology->cable_count, "cable", "cables");
    return g_string_free(text, FALSE);
}

void write_svg(const Topology *topology, GString *svg, GPtrArray *warnings G_GNUC_UNUSED)
{
    g_autoptr(Survey) survey = survey_new(topology);
    bool small = topology->node_count <= GRAPHVIZ_MOST_NODES &&
                 topology->cable_count <= GRAPHVIZ_MOST_CABLES;
    if (!small || !draw_with_graphviz(topology, survey, svg))
        draw_in_tiers(topology, survey, svg);
}

bool rate_is_worth_naming(const Survey *survey, const RateCount *rate)
{
    return survey->rates->len > 1 || !g_str_equal(rate->name, RATE_UNSTATED);
}
