#include <gvc.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "models/topology/hostlist.h"
#include "models/topology/shape.h"
#include "tools/command.h"
#include "tools/topo/draw.h"

enum { LABEL_COLUMNS = 14 };

static void set(void *object, const char *name, const char *value)
{
    agsafeset(object, (char *)name, (char *)value, "");
}

/* Breaks long descriptions at spaces, and hides backslashes and entities from Graphviz. */
static char *node_label(const TopoNode *node)
{
    g_autofree char *shown = g_strstrip(printable(node->description));
    GString *label = g_string_new(NULL);
    size_t column = 0;
    for (const char *at = shown; *at; at++, column++) {
        if (*at == ' ' && column + strcspn(at + 1, " ") >= LABEL_COLUMNS) {
            g_string_append(label, "\\n");
            column = 0;
        } else if (*at == '\\' || *at == '&') {
            g_string_append(label, *at == '&' ? "&amp;" : "\\\\");
        } else {
            g_string_append_c(label, *at);
        }
    }
    return g_string_free(label, FALSE);
}

static Agnode_t *add_node(Agraph_t *graph, const TopoNode *node)
{
    g_autofree char *guid = g_strdup_printf("0x%016" PRIx64, node->guid);
    g_autofree char *label = node_label(node);
    Agnode_t *drawn = agnode(graph, guid, TRUE);
    bool is_switch = node->kind == NODE_SWITCH;
    set(drawn, "label", label);
    set(drawn, "style", is_switch ? "filled" : "filled,rounded");
    set(drawn, "width", is_switch ? "1.1" : "0.5");
    set(drawn, "fillcolor", is_switch ? DRAW_SWITCH_FILL : endpoint_colour(node));
    return drawn;
}

static void add_cable(Agraph_t *graph, Agnode_t *const *nodes, const uint32_t *tiers,
                      const Survey *survey, const TopoCable *cable)
{
    int upper = tiers[cable->ends[1].node] > tiers[cable->ends[0].node];
    PortRef tail = cable->ends[upper], head = cable->ends[!upper];
    Agedge_t *edge = agedge(graph, nodes[tail.node], nodes[head.node], NULL, TRUE);
    g_autofree char *tail_port = g_strdup_printf("%u", tail.port);
    g_autofree char *head_port = g_strdup_printf("%u", head.port);
    set(edge, "taillabel", tail_port);
    set(edge, "headlabel", head_port);
    set(edge, "color", rate_colour(survey_rate_index(survey, cable)));
    if (tiers[tail.node] && tiers[tail.node] == tiers[head.node]) {
        set(edge, "minlen", "0");
        set(edge, "labeldistance", "0.8");
        set(edge, "labelangle", "-45");
    }
}

typedef struct {
    const Topology *topology;
    const uint32_t *pods;
} Order;

static int by_pod_and_name(const void *a, const void *b, void *data)
{
    const Order *order = data;
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    if (order->pods[left] != order->pods[right])
        return order->pods[left] < order->pods[right] ? -1 : 1;
    return compare_names(order->topology->nodes[left].description,
                         order->topology->nodes[right].description);
}

/* Graphviz would shuffle a tier to save a few crossings. Invisible edges hold it in order. */
static void line_up_tier(Agraph_t *graph, Agnode_t *const *nodes, const Topology *topology,
                         const uint32_t *tiers, uint32_t tier)
{
    g_autofree uint32_t *pods = topology_pods(topology, tiers);
    g_autofree uint32_t *row = g_new(uint32_t, topology->node_count);
    int count = 0;
    for (uint32_t i = 0; i < topology->node_count; i++)
        if (tiers[i] == tier)
            row[count++] = i;
    qsort_r(row, count, sizeof *row, by_pod_and_name, &(Order){topology, pods});
    Agraph_t *rank = agsubg(graph, NULL, TRUE);
    set(rank, "rank", "same");
    for (int i = 1; i < count; i++)
        set(agedge(rank, agsubnode(rank, nodes[row[i - 1]], TRUE),
                   agsubnode(rank, nodes[row[i]], TRUE), NULL, TRUE),
            "style", "invis");
}

/* The counts, and each rate that cables state, in its colour. */
static void add_caption(Agraph_t *graph, const Topology *topology, const Survey *survey)
{
    g_autofree char *counts = fabric_caption(topology, survey);
    g_autoptr(GString) caption = g_string_new(NULL);
    g_string_printf(caption, "<br/>%s<br/>", counts);
    for (unsigned i = 0; i < survey->rates->len; i++) {
        const RateCount *rate = &g_array_index(survey->rates, RateCount, i);
        if (rate_is_worth_naming(survey, rate))
            g_string_append_printf(caption, "<font color=\"%s\">%s: %u</font><br/>", rate_colour(i),
                                   rate->name, rate->cables);
    }
    char *html = agstrdup_html(graph, caption->str);
    set(graph, "label", html);
    agstrfree(graph, html);
}

static Agraph_t *build_graph(const Topology *topology, const Survey *survey)
{
    static const struct {
        int kind;
        char *name, *value;
    } defaults[] = {
        {AGRAPH, "fontname", DRAW_FONT}, {AGRAPH, "fontsize", "11"},
        {AGRAPH, "pad", "0.2"},          {AGRAPH, "ranksep", "1.4"},
        {AGRAPH, "overlap", "scale"},    {AGRAPH, "nodesep", "0.35"},
        {AGNODE, "fontname", DRAW_FONT}, {AGNODE, "fontsize", "11"},
        {AGNODE, "shape", "box"},        {AGNODE, "height", "0.35"},
        {AGNODE, "color", DRAW_INK},     {AGEDGE, "fontname", DRAW_FONT},
        {AGEDGE, "fontsize", "8"},       {AGEDGE, "labeldistance", "2.4"},
        {AGEDGE, "labelangle", "-10"},   {AGEDGE, "len", "1.6"},
    };
    Agraph_t *graph = agopen("fabric", Agundirected, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(defaults); i++)
        agattr(graph, defaults[i].kind, defaults[i].name, defaults[i].value);
    uint32_t top_tier;
    g_autofree uint32_t *tiers = topology_tiers(topology, &top_tier);
    g_autofree Agnode_t **nodes = g_new(Agnode_t *, topology->node_count);
    for (uint32_t i = 0; i < topology->node_count; i++)
        nodes[i] = add_node(graph, &topology->nodes[i]);
    for (uint32_t i = 0; i < topology->cable_count; i++)
        add_cable(graph, nodes, tiers, survey, &topology->cables[i]);
    for (uint32_t tier = 1; top_tier > 1 && tier <= top_tier; tier++)
        line_up_tier(graph, nodes, topology, tiers, tier);
    add_caption(graph, topology, survey);
    return graph;
}

bool draw_with_graphviz(const Topology *topology, const Survey *survey, GString *svg)
{
    /* Rings and meshes have one tier, and read better as springs than as ranks. */
    const char *engine = survey->tiers->len == 1 && survey->switches > 2 ? "neato" : "dot";
    GVC_t *context = gvContext();
    Agraph_t *graph = build_graph(topology, survey);
    char *data = NULL;
    unsigned length = 0;
    bool drawn = gvLayout(context, graph, engine) == 0 &&
                 gvRenderData(context, graph, "svg", &data, &length) == 0;
    if (drawn)
        g_string_append_len(svg, data, length);
    gvFreeRenderData(data);
    gvFreeLayout(context, graph);
    agclose(graph);
    gvFreeContext(context);
    return drawn;
}
