/* The `fabric` object that the results of several commands share. */
#pragma once

#include <jansson.h>

#include "models/topology/graph.h"

json_t *fabric_json(const Topology *topology);
