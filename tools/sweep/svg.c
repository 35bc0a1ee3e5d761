#include "tools/sweep/svg.h"

#include <glib.h>

#include "tools/output/xml.h"
#include "tools/sweep/plot.h"

/* Okabe and Ito's colours, which colour-blind readers can tell apart, less the yellow. */
static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73",
                                      "#cc79a7", "#e69f00", "#56b4e9"};
static const struct {
    const char *dashes, *marker;
} strokes[] = {
    {"none", "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0"},
    {"7 3", "m-3.5-3.5h7v7h-7z"},
    {"2 3", "m0-4.5l4.5 8h-9z"},
    {"9 3 2 3", "m0-5l4.5 5l-4.5 5l-4.5-5z"},
};
G_STATIC_ASSERT(MOST_LINES == G_N_ELEMENTS(colours) * G_N_ELEMENTS(strokes));

/* Neighbours differ in their dashes too, so that one line cannot hide another. */
static unsigned stroke_of(unsigned line)
{
    return (line % G_N_ELEMENTS(colours) + line / G_N_ELEMENTS(colours)) % G_N_ELEMENTS(strokes);
}

/* Long values tend to differ at their ends, so it is the middle that goes. */
static char *shortened(const char *text, long most)
{
    long length = g_utf8_strlen(text, -1);
    if (length <= most)
        return g_strdup(text);
    g_autofree char *head = g_utf8_substring(text, 0, (most - 1) / 2);
    return g_strconcat(head, "…", g_utf8_offset_to_pointer(text, length - most / 2), NULL);
}

void svg_text(FILE *stream, const char *class, double x, double y, const char *text, long most)
{
    g_autofree char *brief = shortened(text, most);
    g_autofree char *safe = xml_escaped(brief);
    fprintf(stream, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\">%s</text>\n", class, x, y, safe);
}

void svg_open_line(FILE *stream, unsigned line)
{
    const char *colour = colours[line % G_N_ELEMENTS(colours)];
    fprintf(stream, "<g stroke=\"%s\" fill=\"%s\">\n", colour, colour);
}

void svg_stroke(FILE *stream, unsigned line, const char *path)
{
    fprintf(stream, "<path fill=\"none\" stroke-dasharray=\"%s\" d=\"%s\"/>\n",
            strokes[stroke_of(line)].dashes, path);
}

void svg_marker(FILE *stream, unsigned line, double x, double y, bool hollow)
{
    fprintf(stream, "<path%s d=\"M%.1f %.1f%s\"/>", hollow ? " fill=\"#fff\"" : "", x, y,
            strokes[stroke_of(line)].marker);
}
