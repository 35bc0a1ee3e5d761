/* Each tier is a row of upright boxes. A switch's hosts hang below it as dots, and the cables
 * between two switches share a line. Leaves stand together by pod, and every other switch stands
 * as near as it can to those below it. */
#include <math.h>

#include "models/topology/hostlist.h"
#include "models/topology/names.h"
#include "models/topology/shape.h"
#include "tools/command.h"
#include "tools/output/xml.h"
#include "tools/topo/draw.h"

enum {
    MARGIN = 24,
    HEADER = 96,
    LEAST_WIDTH = 960,
    BOX_WIDTH = 14,
    LEAST_PITCH = 18,
    DOT_PITCH = 8,
    CHARACTER_WIDTH = 6,
    LONGEST_LABEL = 40,
    LEGEND_PITCH = 140,
};

typedef struct {
    uint32_t node;
    const char *description;
    double order;
} Seat;

typedef struct {
    GArray *seats;
    double top, box_height;
    unsigned dots_across;
} Row;

typedef struct {
    const Topology *topology;
    const Survey *survey;
    const Names *names;
    const uint32_t *tiers;
    Row *rows; /* by tier */
    double *x; /* by node */
    double width, height, gap;
    GString *svg;
} Drawing;

static int compare_seats(const void *a, const void *b)
{
    const Seat *left = a, *right = b;
    if (left->order != right->order)
        return left->order < right->order ? -1 : 1;
    return compare_names(left->description, right->description);
}

/* Whole pixels, so that switches above the same ones tie exactly and fall into order by name. */
static double mean_x_below(const Drawing *drawing, uint32_t index)
{
    const TopoNode *node = &drawing->topology->nodes[index];
    double sum = 0;
    unsigned count = 0;
    for (unsigned number = 1; number <= node->port_count; number++) {
        uint32_t peer = node->ports[number].peer.node;
        if (peer != TOPO_NONE && drawing->tiers[peer] == drawing->tiers[index] - 1) {
            sum += drawing->x[peer];
            count++;
        }
    }
    return round(sum / MAX(count, 1));
}

static void seat_switches(Drawing *drawing, uint32_t top_tier)
{
    const Topology *topology = drawing->topology;
    g_autofree uint32_t *pods = topology_pods(topology, drawing->tiers);
    drawing->width = LEAST_WIDTH;
    for (uint32_t i = 0; i < topology->node_count; i++) {
        if (!drawing->tiers[i])
            continue;
        GArray *seats = drawing->rows[drawing->tiers[i]].seats;
        g_array_append_vals(seats, &(Seat){i, topology->nodes[i].description, pods[i]}, 1);
        drawing->width = MAX(drawing->width, seats->len * LEAST_PITCH);
    }
    for (uint32_t tier = 1; tier <= top_tier; tier++) {
        GArray *row = drawing->rows[tier].seats;
        Seat *seats = &g_array_index(row, Seat, 0);
        for (unsigned i = 0; tier > 1 && i < row->len; i++)
            seats[i].order = mean_x_below(drawing, seats[i].node);
        g_array_sort(row, compare_seats);
        for (unsigned i = 0; i < row->len; i++)
            drawing->x[seats[i].node] = MARGIN + (i + 0.5) * drawing->width / row->len;
    }
}

static char *switch_label(const TopoNode *node)
{
    g_autofree char *shown = printable(node->description);
    if (g_utf8_strlen(shown, -1) <= LONGEST_LABEL)
        return g_steal_pointer(&shown);
    *g_utf8_offset_to_pointer(shown, LONGEST_LABEL - 1) = '\0';
    return g_strconcat(shown, "…", NULL);
}

static bool is_drawn_as_dot(const Topology *topology, uint32_t node)
{
    return node != TOPO_NONE &&
           (node_is_host(&topology->nodes[node]) || topology->nodes[node].kind == NODE_ROUTER);
}

/* Sets the size of the row's boxes, and returns the height of the dots below them. */
static double measure_row(const Drawing *drawing, Row *row)
{
    unsigned most_dots = 1;
    for (unsigned i = 0; i < row->seats->len; i++) {
        const TopoNode *node = &drawing->topology->nodes[g_array_index(row->seats, Seat, i).node];
        g_autofree char *label = switch_label(node);
        row->box_height = MAX(row->box_height, (g_utf8_strlen(label, -1) + 2) * CHARACTER_WIDTH);
        unsigned dots = 0;
        for (unsigned number = 1; number <= node->port_count; number++)
            dots += is_drawn_as_dot(drawing->topology, node->ports[number].peer.node);
        most_dots = MAX(most_dots, dots);
    }
    unsigned room = (unsigned)(drawing->width / row->seats->len / DOT_PITCH) - 1;
    row->dots_across = MIN(room, (unsigned)ceil(sqrt(most_dots)));
    return (ceil((double)most_dots / row->dots_across) + 1) * DOT_PITCH;
}

/* The caption grows with the picture, to stay legible when the whole is in view. */
static double header_scale(const Drawing *drawing)
{
    return MAX(drawing->width / (1.5 * LEAST_WIDTH), 1);
}

static void stack_rows(Drawing *drawing, uint32_t top_tier)
{
    drawing->gap = CLAMP(drawing->width / 7, 160, 800);
    double y = HEADER * header_scale(drawing);
    for (uint32_t tier = top_tier; tier > 0; tier--) {
        Row *row = &drawing->rows[tier];
        row->top = y + (tier < top_tier ? drawing->gap : 0);
        double dots_height = measure_row(drawing, row);
        y = row->top + row->box_height + dots_height;
    }
    drawing->height = y + MARGIN;
}

static void draw_header(const Drawing *drawing)
{
    GString *svg = drawing->svg;
    double width = drawing->width + 2 * MARGIN;
    g_autofree char *caption = fabric_caption(drawing->topology, drawing->survey);
    g_string_append_printf(
        svg,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
        "viewBox=\"0 0 %.0f %.0f\" font-family=\"" DRAW_FONT "\" fill=\"" DRAW_INK "\">\n"
        "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n"
        "<g transform=\"scale(%.2f)\">\n<text x=\"%d\" y=\"30\" font-size=\"16\">%s</text>\n",
        width, drawing->height, width, drawing->height, header_scale(drawing), MARGIN, caption);
    for (unsigned i = 0; i < drawing->survey->rates->len; i++) {
        const RateCount *rate = &g_array_index(drawing->survey->rates, RateCount, i);
        if (rate_is_worth_naming(drawing->survey, rate))
            g_string_append_printf(
                svg, "<text x=\"%u\" y=\"52\" font-size=\"13\" fill=\"%s\">— %s: %u</text>\n",
                MARGIN + i * LEGEND_PITCH, rate_colour(i), rate->name, rate->cables);
    }
    g_string_append(svg, "</g>\n");
}

static void draw_line(const Drawing *drawing, uint32_t upper, uint32_t lower, unsigned rate,
                      unsigned cables)
{
    const Row *from = &drawing->rows[drawing->tiers[upper]];
    const Row *to = &drawing->rows[drawing->tiers[lower]];
    double x1 = drawing->x[upper], x2 = drawing->x[lower];
    if (from == to)
        g_string_append_printf(drawing->svg, "<path d=\"M%.1f %.0fQ%.1f %.0f %.1f %.0f\"", x1 - 3,
                               to->top, (x1 + x2) / 2, to->top - MIN(24 + fabs(x2 - x1) / 8, 72),
                               x2 + 3, to->top);
    else
        g_string_append_printf(drawing->svg, "<path d=\"M%.1f %.0fL%.1f %.0f\"", x1,
                               from->top + from->box_height, x2, to->top);
    if (rate)
        g_string_append_printf(drawing->svg, " stroke=\"%s\" stroke-opacity=\"0.8\"",
                               rate_colour(rate));
    if (cables > 1)
        g_string_append_printf(drawing->svg, " stroke-width=\"%.1f\"", sqrt(cables));
    g_string_append(drawing->svg, "/>\n");
}

/* Draws the cables that lead down from a switch, or along its row to a later one. */
static void draw_cables(const Drawing *drawing, uint32_t index)
{
    const TopoNode *node = &drawing->topology->nodes[index];
    struct {
        uint32_t peer;
        unsigned rate, cables;
    } lines[TOPO_MAX_PORTS];
    unsigned count = 0;
    for (unsigned number = 1; number <= node->port_count; number++) {
        uint32_t peer = node->ports[number].peer.node;
        uint32_t tier = peer == TOPO_NONE ? 0 : drawing->tiers[peer];
        if (!tier || tier > drawing->tiers[index] ||
            (tier == drawing->tiers[index] && peer < index))
            continue;
        unsigned rate = survey_rate_index(drawing->survey,
                                          &drawing->topology->cables[node->ports[number].cable]);
        unsigned line = 0;
        while (line < count && (lines[line].peer != peer || lines[line].rate != rate))
            line++;
        if (line == count) {
            lines[count].peer = peer;
            lines[count].rate = rate;
            lines[count++].cables = 0;
        }
        lines[line].cables++;
    }
    for (unsigned line = 0; line < count; line++)
        draw_line(drawing, index, lines[line].peer, lines[line].rate, lines[line].cables);
}

static void append_text(GString *svg, const char *before, const char *text, const char *after)
{
    g_autofree char *escaped = xml_escaped(text);
    g_string_append_printf(svg, "%s%s%s", before, escaped, after);
}

/* A dot's rim has its cable's colour. */
static void draw_dots(const Drawing *drawing, uint32_t index, const Row *row)
{
    const Topology *topology = drawing->topology;
    const TopoNode *node = &topology->nodes[index];
    unsigned dots = 0;
    for (unsigned number = 1; number <= node->port_count; number++) {
        const TopoPort *port = &node->ports[number];
        if (!is_drawn_as_dot(topology, port->peer.node))
            continue;
        unsigned across = dots % row->dots_across, down = dots / row->dots_across;
        g_string_append_printf(
            drawing->svg, "<circle cx=\"%.1f\" cy=\"%.0f\" r=\"3\" fill=\"%s\" stroke=\"%s\">",
            drawing->x[index] + (across - (row->dots_across - 1) / 2.0) * DOT_PITCH,
            row->top + row->box_height + (down + 1) * DOT_PITCH,
            endpoint_colour(&topology->nodes[port->peer.node]),
            rate_colour(survey_rate_index(drawing->survey, &topology->cables[port->cable])));
        g_autofree char *name = port_name(drawing->names, port->peer);
        append_text(drawing->svg, "<title>", name, "</title></circle>\n");
        dots++;
    }
}

static void draw_switch(const Drawing *drawing, uint32_t index)
{
    const Row *row = &drawing->rows[drawing->tiers[index]];
    g_autofree char *label = switch_label(&drawing->topology->nodes[index]);
    g_string_append_printf(drawing->svg, "<g transform=\"translate(%.1f %.0f) rotate(-90)\">",
                           drawing->x[index], row->top + row->box_height);
    append_text(drawing->svg, "<title>", node_name(drawing->names, index), "</title>");
    g_string_append_printf(drawing->svg,
                           "<rect y=\"%d\" width=\"%.0f\" height=\"%d\" fill=\"" DRAW_SWITCH_FILL
                           "\" stroke=\"" DRAW_INK "\" stroke-width=\"0.5\"/>",
                           -BOX_WIDTH / 2, row->box_height, BOX_WIDTH);
    append_text(drawing->svg, "<text x=\"5\" y=\"3.5\" font-size=\"10\">", label, "</text></g>\n");
    draw_dots(drawing, index, row);
}

void draw_in_tiers(const Topology *topology, const Survey *survey, GString *svg)
{
    uint32_t top_tier;
    g_autofree uint32_t *tiers = topology_tiers(topology, &top_tier);
    g_autofree Row *rows = g_new(Row, top_tier + 1);
    g_autofree double *x = g_new0(double, topology->node_count);
    g_autoptr(Names) names = names_new(topology);
    for (uint32_t tier = 0; tier <= top_tier; tier++)
        rows[tier] = (Row){.seats = g_array_new(FALSE, FALSE, sizeof(Seat))};
    Drawing drawing = {topology, survey, names, tiers, rows, x, .svg = svg};
    seat_switches(&drawing, top_tier);
    stack_rows(&drawing, top_tier);
    draw_header(&drawing);
    /* The more cables there are, the fainter each is, so that their pattern still shows. */
    g_string_append_printf(svg, "<g fill=\"none\" stroke=\"%s\" stroke-opacity=\"%.2f\">\n",
                           rate_colour(0), CLAMP(12 / sqrt(topology->cable_count), 0.15, 0.8));
    for (uint32_t i = 0; i < topology->node_count; i++)
        if (tiers[i])
            draw_cables(&drawing, i);
    g_string_append(svg, "</g>\n");
    for (uint32_t i = 0; i < topology->node_count; i++)
        if (tiers[i])
            draw_switch(&drawing, i);
    g_string_append(svg, "</svg>\n");
    for (uint32_t tier = 0; tier <= top_tier; tier++)
        g_array_unref(rows[tier].seats);
}
