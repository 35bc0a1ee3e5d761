/* What a topology's cables come to, by kind and connector. What it leaves unstated is taken as a
 * scenario's `links` would take it by default. */
#pragma once

#include <jansson.h>

#include "models/topology/graph.h"

/* {length_m, watts, kinds: [{kind, connector, cables, length_m, watts}], assumed: {speed, width,
 * length: {value, cables}}, past_reach: [{ports, speed, why}]} */
json_t *cabling_json(const Topology *topology);
void append_cabling(GString *text, const Topology *topology);
