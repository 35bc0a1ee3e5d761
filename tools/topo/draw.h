/* A fabric as an SVG picture. Graphviz lays out a small one, with every node and port number. A
 * large one, on which Graphviz would take minutes, is drawn in rows by tier. */
#pragma once

#include "models/topology/survey.h"

void write_svg(const Topology *topology, GString *svg, GPtrArray *warnings);

/* False, with nothing written, where Graphviz lacks the plugins. */
bool draw_with_graphviz(const Topology *topology, const Survey *survey, GString *svg);
void draw_in_tiers(const Topology *topology, const Survey *survey, GString *svg);

#define DRAW_FONT "Helvetica,Arial,sans-serif"
#define DRAW_INK "#1f2933"
#define DRAW_SWITCH_FILL "#dbe7f5"

/* What both drawings share. `index` is a place in the survey's rates. */
const char *rate_colour(unsigned index);
const char *endpoint_colour(const TopoNode *node);
char *fabric_caption(const Topology *topology, const Survey *survey);
/* A legend has nothing to say where no cable states its rate. */
bool rate_is_worth_naming(const Survey *survey, const RateCount *rate);
