#include <gvc.h>
#include <inttypes.h>
#include <string.h>

#include "models/topology/shape.h"
#include "tools/command.h"
#include "tools/draw.h"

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
    if (tiers[tail.node] == tiers[head.node])
        set(edge, "minlen", "0");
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
        {AGRAPH, "pad", "0.2"},          {AGRAPH, "ranksep", "1.1"},
        {AGRAPH, "overlap", "scale"},    {AGRAPH, "outputorder", "edgesfirst"},
        {AGNODE, "fontname", DRAW_FONT}, {AGNODE, "fontsize", "11"},
        {AGNODE, "shape", "box"},        {AGNODE, "height", "0.35"},
        {AGNODE, "color", DRAW_INK},     {AGEDGE, "fontname", DRAW_FONT},
        {AGEDGE, "fontsize", "8"},       {AGEDGE, "labeldistance", "1.4"},
        {AGEDGE, "len", "1.6"},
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
