#include "tools/sweep/plot_panel.h"

#include <math.h>

#include "sim/units.h"
#include "tools/output/json.h"
#include "tools/output/xml.h"
#include "tools/sweep/outcome.h"

enum { LEFT = 76, TOP = 34, AREA_WIDTH = 400, AREA_HEIGHT = 220, INSET = 18, LONGEST_TITLE = 56 };

static const json_t *mean_of(const json_t *point, const char *name)
{
    return json_object_get(json_object_get(point, "means"), name);
}

static double x_of(const Plot *plot, unsigned x)
{
    return LEFT + INSET + plot->x_places[x] * (AREA_WIDTH - 2 * INSET);
}

/* Where x is no amount, the lines' markers stand side by side. */
static double x_in_line(const Plot *plot, unsigned x, unsigned line)
{
    const double widest_gap = 14;
    double gap = fmin(widest_gap, 0.7 * AREA_WIDTH / plot->x_count / plot->line_count);
    return x_of(plot, x) + (plot->joined ? 0 : gap * (line - (plot->line_count - 1) / 2.0));
}

static double y_of(const Scale *scale, double value)
{
    return TOP + AREA_HEIGHT * (1 - scale_place(scale, value));
}

static char *amount_text(const char *name, double value)
{
    const double longest_ns = 1e15;
    bool is_time = g_regex_match_simple("^[^ */+]*_ns(\\.\\w+)?$", name, 0, 0);
    if (is_time && value >= 1 && value < longest_ns)
        return format_time(llround(value * SIM_NS));
    return g_strdup_printf("%.7g", value);
}

static void put_point(const Plot *plot, const Scale *scale, const char *name, unsigned x,
                      unsigned line)
{
    const json_t *point = point_at(plot, x, line), *mean = mean_of(point, name);
    double value = number_or_nan(mean, "mean"), low = number_or_nan(mean, "low");
    double high = number_or_nan(mean, "high"), across = x_in_line(plot, x, line);
    g_autofree char *settings = describe_settings(json_object_get(point, "settings"));
    g_autofree char *safe = xml_escaped(settings);
    fprintf(plot->stream, "<g><title>%s: %.7g", safe, value);
    if (!isnan(low))
        fprintf(plot->stream, " ± %.3g, n = %d", high - value, (int)count_at(mean, "n"));
    fputs("</title>", plot->stream);
    if (high > low)
        fprintf(plot->stream, "<path class=\"interval\" d=\"M%.1f %.1fh8m-4 0V%.1fm-4 0h8\"/>",
                across - 4, y_of(scale, low), y_of(scale, high));
    svg_marker(plot->stream, line, across, y_of(scale, value),
               (size_t)count_at(point, "ok") < json_array_size(json_object_get(point, "runs")));
    fputs("</g>\n", plot->stream);
}

static void put_line(const Plot *plot, const Scale *scale, const char *name, unsigned line)
{
    g_autoptr(GString) path = g_string_new(NULL);
    char verb = 'M';
    for (unsigned i = 0; plot->joined && i < plot->x_count; i++) {
        const json_t *mean = mean_of(point_at(plot, plot->x_order[i], line), name);
        if (mean)
            g_string_append_printf(path, "%c%.1f %.1f", verb, x_of(plot, plot->x_order[i]),
                                   y_of(scale, number_or_nan(mean, "mean")));
        verb = mean ? 'L' : 'M';
    }
    svg_open_line(plot->stream, line);
    if (path->len)
        svg_stroke(plot->stream, line, path->str);
    for (unsigned x = 0; x < plot->x_count; x++)
        if (mean_of(point_at(plot, x, line), name))
            put_point(plot, scale, name, x, line);
    fputs("</g>\n", plot->stream);
}

/* A label that would touch the one before it is left out. */
static void put_x_axis(const Plot *plot)
{
    enum { FEWEST_LETTERS = 10 };
    long most =
        MAX((AREA_WIDTH - 2 * INSET) / LETTER_WIDTH / (long)plot->x_count - 1, FEWEST_LETTERS);
    double taken = 0;
    for (unsigned i = 0; i < plot->x_count; i++) {
        const char *label = plot->x_labels[plot->x_order[i]];
        double x = x_of(plot, plot->x_order[i]);
        double half = (double)MIN(g_utf8_strlen(label, -1), most) * LETTER_WIDTH / 2;
        if (x - half < taken)
            continue;
        taken = x + half + LETTER_WIDTH / 2.0;
        fprintf(plot->stream, "<path class=\"axis\" d=\"M%.1f %dv5\"/>", x, TOP + AREA_HEIGHT);
        svg_text(plot->stream, "middle", x, TOP + AREA_HEIGHT + 19, label, most);
    }
    fprintf(plot->stream, "<path class=\"axis\" d=\"M%d %dh%d\"/>", LEFT, TOP + AREA_HEIGHT,
            AREA_WIDTH);
    svg_text(plot->stream, "middle", LEFT + AREA_WIDTH / 2.0, TOP + AREA_HEIGHT + 38, plot->x_key,
             LONGEST_TITLE);
}

bool find_panel_scale(const Plot *plot, const char *name, Scale *scale)
{
    double least = INFINITY, most = -INFINITY;
    for (unsigned i = 0; i < plot->x_count * plot->line_count; i++) {
        const json_t *mean = mean_of(plot->points[i], name);
        least = fmin(least, fmin(number_or_nan(mean, "mean"), number_or_nan(mean, "low")));
        most = fmax(most, fmax(number_or_nan(mean, "mean"), number_or_nan(mean, "high")));
    }
    if (!isfinite(most - least))
        return false;
    *scale = scale_around(least, most);
    return true;
}

void put_panel(const Plot *plot, const char *name, const Scale *scale)
{
    svg_text(plot->stream, "title", LEFT, TOP - 14, name, LONGEST_TITLE);
    for (unsigned i = 0; i < scale_tick_count(scale); i++) {
        double y = y_of(scale, scale_tick(scale, i));
        g_autofree char *label = amount_text(name, scale_tick(scale, i));
        fprintf(plot->stream, "<path class=\"grid\" d=\"M%d %.1fh%d\"/>", LEFT, y, AREA_WIDTH);
        svg_text(plot->stream, "end", LEFT - 6, y + 4, label, LONGEST_TITLE);
    }
    put_x_axis(plot);
    for (unsigned line = 0; line < plot->line_count; line++)
        put_line(plot, scale, name, line);
}
