#include "tools/sweep/plot.h"

#include "tools/output/json.h"
#include "tools/sweep/outcome.h"
#include "tools/sweep/plot_panel.h"

enum {
    PANELS_ACROSS = 2,
    MARGIN = 20,
    LEGEND_TOP = 70,
    LEGEND_ROW = 18,
    KEY_WIDTH = 30,
    KEY_GAP = 8
};

static void plot_clear(Plot *plot)
{
    g_free(plot->x_labels);
    g_free(plot->x_places);
    g_free(plot->x_order);
    g_free(plot->points);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plot, plot_clear)

static char *line_label(const Plot *plot, unsigned line)
{
    for (unsigned x = 0; x < plot->x_count; x++) {
        json_auto_t *others = json_copy(json_object_get(point_at(plot, x, line), "settings"));
        if (json_object_del(others, plot->x_key) == 0)
            return describe_settings(others);
    }
    return g_strdup("(in other shards)");
}

/* How many of the legend's entries fit beside each other. */
static unsigned legend_columns(const Plot *plot, unsigned width)
{
    long longest = 0;
    for (unsigned line = 0; line < plot->line_count; line++) {
        g_autofree char *label = line_label(plot, line);
        longest = MAX(longest, g_utf8_strlen(label, -1));
    }
    return MAX((width - MARGIN) / (KEY_WIDTH + KEY_GAP + longest * LETTER_WIDTH + MARGIN), 1);
}

static void put_legend(const Plot *plot, unsigned width)
{
    unsigned columns = legend_columns(plot, width), column_width = (width - MARGIN) / columns;
    for (unsigned line = 0; line < plot->line_count; line++) {
        unsigned x = MARGIN + line % columns * column_width;
        unsigned y = LEGEND_TOP + line / columns * LEGEND_ROW;
        g_autofree char *label = line_label(plot, line);
        g_autofree char *path = g_strdup_printf("M%u %uh%d", x, y, KEY_WIDTH);
        svg_open_line(plot->stream, line);
        svg_stroke(plot->stream, line, path);
        svg_marker(plot->stream, line, x + KEY_WIDTH / 2.0, y, false);
        fputs("</g>", plot->stream);
        svg_text(plot->stream, "start", x + KEY_WIDTH + KEY_GAP, y + 4, label,
                 (column_width - KEY_WIDTH - KEY_GAP) / LETTER_WIDTH);
    }
}

static void put_head(const Plot *plot, const json_t *outcome, unsigned width, unsigned height)
{
    size_t seeds = 0;
    bool all_ok = true;
    for (unsigned i = 0; i < plot->x_count * plot->line_count; i++) {
        size_t runs = json_array_size(json_object_get(plot->points[i], "runs"));
        seeds = MAX(seeds, runs);
        all_ok &= (size_t)count_at(plot->points[i], "ok") == runs;
    }
    fprintf(plot->stream,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%u\" height=\"%u\" "
            "viewBox=\"0 0 %u %u\" font-family=\"sans-serif\" font-size=\"12\" "
            "stroke-width=\"1.5\">\n<style>text{fill:#222}.title{font-weight:bold;font-size:13px}"
            ".middle{text-anchor:middle}.end{text-anchor:end}.interval{fill:none}"
            ".grid{stroke:#e2e2e2;stroke-width:1}.axis{stroke:#666;stroke-width:1}</style>\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
            width, height, width, height);
    g_autofree char *means =
        g_strdup_printf("Means of %zu seeds, with 95%% confidence intervals.", seeds);
    g_autofree char *note = g_strconcat(seeds > 1 ? means : "One run at each point.",
                                        all_ok ? "" : " Hollow: a run failed.", NULL);
    svg_text(plot->stream, "title", MARGIN, 26, text_at(outcome, "scenario"),
             width / (LETTER_WIDTH + 1));
    svg_text(plot->stream, "start", MARGIN, 45, note, G_MAXLONG);
}

static int compare_places(const void *a, const void *b, void *places)
{
    double left = ((double *)places)[*(const unsigned *)a];
    double right = ((double *)places)[*(const unsigned *)b];
    return (left > right) - (left < right);
}

static Plot lay_out(const json_t *outcome, FILE *stream)
{
    const json_t *axes = json_object_get(outcome, "vary"), *first = json_array_get(axes, 0);
    const json_t *values = json_object_get(first, "values");
    const json_t *points = json_object_get(outcome, "points");
    Plot plot = {stream, first ? text_at(first, "key") : "", first ? json_array_size(values) : 1,
                 .line_count = 1};
    for (size_t i = 1; i < json_array_size(axes); i++)
        plot.line_count *= json_array_size(json_object_get(json_array_get(axes, i), "values"));
    plot.x_labels = g_new(const char *, plot.x_count);
    plot.x_places = g_new(double, plot.x_count);
    plot.x_order = g_new(unsigned, plot.x_count);
    plot.points = g_new0(const json_t *, (size_t)plot.x_count *plot.line_count);
    for (unsigned x = 0; x < plot.x_count; x++) {
        plot.x_labels[x] = first ? text_in(values, x) : "";
        plot.x_order[x] = x;
    }
    plot.joined = place_values(plot.x_labels, plot.x_count, plot.x_places);
    g_qsort_with_data(plot.x_order, (int)plot.x_count, sizeof(unsigned), compare_places,
                      plot.x_places);
    for (size_t i = 0; i < json_array_size(points); i++)
        plot.points[count_at(json_array_get(points, i), "point") - 1] = json_array_get(points, i);
    return plot;
}

void plot_write(json_t *outcome, FILE *stream)
{
    g_auto(Plot) plot = lay_out(outcome, stream);
    const json_t *names = json_object_get(outcome, "results");
    Scale scale;
    unsigned panels = 0;
    for (size_t i = 0; i < json_array_size(names); i++)
        panels += find_panel_scale(&plot, text_in(names, i), &scale);
    unsigned across = CLAMP(panels, 1, PANELS_ACROSS);
    unsigned width = across * PANEL_WIDTH + MARGIN, columns = legend_columns(&plot, width);
    unsigned legend_rows = plot.line_count > 1 ? (plot.line_count + columns - 1) / columns : 0;
    unsigned top = LEGEND_TOP - LEGEND_ROW / 2 + legend_rows * LEGEND_ROW;
    put_head(&plot, outcome, width, top + (panels + across - 1) / across * PANEL_HEIGHT);
    if (legend_rows)
        put_legend(&plot, width);
    for (unsigned i = 0, panel = 0; i < json_array_size(names); i++) {
        if (!find_panel_scale(&plot, text_in(names, i), &scale))
            continue;
        fprintf(plot.stream, "<g transform=\"translate(%u %u)\">\n", panel % across * PANEL_WIDTH,
                top + panel / across * PANEL_HEIGHT);
        put_panel(&plot, text_in(names, i), &scale);
        fputs("</g>\n", plot.stream);
        panel++;
    }
    fputs("</svg>\n", plot.stream);
}
